import { sign } from 'node:crypto';
import type { KeyObject } from 'node:crypto';
import type { KeyDocument, PublicSigningKey } from '../../../core/manifest/manifest.js';
import { describeKey, publicPart, readSigningKeyFile } from './key-file.js';
import { readRetiredKeys } from './retired-keys.js';
import { readKeyId, readSetting, SIGNING_VARIABLES, readTime } from './settings.js';

export interface Signer {
  /** A compact JWS whose `typ` header says what the claims are. */
  sign(typ: string, claims: object): string;
  /** Whether a verifier accepts what this key signs with that time as `iat`. */
  usableAt(date: Date): boolean;
}

export interface SigningKeys {
  /** The current key first, then the retired ones. */
  readonly document: KeyDocument;
  /** Null when no key is configured. */
  readonly signer: Signer | null;
}

/** An empty variable counts as unset. Anything invalid throws one line that names the variable. */
export function loadSigningKeys(env: NodeJS.ProcessEnv): SigningKeys {
  const { keyFile, keyId: idVariable, notBefore, retiredFile } = SIGNING_VARIABLES;
  const optional = <T>(name: string, read: (value: string) => T): T | undefined =>
    env[name] ? readSetting(name, env[name], read) : undefined;

  const privateKey = optional(keyFile, readSigningKeyFile);
  const kid = optional(idVariable, readKeyId);
  const not_before = optional(notBefore, readTime);
  const retired = optional(retiredFile, readRetiredKeys) ?? [];

  if (!privateKey) {
    if (kid ?? not_before) throw new Error(`${kid ? idVariable : notBefore} is set, but ${keyFile} is not.`);
    return { document: { keys: retired }, signer: null };
  }

  const current = describeKey({ x: publicPart(privateKey), kid, not_before });
  if (retired.some(({ x }) => x === current.x)) {
    throw new Error(`${keyFile} "${env[keyFile]}" holds a key that ${retiredFile} lists as retired: name the new key.`);
  }
  if (retired.some((key) => key.kid === current.kid)) {
    throw new Error(
      `${idVariable} "${current.kid}" is the id of a retired key: give the new key its own, or unset it.`,
    );
  }
  return { document: { keys: [current, ...retired] }, signer: signerOf(privateKey, current) };
}

function signerOf(privateKey: KeyObject, { kid, not_before }: PublicSigningKey): Signer {
  // `iat` counts whole seconds, so the first usable second is the first that begins inside the window.
  const usableFrom = not_before ? Math.ceil(Date.parse(not_before) / 1000) * 1000 : -Infinity;
  const headers = new Map<string, string>();
  return {
    usableAt: (date) => date.getTime() >= usableFrom,
    sign(typ, claims) {
      let header = headers.get(typ);
      if (!header) headers.set(typ, (header = encode({ alg: 'EdDSA', kid, typ })));
      const text = `${header}.${encode(claims)}`;
      return `${text}.${sign(null, Buffer.from(text, 'latin1'), privateKey).toString('base64url')}`;
    },
  };
}

function encode(value: object): string {
  return Buffer.from(JSON.stringify(value)).toString('base64url');
}
