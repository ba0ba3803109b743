import { isObject } from '../../core/is-object.js';
import type { PublicSigningKey } from '../../core/manifest/manifest.js';
import { EndpointError } from '../errors.js';

export interface KnownKey extends PublicSigningKey {
  /** The server no longer lists it. It verifies nothing, and is kept so that its window cannot be forgotten. */
  readonly withdrawn?: true;
}

export function readKeyDocument(document: unknown): PublicSigningKey[] {
  const keys = isObject(document) && Array.isArray(document.keys) ? document.keys.filter(isSigningKey) : [];
  if (keys.length === 0) throw new EndpointError('the server publishes no Ed25519 signing key');
  return keys;
}

/** A known key id keeps its key, and its window can only shrink: a replayed key document cannot revive a retired key. */
export function mergeKeys(known: readonly KnownKey[], published: readonly PublicSigningKey[]): KnownKey[] {
  const kept = known.map(({ withdrawn, ...key }): KnownKey => {
    const listed = published.find(({ kid, x }) => kid === key.kid && x === key.x);
    return listed ? narrowed(key, [listed]) : { ...key, withdrawn: true };
  });
  const added = published.filter((key) => !known.some(({ kid }) => kid === key.kid));
  const sameKey = (key: PublicSigningKey): KnownKey[] => known.filter(({ x }) => x === key.x);
  return [...kept, ...added.map((key) => narrowed(key, sameKey(key)))];
}

/** Manifests count in whole seconds, so the second of a rotation belongs to both keys. */
export function inWindow({ not_before, not_after }: PublicSigningKey, issuedAt: number): boolean {
  const second = (time: string): number => Math.floor(Date.parse(time) / 1000);
  return (!not_before || issuedAt >= second(not_before)) && (!not_after || issuedAt <= second(not_after));
}

function narrowed(key: PublicSigningKey, others: readonly PublicSigningKey[]): PublicSigningKey {
  const sorted = (bound: 'not_before' | 'not_after'): string[] =>
    [key, ...others].flatMap((each) => each[bound] ?? []).sort((a, b) => Date.parse(a) - Date.parse(b));
  return { ...key, not_before: sorted('not_before').at(-1), not_after: sorted('not_after')[0] };
}

export function isSigningKey(key: unknown): key is PublicSigningKey {
  const isBound = (time: unknown): boolean => time == null || (typeof time === 'string' && !isNaN(Date.parse(time)));
  return (
    isObject(key) &&
    key.kty === 'OKP' &&
    key.crv === 'Ed25519' &&
    typeof key.kid === 'string' &&
    typeof key.x === 'string' &&
    Buffer.from(key.x, 'base64url').length === 32 &&
    isBound(key.not_before) &&
    isBound(key.not_after)
  );
}
