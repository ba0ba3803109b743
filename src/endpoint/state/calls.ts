// A call that the client has put to the daemon may be decided twice: there, and by the process that the client falls
// back to. Each first tries to make the call's note, and only one can, so the log gets the call once.
import { isObject } from '../../core/is-object.js';
import type { DecisionReport } from '../../core/manifest/decision-report.js';
import { readReplaceable, writeRecord, type StateDirectory } from './directory.js';
import { listOf } from './shapes.js';

const PREFIX = 'call.';

export function isCallId(text: string): boolean {
  return /^[0-9a-f]{32}$/.test(text);
}

export function isCallNote(name: string): boolean {
  return name.startsWith(PREFIX);
}

/** Gives the decisions of whoever came first. A crash of the machine ends the call too, so the note need not last. */
function claim(state: StateDirectory, call: string, decisions: readonly DecisionReport[]): DecisionReport[] {
  const path = state.file('notes', PREFIX + call);
  writeRecord(path, { decisions }, { durable: false, keepExisting: true });
  return readReplaceable<{ decisions: DecisionReport[] }>(path, { decisions: listOf(isObject) })?.decisions ?? [];
}

/** False when the client has given up, and its process has decided. */
export function claimForDaemon(state: StateDirectory, call: string, decisions: readonly DecisionReport[]): boolean {
  return claim(state, call, decisions)[0]?.id === decisions[0]?.id;
}

/** Gives what the daemon had decided, and may or may not have queued, when its answer was lost. */
export function claimForProcess(state: StateDirectory, call: string): DecisionReport[] {
  return claim(state, call, []);
}
