import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { calculateJwkThumbprint, createLocalJWKSet, jwtVerify } from 'jose';
import nacl from 'tweetnacl';
import { loadSigningKeys } from '../../../src/server/platform/signing/signing-keys.js';
import { file, folder, KEY_FILE, KEY_ID, newKey, NOT_BEFORE, RETIRED_FILE } from './key-files.js';

const key = newKey();
const pem = readFileSync(key.path, 'utf8');
const old = { ...newKey().jwk, kid: 'old', not_after: '2026-10-01T00:00:00Z' };
const load = (env = {}) => loadSigningKeys({ [KEY_FILE]: key.path, ...env });

describe('the signer', () => {
  it('makes a JWS that two other libraries verify against the key document', async () => {
    const { signer, document } = load({ [KEY_ID]: 'ap-2026-10' });
    const jws = signer.sign('example+jwt', { project: 'example.com/é😀' });

    const { payload, protectedHeader } = await jwtVerify(jws, createLocalJWKSet(document));
    expect(payload).toEqual({ project: 'example.com/é😀' });
    expect(protectedHeader).toEqual({ alg: 'EdDSA', kid: 'ap-2026-10', typ: 'example+jwt' });

    const [header, claims, signature] = jws.split('.');
    const bytes = (text, encoding) => Uint8Array.from(Buffer.from(text, encoding));
    const signed = bytes(`${header}.${claims}`, 'utf8');
    expect(nacl.sign.detached.verify(signed, bytes(signature, 'base64url'), bytes(key.jwk.x, 'base64url'))).toBe(true);
  });

  it('keeps the types of what it signs apart', async () => {
    const { signer, document } = load();
    signer.sign('first', {});
    await expect(jwtVerify(signer.sign('second', {}), createLocalJWKSet(document), { typ: 'first' })).rejects.toThrow();
  });

  it('goes by its thumbprint when it has no id', async () => {
    expect(load({ [KEY_ID]: '' }).document.keys[0].kid).toBe(await calculateJwkThumbprint(key.jwk));
  });

  it.each([
    ['2026-10-01T02:00:00+02:00', '2026-09-30T23:59:59.999Z', false],
    ['2026-10-01T02:00:00+02:00', '2026-10-01T00:00:00.000Z', true],
    ['2026-10-01T00:00:00.500Z', '2026-10-01T00:00:00.900Z', false],
    ['2026-10-01T00:00:00.500Z', '2026-10-01T00:00:01.000Z', true],
  ])('from %s, at %s is usable: %s', (notBefore, at, usable) => {
    expect(load({ [NOT_BEFORE]: notBefore }).signer.usableAt(new Date(at))).toBe(usable);
  });

  it('is missing without a key', () => {
    expect(loadSigningKeys({ [KEY_FILE]: '' })).toEqual({ signer: null, document: { keys: [] } });
  });
});

describe('the key document', () => {
  it('lists the current key, then the retired ones, with their windows', () => {
    const { document } = load({ [NOT_BEFORE]: old.not_after, [RETIRED_FILE]: file({ keys: [old] }) });
    expect(document).toEqual({ keys: [{ ...key.jwk, not_before: old.not_after }, old] });
  });

  it('is the same for files saved with a byte order mark and CRLF', () => {
    const saved = (text) => file(`\uFEFF${text.replaceAll('\n', '\r\n')}`);
    const { document } = load({ [KEY_FILE]: saved(pem), [RETIRED_FILE]: saved(JSON.stringify([old], null, 2)) });
    expect(document).toEqual({ keys: [key.jwk, old] });
  });
});

describe('an invalid setting is one line that names the variable', () => {
  const pair = generateKeyPairSync('ed25519');
  const pkcs8 = { type: 'pkcs8', format: 'pem' };
  const retired = (change) => file({ keys: [{ ...old, ...change }] });

  it.each([
    [KEY_FILE, 'does not exist', `${folder}/missing`],
    [KEY_FILE, 'must be a file', folder],
    [KEY_FILE, 'at most 1 MiB', file(' '.repeat(2 ** 20) + pem)],
    [KEY_FILE, 'is not a private key', file('')],
    [KEY_FILE, 'is not a private key', file(pem.slice(0, 60))],
    [KEY_FILE, "holds a key's text", pem],
    [KEY_FILE, 'more than one', file(pem + pair.privateKey.export(pkcs8))],
    [KEY_FILE, 'holds a public key', file(pair.publicKey.export({ type: 'spki', format: 'pem' }))],
    [KEY_FILE, 'passphrase', file(pair.privateKey.export({ ...pkcs8, cipher: 'aes-256-cbc', passphrase: 'secret' }))],
    [KEY_FILE, 'type ED448', file(generateKeyPairSync('ed448').privateKey.export(pkcs8))],
    [KEY_ID, '1 to 128', 'two\nlines'],
    [KEY_ID, '1 to 128', 'k'.repeat(129)],
    [NOT_BEFORE, 'with a zone', '2026-10-01'],
    [NOT_BEFORE, 'with a zone', '2026-10-01T00:00:00'],
    [NOT_BEFORE, 'with a zone', '2026-02-30T00:00:00Z'],
    [RETIRED_FILE, 'does not exist', `${folder}/missing`],
    [RETIRED_FILE, 'is not JSON', file('{"keys": [')],
    [RETIRED_FILE, 'must have the form', file('null')],
    [RETIRED_FILE, 'holds a private key', key.path],
    [RETIRED_FILE, 'holds a private key', retired(pair.privateKey.export({ format: 'jwk' }))],
    [RETIRED_FILE, 'key 1: not_after must be a time', retired({ not_after: undefined })],
    [RETIRED_FILE, 'unknown field "notBefore"', retired({ notBefore: old.not_after })],
    [RETIRED_FILE, 'crv must be "Ed25519"', retired({ crv: 'X25519' })],
    [RETIRED_FILE, 'x must be the 32 bytes', retired({ x: 'AAAA' })],
    [RETIRED_FILE, 'before its not_before', retired({ not_before: '2026-10-02T00:00:00Z' })],
    [RETIRED_FILE, 'twice', file([old, { ...old, kid: 'again' }])],
    [RETIRED_FILE, 'lists as retired', retired({ x: key.jwk.x })],
  ])('%s: %s', (variable, problem, value) => {
    const attempt = () => load({ [variable]: value });
    expect(attempt).toThrow(new RegExp(`^.*${variable}.*\\.$`));
    expect(attempt).toThrow(problem);
    expect(attempt).not.toThrow(pem.split('\n')[1]);
  });

  it('for an id that a retired key has', () => {
    expect(() => load({ [KEY_ID]: 'old', [RETIRED_FILE]: file([old]) })).toThrow(
      `${KEY_ID} "old" is the id of a retired`,
    );
  });

  it('for an id without a key', () => {
    expect(() => loadSigningKeys({ [KEY_ID]: 'ap' })).toThrow(`${KEY_ID} is set, but ${KEY_FILE} is not.`);
  });
});
