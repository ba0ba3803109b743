import { hash } from 'node:crypto';

export function sha256(data: string | Buffer): string {
  return hash('sha256', data);
}

/** A file name for values that may hold any character. */
export function tagOf(...values: readonly (string | null)[]): string {
  return sha256(JSON.stringify(values)).slice(0, 24);
}
