import { basename } from 'node:path';
import { clientBeside } from '../../core/engines/hook-command.js';
import { ENGINES } from '../../core/engines/index.js';
import type { DecisionCode } from '../../core/manifest/decision-causes.js';
import { OPEN_DEFAULTS, type EffectivePolicy, type Kind, type Rule } from '../../core/policy-engine/index.js';
import { beneath, MANAGED_STATE_ROOT } from '../../core/sandbox/plan.js';
import { codeCachePath, runtimeFolder } from '../launch/code-cache.js';
import { DISK } from '../machine/disk.js';
import { agentFile, programFiles } from '../machine/program.js';
import type { StateDirectory } from '../state/directory.js';
import { installations } from '../state/installations.js';

const GUARD_ID = 'built-in';

export const MANAGED_FOLDERS = Object.values(ENGINES).flatMap(({ setup: { folders } }) =>
  process.platform === 'darwin' ? [folders.linux, folders.darwin] : [folders.linux],
);

const SWITCH_FILES = Object.values(ENGINES).flatMap(({ switchFiles = [] }) => switchFiles);

const INTERPRETERS = ['node', 'nodejs', 'tsx', 'ts-node', 'bun', 'deno'];
const AGENT_FILES = ['keystone-agent', 'keystone-agent.cjs'];

const SETTING_UP = ['enroll', 'login', 'install', 'uninstall'].flatMap((command) =>
  callsOf([...AGENT_FILES, ...AGENT_FILES.flatMap((file) => interpreting(`*${file}`))], [command]),
);
/** The file is just `main`, so it is known by its arguments. */
const APPROVING = callsOf(['govern', 'main.js', ...interpreting('*')], ['approvals', 'approve']);

/** What the agent is told, by the code that the log gets. */
const DESCRIPTIONS = {
  guard_state: "Govern's own state is closed to the agent that it governs.",
  guard_settings: "An engine's managed settings are closed to the agent that they govern.",
  guard_switch: 'This file can switch the policy hook off.',
  guard_program: 'The policy hook runs from this file.',
  guard_setup: 'Only a person sets Govern up.',
  guard_approval: 'Only a person approves a request.',
} as const satisfies Partial<Record<DecisionCode, string>>;

export function isGuardRule(rule: Rule): boolean {
  return rule.id === GUARD_ID;
}

export function guardCodeOf(rule: Rule): string | undefined {
  return Object.entries(DESCRIPTIONS).find(
    ([, description]) => isGuardRule(rule) && description === rule.description,
  )?.[0];
}

/**
 * What no policy can allow: touching the agent that enforces it. It is a policy of its own, because among the
 * organisation's rules these would make every unknown file name, such as `"$f"`, a question.
 */
export function guardPolicy(state: StateDirectory): EffectivePolicy {
  const stateFolders = [state.path, DISK.realPath(state.path) ?? state.path, MANAGED_STATE_ROOT];
  const roots = new Set(['/', ...installations(state).map(({ root }) => root)]);
  const managed = [...roots].flatMap((root) =>
    MANAGED_FOLDERS.map((folder) => (root === '/' ? folder : root + folder)),
  );
  return {
    defaults: OPEN_DEFAULTS,
    configured_defaults: [],
    confirm_compound_commands: false,
    rules: [
      ...deny('file_read', stateFolders.map(beneath), 'guard_state'),
      ...deny('file_write', stateFolders.map(beneath), 'guard_state'),
      // For programs whose file arguments are not known.
      ...deny('shell', [`*${state.path}/*`], 'guard_state'),
      ...deny(
        'file_read',
        // With the receipts and the broken copies, which hold the same.
        managed.flatMap((folder) => ['*.json*', '*.toml*', '*.d/*.json*'].map((files) => `${folder}/${files}`)),
        'guard_settings',
      ),
      ...deny('file_write', managed.map(beneath), 'guard_settings'),
      ...deny('file_write', SWITCH_FILES, 'guard_switch'),
      ...deny(
        'file_write',
        programFiles().flatMap((path) => [path, codeCachePath(path)]),
        'guard_program',
      ),
      ...deny('file_write', [clientBeside(programFiles()), beneath(runtimeFolder(agentFile()))], 'guard_program'),
      ...deny('shell', SETTING_UP, 'guard_setup'),
      // The developer's shell may hold a token that can confirm the agent's own requests.
      ...deny('shell', APPROVING, 'guard_approval'),
    ],
  };
}

/** Whether the text has a word that the guarded files and commands have. */
export function namesGuarded(state: StateDirectory, text: string): boolean {
  const words = [
    basename(state.path),
    'keystone',
    'govern',
    ...Object.keys(ENGINES).map((id) => id.replace(/-.*/, '')),
  ];
  const lowerCase = text.toLowerCase();
  return words.some((word) => lowerCase.includes(word.toLowerCase()));
}

function interpreting(file: string): string[] {
  return INTERPRETERS.map((interpreter) => `${interpreter} ${file}`);
}

/** A `--` before a subcommand changes nothing. */
function callsOf(starts: readonly string[], subcommands: readonly string[]): string[] {
  return subcommands
    .reduce((lines, word) => lines.flatMap((line) => [`${line} ${word}`, `${line} -- ${word}`]), starts)
    .map((line) => `${line} *`);
}

function deny(kind: Kind, patterns: readonly string[], code: keyof typeof DESCRIPTIONS): Rule[] {
  return [...new Set(patterns)].map((pattern) => ({
    id: GUARD_ID,
    scope: 'org',
    scope_id: null,
    kind,
    pattern,
    effect: 'deny',
    locked: true,
    approval: null,
    approvers: [],
    description: DESCRIPTIONS[code],
  }));
}
