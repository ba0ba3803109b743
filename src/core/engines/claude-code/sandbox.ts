import { isObject } from '../../is-object.js';
import { matches, wildcard } from '../../policy-engine/patterns/wildcard.js';
import { baseName } from '../../policy-engine/text.js';
import type { Region, SandboxPlan } from '../../sandbox/plan.js';
import type { Addition, EngineSandbox, Settings } from '../engine.js';
import * as paths from '../sandbox-paths.js';

const LOCKS: Settings = {
  enabled: true,
  failIfUnavailable: true,
  allowUnsandboxedCommands: false,
  allowManagedExcludedCommandsOnly: true,
  autoAllowBashIfSandboxed: false,
  enableWeakerNestedSandbox: false,
  enableWeakerNetworkIsolation: false,
  allowAppleEvents: false,
};

/** What is opened again is open under every rule, so an exception is left out when another rule names such a file. */
function exceptionsOf(region: Region, closed: readonly Region[]): string[] {
  const meets = (a: string, b: string): boolean => matches(wildcard(baseName(a)), baseName(b).replaceAll('*', ''));
  const named = closed.filter((other) => other !== region && baseName(other.pattern) !== '**');
  const isContested = (exception: string): boolean =>
    baseName(exception) !== '**' &&
    named.some(
      ({ pattern, except }) => !except.includes(exception) && (meets(pattern, exception) || meets(exception, pattern)),
    );
  return region.except.filter((exception) => !/[?[\]{}\\]/.test(exception) && !isContested(exception));
}

function settings(plan: SandboxPlan): Settings {
  const listed = (patterns: readonly string[]): string[] =>
    paths.unique(patterns.flatMap(paths.anchored).map(paths.asPath));
  const closed = paths.closedToReading(plan);
  const { open, holes } = paths.openToWriting(plan);
  const { allowed, denied } = paths.hostLists(plan.network);
  const filesystem = {
    disabled: false,
    allowManagedReadPathsOnly: true,
    denyRead: listed(closed.map(({ pattern }) => pattern)),
    allowRead: listed(closed.flatMap((region) => exceptionsOf(region, closed))),
    allowWrite: open,
    denyWrite: paths.unique([
      // Claude Code opens the folder that it was started in by itself.
      ...(open.includes('.') ? [] : ['.']),
      ...holes,
      ...plan.file_write.closed.flatMap(({ pattern }) => paths.closedToWriting(pattern)),
    ]),
  };
  const network = {
    allowedDomains: allowed,
    deniedDomains: denied,
    allowManagedDomainsOnly: true,
    strictAllowlist: true,
    allowAllUnixSockets: false,
    allowLocalBinding: true,
  };
  return { sandbox: { ...LOCKS, filesystem, network } };
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

/** An entry is a path, or an object with one. */
function textsIn(list: unknown): string[] {
  return (Array.isArray(list) ? list : [])
    .map((entry: unknown) => at(entry, 'path') ?? entry)
    .filter((e) => typeof e === 'string');
}

function additionsIn(file: string, settings: unknown, root: string): Addition[] {
  const filesystem = at(settings, 'sandbox', 'filesystem');
  const lists = Object.entries(isObject(filesystem) ? filesystem : {}).filter(([key]) => /^allow(?!Read)/.test(key));
  const edits = textsIn(at(settings, 'permissions', 'allow')).flatMap(
    (rule) => /^Edit\(((?:\/\/|~|\.\.).*)\)$/.exec(rule)?.[1] ?? [],
  );
  const entries = [
    ...lists.flatMap(([, list]) => textsIn(list)),
    ...textsIn(at(settings, 'permissions', 'additionalDirectories')),
    ...edits,
  ];
  const proxies = ['httpProxyPort', 'socksProxyPort'].filter((key) => at(settings, 'sandbox', 'network', key));
  return [
    ...entries.map((entry): Addition => {
      const target = paths.asPath(/^[/~]/.test(entry) ? entry : `${root}/${entry}`);
      return { file, entry, action: { kind: 'file_write', target } };
    }),
    ...proxies.map((entry): Addition => ({
      file,
      entry,
      action: { kind: 'network', target: 'any host', unknown: true },
    })),
  ];
}

export const claudeCodeSandbox: EngineSandbox = {
  settings,
  holds: paths.pathHeld,
  additions: (read, { home, root }) =>
    [`${home}/.claude/settings.json`, `${root}/.claude/settings.json`, `${root}/.claude/settings.local.json`].flatMap(
      (file) => additionsIn(file, read(file), root),
    ),
  shortfalls: [
    {
      kind: 'file_write',
      reason:
        'A folder that the person adds with "--add-dir", "--settings" or CLAUDE_CONFIG_DIR is open to writing, where only the default closes it.',
    },
    {
      kind: 'file_read',
      reason:
        'In the sandbox, an exception that starts with "**/" also holds inside a folder that another rule closes.',
    },
    {
      kind: 'file_write',
      covered_by: 'hook',
      reason: 'A command can write in the project only when the organisation allows all of it, as "./**" does.',
    },
  ],
};
