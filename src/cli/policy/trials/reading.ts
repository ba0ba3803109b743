import type { Reading } from '../../../server/features/policy/files/file.js';
import { readUnchecked } from '../../../server/features/policy/files/unchecked.js';
import { counted, escaped } from '../../../core/terminal-text.js';
import { PolicyFile } from '../yaml.js';

function refuse(errors: readonly string[]): never {
  console.error(errors.map(escaped).join('\n'));
  throw new Error(`${counted(errors.length, 'problem')}.`);
}

/** `settings` stand in for those of a file that has none. */
function read(file: PolicyFile, settings?: unknown): Reading {
  const parsed = file.parse();
  if ('errors' in parsed) refuse(parsed.errors);
  const reading = readUnchecked({ settings, ...parsed.policy });
  for (const line of file.describe(reading.warnings, 'warning: ')) console.error(escaped(line));
  return reading;
}

export async function testPolicy(path: string): Promise<void> {
  const file = await PolicyFile.read(path);
  const { policy, problems, testsPassed } = read(file);
  if (!policy || problems.length > 0) refuse(file.describe(problems));
  const tests = testsPassed === 0 ? 'no test was run' : counted(testsPassed, 'test passes', 'tests pass');
  console.log(`The file has ${counted(policy.rules.length, 'valid rule')}, and ${tests}.`);
}

/** A failing test or a rule without effect does not keep a file from being tried. */
export async function policyToTry(path: string, settings?: unknown): Promise<NonNullable<Reading['policy']>> {
  const file = await PolicyFile.read(path);
  const { policy, problems } = read(file, settings);
  if (!policy) refuse(file.describe(problems));
  for (const line of file.describe(problems, 'warning: ')) console.error(escaped(line));
  return policy;
}
