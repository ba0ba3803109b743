import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isIPv4 } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { posixLine } from '../../core/engines/hook-command.js';
import { ENGINES } from '../../core/engines/index.js';
import { asEnforced, compilePolicy, type Decision, type EffectivePolicy } from '../../core/policy-engine/index.js';
import { SANDBOXED_KINDS } from '../../core/sandbox/plan.js';
import { escapedProse } from '../../core/terminal-text.js';
import { relayLink } from '../enforce/relay.js';
import { EndpointError, messageOf } from '../errors.js';
import { runtimeFolder } from '../launch/code-cache.js';
import { agentFile } from '../machine/program.js';
import { findProgram, sandboxSupport } from '../machine/sandbox-support.js';
import { serveHooks } from './hook-server.js';
import { layOut, runsEngine, type Confinement } from './layout.js';
import { forwarding, localServers } from './loopback.js';
import { reserve } from './placeholders.js';
import type * as Runtime from './runtime.js';
import { holdSignals, runToEnd } from './signals.js';
import { standInsFor } from './stand-in.js';

/** The policy as it is at the time of the call. It throws once every action is denied. */
export type PolicySource = () => Promise<EffectivePolicy>;

const IS_LINUX = process.platform === 'linux';
const LOOPBACK = 'localhost,127.0.0.1,::1';

function loadRuntime(): typeof Runtime {
  const entry = join(runtimeFolder(agentFile()), 'index.cjs');
  if (!existsSync(entry))
    throw new EndpointError(`the sandbox needs "${entry}"; install the whole keystone-agent package`);
  return createRequire(entry)(entry) as typeof Runtime;
}

function connecting(policy: EffectivePolicy): (host: string, port: number | undefined) => Decision {
  const judge = compilePolicy(policy);
  return (host, port) => {
    const name = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host;
    return judge.decide({ kind: 'network', target: port === undefined ? name : `${name}:${port}` });
  };
}

/** Each connection is judged by the policy of its moment, so a revocation cuts off a command that is running. */
function gate(source: PolicySource): Runtime.RuntimeOptions['mayConnect'] {
  const told = new Set<string>();
  return async (host, port) => {
    const refusal = await source().then((policy) => {
      const { effect, reason } = connecting(policy)(host, port);
      return effect === 'allow' ? null : effect === 'ask' ? `${reason} A sandbox cannot ask.` : reason;
    }, messageOf);
    if (refusal !== null && !told.has(refusal))
      console.error(`keystone-agent: a connection was refused. ${escapedProse(refusal)}`);
    if (refusal !== null) told.add(refusal);
    return refusal === null;
  };
}

function closedAddresses({ rules }: EffectivePolicy): string[] {
  return rules
    .filter(({ kind, effect, except = [] }) => kind === 'network' && effect === 'deny' && except.length === 0)
    .map(({ pattern }) => pattern)
    .filter((pattern) => pattern.startsWith('[') || isIPv4(pattern.replace(/:\d+$/, '')));
}

/** Runs the command under the policy's file and network rules, and gives its exit status. */
export async function confine(confinement: Confinement, source: PolicySource): Promise<number> {
  const { state, argv } = confinement;
  const current = await source();
  const policy = asEnforced(current);
  // For a person who is observed these are the locked denies, which bind in every mode.
  if (current.observing && !policy.rules.some((rule) => SANDBOXED_KINDS.some((kind) => kind === rule.kind))) {
    return runToEnd(['/bin/sh', '-c', 'exec "$@"', 'sh', ...argv], false);
  }
  const { name, program } = ENGINES[confinement.engine];
  if (IS_LINUX && program.obstacle && runsEngine(confinement)) {
    throw new EndpointError(`${name} cannot run in this sandbox: ${program.obstacle}`);
  }
  const { problem } = sandboxSupport();
  if (problem !== null) throw new EndpointError(problem);
  const runtime = loadRuntime();
  const programs = { bwrapPath: findProgram('bwrap'), socatPath: findProgram('socat'), shell: findProgram('bash') };
  const decide = connecting(policy);
  const servers = localServers().filter(({ host, port }) => decide(host, port).effect === 'allow');

  const interrupted = holdSignals();
  const cwd = process.cwd();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'keystone-sandbox-')));
  const cleanups: (() => unknown)[] = [() => rmSync(scratch, { recursive: true, force: true })];
  try {
    const [temporary = '', calls = '', empty = ''] = ['tmp', 'calls', 'empty'].map((name) => join(scratch, name));
    for (const folder of [temporary, calls, empty]) mkdirSync(folder);
    cleanups.unshift(() => runtime.stop());
    await runtime.start({ mayConnect: gate(source), closedAddresses: closedAddresses(policy), programs });
    const mounts = layOut(confinement, policy, [temporary, calls, ...confinement.open]);
    const { denyWrite, release } = reserve(state, mounts);
    cleanups.unshift(release);

    const relays = IS_LINUX && runsEngine(confinement);
    const hooks = relays ? serveHooks(calls, confinement) : undefined;
    cleanups.unshift(() => hooks?.close());
    const script = [
      ...(IS_LINUX ? forwarding(servers, programs.socatPath ?? '') : []),
      ...(relays
        ? [`${posixLine(['mkdir', '-p', state.path])} && ${posixLine(['ln', '-s', calls, relayLink(state)])}`]
        : []),
      posixLine(['export', `TMPDIR=${temporary}`, `NO_PROXY=${LOOPBACK}`, `no_proxy=${LOOPBACK}`]),
      // The person's own key could change the policy.
      'unset KEYSTONE_TOKEN',
      posixLine(['exec', '--', ...argv]),
    ].join('\n');
    // The runtime puts devices in the place of a dozen names in its working folder, and git then refuses to add files.
    process.chdir(empty);
    const standIns = relays ? standInsFor(confinement.engine, scratch) : [];
    denyWrite.push(...standIns.map(({ fakePath }) => fakePath));
    const line = await runtime.wrap(script, { ...mounts, denyWrite, standIns }, programs);
    process.chdir(cwd);
    return (await interrupted()) ?? (await runToEnd(['/bin/sh', '-c', `exec ${line}`], IS_LINUX));
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
