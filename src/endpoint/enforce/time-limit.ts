import { runInThisContext } from 'node:vm';
import { EndpointError, hasCode } from '../errors.js';

/** A timer cannot interrupt computing, and an engine runs the action when its hook times out. V8's watchdog can. */
export function withinTime<T>(timeout: number, work: () => T): T {
  const key = Symbol.for('keystone.work');
  Reflect.set(globalThis, key, work);
  try {
    return runInThisContext(`globalThis[Symbol.for('keystone.work')]()`, { timeout }) as T;
  } catch (error) {
    if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    throw new EndpointError(`the decision took longer than ${timeout} ms`);
  } finally {
    Reflect.deleteProperty(globalThis, key);
  }
}
