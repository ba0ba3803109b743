import type { Command } from 'commander';
import { escapedProse } from '../../core/terminal-text.js';
import { healthOf, type Health } from '../health.js';
import { hookRoute, type HookRoute } from '../install/hook-route.js';
import { actAsOwner } from '../machine/privileges.js';
import { Endpoint } from '../state/enrollment.js';
import { stateCommand, stateOf, type StateOptions } from './common.js';

const ROUTES: Readonly<Record<HookRoute, string>> = {
  daemon: 'answered by the daemon',
  no_daemon: 'a process for each call, as no daemon answers',
  no_client: 'a process for each call, as the client is missing; run keystone-agent install',
  no_perl: 'a process for each call, as this machine has no Perl',
};

export function addStatus(program: Command): void {
  stateCommand(program, 'status')
    .description('show what this machine holds; exits with 1 when something needs attention')
    .option('--json', 'print JSON')
    .action(status);
}

async function status(options: StateOptions & { json?: boolean }): Promise<void> {
  const state = stateOf(options);
  actAsOwner(state);
  const health = { ...healthOf(Endpoint.open(state)), hook: await hookRoute(state) };
  console.log(options.json ? JSON.stringify(health, null, 2) : escapedProse(table(health)));
  if (health.problems.length > 0) process.exitCode = 1;
}

function table(health: Health & { hook: HookRoute }): string {
  const { last_contact: contact, decisions } = health;
  const installed = health.installations.map(({ engine, root, state }) => `${engine} under ${root}: ${state}`);
  if (installed.length === 0) installed.push('in no engine; keystone-agent install puts one under the policy');
  const rows: (readonly [string, string])[] = [
    ['Person', `${health.email} in organisation ${health.org_id}`],
    ['Server', health.url],
    ['State', health.state_dir],
    ['Signing keys', health.signing_keys.join(', ')],
    ['Last fetch', contact ? `${contact.at}, ${contact.error ?? 'succeeded'}` : 'never'],
    [
      'Decisions',
      `${decisions.waiting} queued, ${decisions.other_people} of other people, ${decisions.rejected} rejected`,
    ],
    [
      'Targets',
      health.decision_public_key === null
        ? 'the log gets only hashes of commands, paths and hosts'
        : `commands, paths and hosts are kept in the log, sealed to ${health.decision_public_key}; whoever holds the private key can read them`,
    ],
    ...health.manifests.map(({ engine, project, state, revision, expires_at, observing }) => {
      const held = revision === null ? '' : `, revision ${revision}, expiry ${expires_at}`;
      return [
        'Manifest',
        `${engine} in ${project ?? 'no project'}: ${state}${observing ? ', only observing' : ''}${held}`,
      ] as const;
    }),
    ...installed.map((where) => ['Installed', where] as const),
    ['Hook', ROUTES[health.hook]],
    ['Sandbox', health.sandbox],
    ...health.problems.map((problem) => ['Problem', problem] as const),
  ];
  return rows.map(([name, value]) => `${name.padEnd(14)}${value}`).join('\n');
}
