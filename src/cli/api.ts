import { LIMITS } from '../server/platform/limits.js';
import type { Page } from '../server/platform/paging.js';

const TIMEOUT_MS = 300_000;

/** The server refused a request. The message is the server's own. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly envelope: { readonly error: string; readonly code: string; readonly details?: unknown },
  ) {
    super(envelope.error);
  }
}

function required(name: string, hint: string): string {
  const value = process.env[name]?.trim();
  if (!value) throw new Error(`${name} must be set to ${hint}.`);
  return value;
}

/** Sends a request as `KEYSTONE_TOKEN`. The path is relative to the organisation unless it starts with `/api/` or `/.`. */
export async function send(
  method: string,
  path: string,
  body?: unknown,
  signal: AbortSignal | null = AbortSignal.timeout(TIMEOUT_MS),
): Promise<Response> {
  const server = required('KEYSTONE_URL', 'the server’s address').replace(/\/+$/, '');
  const token = required('KEYSTONE_TOKEN', 'an API key');
  if (!/^[!-~]+$/.test(token)) throw new Error('KEYSTONE_TOKEN holds characters that no API key has.');
  const base = /^\/(api\/|\.)/.test(path)
    ? ''
    : `/api/v1/orgs/${encodeURIComponent(required('ORG_ID', 'the organisation’s id'))}`;
  const response = await fetch(server + base + path, {
    method,
    headers: { authorization: `Bearer ${token}`, ...(body !== undefined && { 'content-type': 'application/json' }) },
    body: body === undefined ? undefined : JSON.stringify(body),
    redirect: 'error',
    signal,
  }).catch((error: Error) => {
    const cause = error.cause instanceof Error ? error.cause : error;
    throw new Error(`The server at KEYSTONE_URL did not answer: ${cause.message}`, { cause: error });
  });
  if (response.ok) return response;
  const envelope = (await response.json().catch(() => ({}))) as Partial<Refusal['envelope']> | null;
  throw new Refusal(response.status, {
    error: `The server answered ${response.status}.`,
    code: 'unknown',
    ...envelope,
  });
}

export async function call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
  return (await (await send(method, path, body)).json()) as Answer;
}

/** Reads each page of a list when it is wanted. */
export async function* pagesOf<Item>(
  path: string,
  filter: Readonly<Record<string, string>>,
): AsyncGenerator<readonly Item[]> {
  const query = new URLSearchParams({ ...filter, limit: String(LIMITS.pageSize) });
  for (;;) {
    const { items, next_cursor } = await call<Page<Item>>('GET', `${path}?${query.toString()}`);
    yield items;
    if (next_cursor === null) return;
    query.set('cursor', next_cursor);
  }
}

export async function listAll<Item>(path: string, filter: Readonly<Record<string, string>> = {}): Promise<Item[]> {
  const all: Item[] = [];
  for await (const items of pagesOf<Item>(path, filter)) all.push(...items);
  return all;
}
