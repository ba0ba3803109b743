import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { call, Refusal } from '../api.js';
import { writeOutput } from '../output.js';
import { counted, escaped, escapedJson } from '../../core/terminal-text.js';
import type { Diff, PlanView, PolicyFileView, Remark } from '../../server/features/policy/files/dto.js';
import { changeLines, totalsOf } from './report.js';
import { PolicyFile, yamlOf } from './yaml.js';

type Describe = (remarks: readonly Remark[], prefix?: string) => string[];

const plainly: Describe = (remarks, prefix = '') => remarks.map(({ message }) => prefix + message);

function refuse(errors: readonly string[]): never {
  console.error(errors.map(escaped).join('\n'));
  throw new Error(`${counted(errors.length, 'problem')}. Nothing was changed.`);
}

/** Prints a plan, or throws after printing all its problems. */
async function submit(path: string, body: object, describe: Describe, json = false): Promise<PlanView> {
  const plan = await call<PlanView>('POST', `/agent-policy/${path}`, body).catch((error: unknown) => {
    if (!(error instanceof Refusal) || error.envelope.code !== 'invalid_policy') throw error;
    return refuse(describe((error.envelope.details as Pick<PlanView, 'problems'>).problems));
  });
  const { changes, problems, warnings, tests_passed } = plan;
  if (json) console.log(escapedJson(plan));
  else for (const line of changeLines(plan)) console.log(line);
  for (const line of describe(warnings, 'warning: ')) console.error(escaped(line));
  if (problems.length > 0) refuse(describe(problems));
  if (json) return plan;
  console.log(totalsOf(changes));
  if (tests_passed > 0) console.log(`${tests_passed} ${tests_passed === 1 ? 'test passes' : 'tests pass'}.`);
  if (plan.applied) console.log(`Applied as revision ${plan.revision}.`);
  else if (changes.length > 0) console.log(`Planned on revision ${plan.revision}: --plan ${plan.plan_id}`);
  return plan;
}

async function load(path: string): Promise<{ file: PolicyFile; policy: object; describe: Describe }> {
  const file = await PolicyFile.read(path);
  const parsed = file.parse();
  if ('errors' in parsed) refuse(parsed.errors);
  return { file, policy: parsed.policy, describe: (remarks, prefix) => file.describe(remarks, prefix) };
}

/** Where `plan` leaves its id, so that `apply` on the same machine is held to it without being told. */
function noteOf({ path, sha256 }: PolicyFile): string {
  const { XDG_STATE_HOME, ORG_ID } = process.env;
  const name = hash('sha256', JSON.stringify([ORG_ID?.trim().toLowerCase(), resolve(path), sha256]));
  return join(XDG_STATE_HOME || join(homedir(), '.local/state'), 'govern/plans', name);
}

export async function exportPolicy({ out, ...asOf }: { out?: string; revision?: string; at?: string }): Promise<void> {
  const { policy } = await call<PolicyFileView>('GET', `/agent-policy/file?${new URLSearchParams(asOf).toString()}`);
  const tests =
    out && statSync(out, { throwIfNoEntry: false })?.isFile() ? (await PolicyFile.read(out)).testsToKeep() : undefined;
  await writeOutput(out, [yamlOf(policy, tests)]);
}

export async function planPolicy(path: string, { json }: { json?: boolean }): Promise<void> {
  const { file, policy, describe } = await load(path);
  const { plan_id } = await submit('file/plan', { policy }, describe, json);
  try {
    await mkdir(dirname(noteOf(file)), { recursive: true, mode: 0o700 });
    await writeFile(noteOf(file), plan_id);
  } catch (error) {
    console.error(`warning: The plan was not remembered, so give apply its --plan: ${(error as Error).message}`);
  }
}

export async function applyPolicy(path: string, { plan, json }: { plan?: string; json?: boolean }): Promise<void> {
  const { file, policy, describe } = await load(path);
  const remembered = await readFile(noteOf(file), 'utf8').catch(() => undefined);
  await submit('file/apply', { policy, plan_id: plan ?? remembered, file_sha256: file.sha256 }, describe, json);
  if (remembered !== undefined) await rm(noteOf(file), { force: true });
}

export async function rollBack(options: {
  to: number;
  dryRun?: boolean;
  plan?: string;
  json?: boolean;
}): Promise<void> {
  await submit('rollback', { to: options.to, dry_run: options.dryRun, plan_id: options.plan }, plainly, options.json);
}

export async function showDiff(span: { from: string; to?: string }): Promise<void> {
  const diff = await call<Diff>('GET', `/agent-policy/diff?${new URLSearchParams(span).toString()}`);
  console.log([...changeLines(diff), `Revision ${diff.from} to ${diff.to}: ${totalsOf(diff.changes)}`].join('\n'));
}
