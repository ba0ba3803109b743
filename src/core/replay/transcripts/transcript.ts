import type { Fields } from '../../engines/payload.js';
import { isObject } from '../../is-object.js';
import type { PastCall } from '../past-call.js';

export interface RecordedCall extends PastCall {
  /** The engine's id of the tool call, which a resumed or forked session repeats. */
  readonly id: string | undefined;
}

/** Reading one call may throw, which leaves the others of its line readable. */
export type CallReader = () => RecordedCall;

/** Reads the lines of one file in order. A line of another engine holds no calls. */
export interface Transcript {
  callsIn(line: Fields): CallReader[];
}

export function fieldsOrNone(value: unknown): Fields {
  return isObject(value) ? value : {};
}

export function textOrNone(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
