import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { carryOver } from '../../../core/import/carry.js';
import { readClaudeCodeSettings } from '../../../core/import/claude-code/settings.js';
import { readCodexRules } from '../../../core/import/codex/rules.js';
import { PRESETS } from '../../../core/presets/index.js';
import { POLICY_FILE_LIMITS } from '../../../server/features/policy/files/limits.js';
import { writeOutput } from '../../output.js';
import { escaped } from '../../../core/terminal-text.js';
import { readTextFile } from '../../text-file.js';
import type { ImportOptions } from '../command.js';
import { yamlOf } from '../yaml.js';

const MAX_IMPORT_BYTES = 1024 * 1024;

export async function printPreset(id: string): Promise<void> {
  const preset = PRESETS.find((each) => each.id === id.toLowerCase());
  if (!preset) {
    throw new Error(
      `There is no preset ${JSON.stringify(id)}. Choose from: ${PRESETS.map(({ id }) => id).join(', ')}.`,
    );
  }
  const rules = preset.rules.map(({ approval, description, ...rule }) => ({
    ...rule,
    ...(approval === 'approvers' && { approval }),
    description,
  }));
  await writeOutput(undefined, [yamlOf({ version: 1, settings: preset.settings, rules })]);
}

export async function importPolicy(path: string, { from, mcpServer = [] }: ImportOptions): Promise<void> {
  const base = resolve(path) === join(homedir(), '.claude/settings.json') ? '~/.claude' : '.';
  const { defaults, rules, remarks } = carryOver(
    await readTextFile(path, MAX_IMPORT_BYTES, (text) =>
      from === 'codex' ? readCodexRules(text) : readClaudeCodeSettings(text, { base, mcpServers: mcpServer }),
    ),
  );
  for (const { line, message } of remarks) console.error(escaped(`${path}:${line}: ${message}`));
  if (defaults.file_read) console.error(`warning: The default for reading is ${defaults.file_read} in its place.`);
  const { changedRules } = POLICY_FILE_LIMITS;
  if (rules.length > changedRules) {
    console.error(`warning: One apply adds ${changedRules} rules at most. Apply the asks and denies first.`);
  }
  // The settings are always stated: the allows are safe only with the built-in confirmations and defaults.
  const kinds = Object.fromEntries(Object.entries(defaults).map(([kind, effect]) => [kind, { default: effect }]));
  await writeOutput(undefined, [yamlOf({ version: 1, settings: { kinds }, rules })]);
}
