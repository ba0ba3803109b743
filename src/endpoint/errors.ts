import { isObject } from '../core/is-object.js';

/** A failure whose message is written for the person at the machine. */
export class EndpointError extends Error {}

/** No answer came from the server. */
export class Unreachable extends EndpointError {}

/** The server answered with an error. */
export class ServerRefusal extends EndpointError {
  constructor(
    readonly status: number,
    readonly code: string | null,
    message: string,
  ) {
    super(message);
  }
}

/** The server is out of reach or cannot serve, or something else has answered in its place. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof ServerRefusal)) return error instanceof Unreachable;
  return error.status >= 500 || error.status === 429 || error.code === null;
}

/** Sending the same request again would get the same answer. */
export function isFinalRefusal(error: unknown): boolean {
  return error instanceof ServerRefusal && error.status < 500 && error.status !== 429;
}

export type RefusalCause =
  'malformed' | 'unknown_key' | 'signature' | 'key_window' | 'audience' | 'digest' | 'rollback';

export class ManifestRefused extends EndpointError {
  constructor(
    readonly refusal: RefusalCause,
    why: string,
  ) {
    super(`the manifest was refused: ${why}`);
  }
}

export function messageOf(error: unknown): string {
  return isObject(error) && typeof error.message === 'string' ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return isObject(error) && typeof error.code === 'string' && codes.includes(error.code);
}
