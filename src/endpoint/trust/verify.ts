import { createPublicKey, verify } from 'node:crypto';
import type { EngineId } from '../../core/engines/ids.js';
import { isObject } from '../../core/is-object.js';
import { MANIFEST_TYPE, type ManifestClaims } from '../../core/manifest/manifest.js';
import { ManifestRefused } from '../errors.js';
import { inWindow, type KnownKey } from './keys.js';

/** What a manifest is for, on one enrolled machine. */
export interface ManifestSlot {
  readonly engine: EngineId;
  readonly project: string | null;
}

export interface Audience extends ManifestSlot {
  readonly org_id: string;
  readonly sub: string;
  readonly key_id: string;
}

/** Each claim stops a genuine manifest from being used where a stricter one applies. */
const AUDIENCE: Readonly<Record<keyof Audience, string>> = {
  org_id: 'organisation',
  sub: 'person',
  key_id: 'endpoint key',
  project: 'project',
  engine: 'engine',
};

/** Checks who signed a manifest and whom it is for. Its age and expiry are the store's concern. */
export function verifyManifest(jws: string, keys: readonly KnownKey[], audience: Audience): ManifestClaims {
  const [header, payload, signature, ...rest] = jws.split('.');
  if (!header || !payload || signature === undefined || rest.length > 0) throw malformed();
  const { alg, typ, kid, crit } = decode(header);
  if (alg !== 'EdDSA' || typ !== MANIFEST_TYPE || crit !== undefined) throw malformed();

  const key = keys.find((known) => known.kid === kid && !known.withdrawn);
  if (!key) throw new ManifestRefused('unknown_key', `it is signed with the unknown key ${JSON.stringify(kid)}`);
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: key.kty, crv: key.crv, x: key.x } });
  if (!verify(null, Buffer.from(`${header}.${payload}`), publicKey, Buffer.from(signature, 'base64url'))) {
    throw new ManifestRefused('signature', 'its signature does not verify');
  }

  const claims = decode(payload);
  if (!isManifest(claims)) throw malformed();
  if (!inWindow(key, claims.iat)) {
    throw new ManifestRefused('key_window', `it was signed outside the validity of the key "${key.kid}"`);
  }
  for (const [claim, name] of Object.entries(AUDIENCE) as [keyof Audience, string][]) {
    if (claims[claim] !== audience[claim]) {
      throw new ManifestRefused('audience', `it is for another ${name} (${JSON.stringify(claims[claim])})`);
    }
  }
  return claims;
}

function isManifest(claims: Record<string, unknown>): claims is Record<string, unknown> & ManifestClaims {
  const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
  return (
    [claims.revision, claims.iat, claims.exp].every(isCount) &&
    typeof claims.revoked === 'boolean' &&
    typeof claims.policy_sha256 === 'string' &&
    /^[0-9a-f]{64}$/.test(claims.policy_sha256)
  );
}

function decode(part: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(Buffer.from(part, 'base64url').toString());
  } catch {
    throw malformed();
  }
  if (!isObject(value)) throw malformed();
  return value;
}

function malformed(): ManifestRefused {
  return new ManifestRefused('malformed', 'it is not an Ed25519-signed Govern manifest');
}
