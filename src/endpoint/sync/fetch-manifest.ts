import { randomUUID } from 'node:crypto';
import { isObject } from '../../core/is-object.js';
import { KEY_DOCUMENT_PATH, type ManifestAnswer, type ManifestClaims } from '../../core/manifest/manifest.js';
import { POLICY_FORMAT } from '../../core/manifest/policy-document.js';
import { applyEdits } from '../../core/manifest/policy-edits.js';
import { ManifestRefused, messageOf, ServerRefusal } from '../errors.js';
import { LIMITS } from '../limits.js';
import { noteContact } from '../state/contact.js';
import type { Endpoint } from '../state/enrollment.js';
import { ManifestStore } from '../state/manifests.js';
import { mergeKeys, readKeyDocument } from '../trust/keys.js';
import type { ManifestSlot } from '../trust/verify.js';
import { Client, type Call } from './client.js';

export interface FetchOptions extends Pick<Call, 'timeoutMs' | 'signal'> {
  /** Has the server hold its answer until it would differ from `from`. */
  readonly wait?: { readonly seconds: number; readonly from: ManifestClaims };
}

interface Terms extends Pick<FetchOptions, 'wait'> {
  readonly takesEdits?: boolean;
  readonly nonce?: string;
}

/** Fetches, verifies and stores one manifest, and notes the outcome for `status`. */
export async function fetchManifest(
  endpoint: Endpoint,
  slot: ManifestSlot,
  options: FetchOptions = {},
): Promise<ManifestClaims> {
  const deadline = performance.now() + (options.timeoutMs ?? LIMITS.requestMs) + (options.wait?.seconds ?? 0) * 1000;
  const remaining = (): Call => ({ signal: options.signal, timeoutMs: deadline - performance.now() });
  const attempt = async (terms: Terms): Promise<ManifestClaims> => {
    const before = new ManifestStore(endpoint);
    const answer = await request(endpoint, before, slot, terms, remaining);
    const store = (): ManifestClaims =>
      (terms.nonce === undefined ? undefined : before.rewind(slot, answer, terms.nonce)) ??
      new ManifestStore(endpoint).accept(slot, answer);
    try {
      return store();
    } catch (error) {
      if (!isRefusal(error, 'unknown_key')) throw error;
      await refreshKeys(endpoint, remaining());
      return store();
    }
  };
  try {
    const first = await attempt({ wait: options.wait, takesEdits: true }).catch((error: unknown) => {
      if (!isRefusal(error, 'rollback') && !isRefusal(error, 'digest')) throw error;
    });
    // Another process may have stored a newer manifest while this one was on its way, a clock may have been set back,
    // or edits did not fit.
    const isSettled = first && (first.revoked || !new ManifestStore(endpoint).isAheadOf(first.iat * 1000));
    const claims = isSettled ? first : await attempt({ nonce: randomUUID() });
    noteContact(endpoint, { error: null, refusal: null });
    return claims;
  } catch (error) {
    if (error instanceof ServerRefusal && error.status === 401 && error.code === 'unauthenticated') {
      new ManifestStore(endpoint).noteUnknownKey();
    }
    const refusal = error instanceof ManifestRefused ? error.refusal : null;
    if (!options.signal?.aborted) noteContact(endpoint, { error: messageOf(error), refusal });
    throw error;
  }
}

export async function refreshKeys(endpoint: Endpoint, call?: Call): Promise<void> {
  const published = readKeyDocument(await Client.of(endpoint).publicJson(KEY_DOCUMENT_PATH, call));
  endpoint.trust(mergeKeys(endpoint.keys, published));
}

export function describeManifest(claims: ManifestClaims): string {
  const { engine, project, revision, revoked, revoked_cause, revoked_reason, exp } = claims;
  const cause = revoked_reason ? `${revoked_cause}: ${JSON.stringify(revoked_reason)}` : revoked_cause;
  const state = revoked ? `revoked (${cause})` : `valid until ${new Date(exp * 1000).toISOString()}`;
  return `${engine} in ${project ?? 'no project'}: revision ${revision}, ${state}`;
}

async function request(
  endpoint: Endpoint,
  store: ManifestStore,
  slot: ManifestSlot,
  { wait, takesEdits, nonce }: Terms,
  remaining: () => Call,
): Promise<ManifestAnswer> {
  const have = (wait?.from ?? store.held(slot)?.claims)?.policy_sha256;
  const revoked = wait ? wait.from.revoked : store.revocation !== null;
  // The replica that holds a poll knows its policy. Otherwise the last one received is likeliest to be known, and near.
  const base = takesEdits ? store.base(wait && have) : null;
  const query = new URLSearchParams({
    engine: slot.engine,
    ...(slot.project !== null && { project: slot.project }),
    ...(have && { have }),
    ...(wait && { wait: String(wait.seconds) }),
    ...(revoked && { revoked: 'true' }),
  });
  const get = (more: string): Promise<unknown> =>
    Client.of(endpoint).json(`/agent-policy/manifest?${query.toString()}${more}`, { ...remaining(), compressed: true });
  const newer = `&format=${POLICY_FORMAT}${base ? `&base=${base.sha256}` : ''}${nonce ? `&nonce=${nonce}` : ''}`;
  const answer = await get(newer).catch((error: unknown) => {
    // A server that has only format 1 refuses these parameters.
    if (error instanceof ServerRefusal && error.status === 400) return get('');
    throw error;
  });
  if (!isObject(answer) || typeof answer.manifest !== 'string') {
    throw new ManifestRefused('malformed', 'the answer holds no signed manifest');
  }
  if (typeof answer.policy === 'string') return { manifest: answer.manifest, policy: answer.policy };
  const policy = base ? applyEdits(base.text, answer.policy_edits, LIMITS.answerBytes) : undefined;
  return { manifest: answer.manifest, policy };
}

function isRefusal(error: unknown, refusal: ManifestRefused['refusal']): boolean {
  return error instanceof ManifestRefused && error.refusal === refusal;
}
