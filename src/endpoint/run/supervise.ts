import { spawn, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { constants } from 'node:os';
import type { RunOutcome } from '../../working-copy/run.js';
import { EndpointError, hasCode, messageOf } from '../errors.js';
import type { StateDirectory } from '../state/directory.js';
import { hasStopped } from './collect.js';
import type { Launch } from './prepare.js';
import { identify, MARKER_DESCRIPTOR, processesOf, signalAll } from './processes.js';
import { callAgent, saveRun, type RunRecord } from './record.js';

/** Asks a supervisor to stop its run for collection. */
export const RETIRE_SIGNAL = 'SIGUSR2';
const CANCEL_SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;
const RENEW_EVERY_MS = 15 * 60_000;
const CLOCK_CHECK_MS = 10_000;
const KILL_ROUNDS = 10;
const KILL_WAIT_MS = 200;

export interface Ending {
  /** What `keystone-agent run` exits with. */
  readonly status: number;
  /** Every process of the run has exited. */
  readonly stopped: boolean;
}

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

/** Goes by the wall clock, which a machine's sleep does not stop. */
function keepRenewing(run: RunRecord): NodeJS.Timeout {
  let renewedAt = Date.now();
  return setInterval(() => {
    if (Math.abs(Date.now() - renewedAt) < RENEW_EVERY_MS) return;
    callAgent(run, run.agentId, run.collectorToken, `/runs/${run.id}/renew`, { method: 'POST' }).then(
      () => (renewedAt = Date.now()),
      () => {},
    );
  }, CLOCK_CHECK_MS).unref();
}

/**
 * Runs the command until it exits, then gives what it started `graceMs` to follow. Only a cancellation or a retirement
 * ends a process: a server or an editor that the command opened is the person's to close.
 */
export async function supervise(
  state: StateDirectory,
  run: RunRecord,
  launch: Launch,
  graceMs: number,
): Promise<Ending> {
  const [program = '', ...args] = launch.argv;
  // A session of its own marks the command's descendants, but would take its terminal away.
  const terminal = hasTerminal();
  let interruption: RunOutcome | undefined;
  let ending: Promise<boolean> | undefined;

  const told = new Set<number>();
  const tell = (signal: NodeJS.Signals): void => {
    const fresh = processesOf(run.id, run.command).filter((pid) => !told.has(pid));
    for (const pid of fresh) told.add(pid);
    signalAll(fresh, signal);
  };
  const end = async (signal: NodeJS.Signals): Promise<boolean> => {
    tell(signal);
    let stopped = await hasStopped(run, graceMs);
    for (let round = 0; round < KILL_ROUNDS && !stopped; round++) {
      signalAll(processesOf(run.id, run.command), 'SIGKILL');
      stopped = await hasStopped(run, KILL_WAIT_MS);
    }
    return stopped;
  };
  const interrupt = (outcome: RunOutcome, signal: NodeJS.Signals): void => {
    interruption ??= outcome;
    ending ??= end(signal);
  };
  for (const signal of CANCEL_SIGNALS) {
    // A terminal sends its keys' signals to the command too, which decides what they mean.
    const isKey = terminal && (signal === 'SIGINT' || signal === 'SIGQUIT');
    process.on(signal, () => isKey || interrupt('cancelled', signal));
  }
  process.on(RETIRE_SIGNAL, () => interrupt('retired', 'SIGTERM'));

  const marker = openSync(launch.marker, 'r');
  const stdio: StdioOptions = Array.from({ length: MARKER_DESCRIPTOR + 1 }, (_, n) =>
    n <= 2 ? 'inherit' : n === MARKER_DESCRIPTOR ? marker : 'ignore',
  );
  const child = spawn(program, args, { env: launch.env, stdio, detached: !terminal });
  closeSync(marker);
  const exited = once(child, 'exit').catch((error: unknown) => {
    throw new EndpointError(
      `cannot start "${program}": ${hasCode(error, 'ENOENT') ? 'no such program' : messageOf(error)}`,
    );
  });
  if (child.pid !== undefined) {
    run.command = identify(child.pid) ?? { pid: child.pid, started: '' };
    saveRun(state, run);
  }
  const renewal = keepRenewing(run);

  const [code, signal] = (await exited) as [number | null, NodeJS.Signals | null];
  // The command may have started another process while the first signals went out.
  if (interruption) tell('SIGTERM');
  run.outcome = interruption ?? (signal === 'SIGINT' ? 'cancelled' : code === 0 ? 'succeeded' : 'failed');
  const stopped = (ending === undefined && (await hasStopped(run, graceMs))) || ((await ending) ?? false);
  clearInterval(renewal);
  for (const each of CANCEL_SIGNALS) process.removeAllListeners(each);
  const status = signal === null ? (code ?? 1) : 128 + constants.signals[signal];
  return { status: run.outcome === 'retired' ? 0 : status, stopped };
}
