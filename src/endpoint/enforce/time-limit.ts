import { runInThisContext } from 'node:vm';
import { EndpointError, hasCode } from '../errors.js';

/** A timer cannot interrupt computing, and an engine runs the action when its hook times out. V8's watchdog can. */
export function withinTime<T>(timeout: number, work: () => T): T {
  // A script can reach the work only through a global. A context of its own would cost more than most decisions.
  Object.assign(runInThisContext('globalThis') as object, { timedWork: work });
  try {
    return runInThisContext('timedWork()', { timeout }) as T;
  } catch (error) {
    if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    throw new EndpointError(`the decision took longer than ${timeout} ms`);
  }
}
