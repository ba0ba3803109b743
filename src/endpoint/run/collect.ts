import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { CollectionReport, RunStatus } from '../../working-copy/run.js';
import { isFinalRefusal, messageOf } from '../errors.js';
import type { StateDirectory } from '../state/directory.js';
import { WorkingCopy } from './copy.js';
import { isAlive, processesOf, thisPlace } from './processes.js';
import { askAgent, findRun, forgetRun, ownRunIds, recordPath, saveRun, type RunRecord } from './record.js';

const POLL_MS = 50;
const RECOVER_EVERY_MS = 30_000;

/** What became of a run's edit. `run` is the server's word, and is missing when the server did not give one. */
export interface Result {
  readonly runId: string;
  readonly run?: RunStatus;
  /** Nothing is left for this machine to do. */
  readonly done: boolean;
  readonly message: string;
}

/** A process can fork and exit while it is being listed, so it takes two empty listings in a row. */
export async function hasStopped({ id, command }: RunRecord, waitMs: number): Promise<boolean> {
  const deadline = performance.now() + waitMs;
  for (let wasEmpty = false; ; await sleep(POLL_MS)) {
    const isEmpty = processesOf(id, command).length === 0;
    if (isEmpty && wasEmpty) return true;
    if (!isEmpty && performance.now() >= deadline) return false;
    wasEmpty = isEmpty;
  }
}

/** Reads the copy of a run that has stopped, and puts the bytes on the disk before anything is sent. */
export async function capture(state: StateDirectory, run: RunRecord): Promise<void> {
  const found = run.baseHash === null ? ({ finding: 'no_copy' } as const) : await new WorkingCopy(run).capture();
  run.report = { ...found, outcome: run.outcome ?? 'unknown' };
  saveRun(state, run);
}

/** Hands in what was captured, or says that the stop is unconfirmed. It tries again after each of `delaysMs`. */
export async function deliver(
  state: StateDirectory,
  run: RunRecord,
  delaysMs: readonly number[] = [],
): Promise<Result> {
  const { id: runId, report } = run;
  const body: CollectionReport = report ?? { finding: 'stop_unconfirmed', outcome: run.outcome ?? 'unknown' };
  let status: RunStatus;
  try {
    status = await askAgent(run, run.agentId, run.collectorToken, `/runs/${runId}/collect`, { body });
  } catch (error) {
    const [delay, ...later] = delaysMs;
    if (delay !== undefined && !isFinalRefusal(error)) return sleep(delay).then(() => deliver(state, run, later));
    const kept = `The run is kept in "${recordPath(state, runId)}" for keystone-agent runs recover`;
    return { runId, done: false, message: `not collected yet: ${messageOf(error)}. ${kept}` };
  }
  const copy = new WorkingCopy(run);
  if (report === undefined) {
    const message =
      'not collected yet: some of its processes are still running. Once they end, run keystone-agent runs recover';
    return { runId, run: status, done: false, message };
  }
  // What could not be sent is left for a person to look at.
  const isKept = ['missing', 'invalid_content', 'invalid_path'].includes(report.finding);
  forgetRun(state, runId);
  if (!isKept) await copy.remove();
  const message = describe(status) + (isKept ? ` The copy is left at "${copy.entryPath}"` : '');
  return { runId, run: status, done: true, message };
}

function describe({ state, entryFile, revisionId, errorCode, errorMessage, baseHash }: RunStatus): string {
  if (state === 'unchanged' && baseHash === null) return 'it had no working copy';
  if (state === 'unchanged' && revisionId === null) return `the working copy of ${entryFile} is unchanged`;
  if (state === 'saved' || state === 'unchanged') return `${entryFile} is saved as revision ${revisionId}`;
  if (state === 'resolved' || state === 'dismissed') return `the edit of ${entryFile} has been ${state} by a person`;
  const kept = state === 'unavailable' ? '' : ', and the server keeps the edit for an editor to resolve';
  return `${entryFile} is not saved${kept}. ${errorCode}: ${errorMessage}`;
}

/** Finishes one run whose supervisor is gone. It launches and ends nothing. `isStopped` is a person's word for that. */
export async function recover(state: StateDirectory, run: RunRecord, isStopped = false): Promise<Result | undefined> {
  const place = thisPlace();
  const isHere = isDeepStrictEqual(run.place, place);
  if (isHere && run.supervisor && isAlive(run.supervisor)) return undefined;
  if (run.report === undefined) {
    const hasRebooted = run.place.host === place.host && run.place.boot !== place.boot;
    if (!isHere && !hasRebooted && !isStopped) {
      const message = `it began on another machine or in another container. If it has ended, run keystone-agent runs recover --stopped ${run.id}`;
      return { runId: run.id, done: false, message };
    }
    if (hasRebooted || isStopped || (await hasStopped(run, 0))) await capture(state, run);
  }
  return deliver(state, run);
}

/** One run's failure does not hold back the next. */
export async function recoverAll(state: StateDirectory): Promise<Result[]> {
  const results: Result[] = [];
  for (const runId of ownRunIds(state)) {
    try {
      const run = findRun(state, runId);
      const result = run && (await recover(state, run));
      if (result) results.push(result);
    } catch (error) {
      results.push({ runId, done: false, message: messageOf(error) });
    }
  }
  return results;
}

/** A round for the daemon. It gives the rest before the next. */
export function runRecovery(state: StateDirectory, log: (line: string) => void): () => Promise<number> {
  return async () => {
    for (const result of await recoverAll(state)) if (result.done) log(lineOf(result));
    return RECOVER_EVERY_MS;
  };
}

export function lineOf({ runId, message }: Result): string {
  return `run ${runId}: ${message}`;
}
