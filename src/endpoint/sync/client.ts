import type { IncomingMessage, RequestOptions } from 'node:http';
import { isObject } from '../../core/is-object.js';
import { EndpointError, messageOf, ServerRefusal, Unreachable } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Endpoint } from '../state/enrollment.js';
import { VERSION } from '../version.js';

export interface Connection {
  readonly url: string;
  readonly ca: string | null;
  readonly org_id: string;
  readonly token: string;
}

export interface Call {
  readonly method?: string;
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
  /** For the whole exchange, however slowly the answer trickles in. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
  /** Lets the server compress its answer. */
  readonly compressed?: boolean;
}

/** The base URL without a final slash. Plain HTTP would let the network choose which keys the machine trusts. */
export function checkServerUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new EndpointError(`"${text}" is not an http or https URL`);
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new EndpointError(`the URL of "${url.host}" must have no credentials, query or fragment`);
  }
  if (url.protocol === 'http:' && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) {
    throw new EndpointError(`"${text}" must use HTTPS, because its host is not loopback`);
  }
  return url.href.replace(/\/+$/, '');
}

/** Talks to the enrolled server alone: it follows no redirect and takes no proxy from the environment. */
export class Client {
  private readonly url: string;

  constructor(private readonly connection: Connection) {
    this.url = checkServerUrl(connection.url);
  }

  static of(endpoint: Endpoint): Client {
    return new Client({ ...endpoint.enrollment, token: endpoint.token() });
  }

  /** `path` is below the organisation, like `/agent-policy/decisions`. */
  async json<T>(path: string, call?: Call): Promise<T> {
    return this.parse(await this.bytes(path, call)) as T;
  }

  bytes(path: string, call: Call = {}): Promise<Buffer> {
    return this.at(`/api/v1/orgs/${encodeURIComponent(this.connection.org_id)}${path}`, call);
  }

  /** `path` is from the server's root. */
  at(path: string, call: Call = {}): Promise<Buffer> {
    return this.send(path, { ...call, headers: { ...call.headers, authorization: `Bearer ${this.connection.token}` } });
  }

  /** A document that is open to all, fetched without the credential. */
  async publicJson(path: string, call: Call = {}): Promise<unknown> {
    return this.parse(await this.send(path, call));
  }

  private async send(path: string, call: Call): Promise<Buffer> {
    const timeoutMs = Math.max(1, Math.ceil(call.timeoutMs ?? LIMITS.requestMs));
    const timeout = AbortSignal.timeout(timeoutMs);
    const signal = call.signal ? AbortSignal.any([timeout, call.signal]) : timeout;
    let status: number;
    let body: Buffer;
    try {
      const response = await this.open(path, call, signal);
      status = response.statusCode ?? 0;
      body = await readAnswer(response);
    } catch (error) {
      const cause = timeout.aborted ? `no answer within ${timeoutMs} ms` : messageOf(error) || 'no connection';
      throw new Unreachable(`cannot reach ${this.url}: ${cause}`);
    }
    if (status >= 200 && status < 300) return body;
    throw refusalOf(status, body);
  }

  private async open(path: string, call: Call, signal: AbortSignal): Promise<IncomingMessage> {
    const form = call.body instanceof URLSearchParams ? call.body.toString() : undefined;
    const body = form ?? (call.body === undefined ? undefined : JSON.stringify(call.body));
    const type = form === undefined ? 'application/json' : 'application/x-www-form-urlencoded';
    const options: RequestOptions = {
      method: call.method ?? (body ? 'POST' : 'GET'),
      headers: {
        'x-keystone-agent': VERSION,
        ...(call.compressed && { 'accept-encoding': 'gzip' }),
        ...(body && { 'content-type': type }),
        ...call.headers,
      },
      agent: false,
      signal,
    };
    const request = this.url.startsWith('https:')
      ? (await import('node:https')).request(this.url + path, { ...options, ...(await this.tlsOptions()) })
      : (await import('node:http')).request(this.url + path, options);
    return new Promise((resolve, reject) => request.on('response', resolve).on('error', reject).end(body));
  }

  private async tlsOptions(): Promise<{ rejectUnauthorized: true; ca?: string[] }> {
    const { ca } = this.connection;
    const trusted = ca === null ? undefined : [...(await import('node:tls')).rootCertificates, ca];
    return { rejectUnauthorized: true, ca: trusted };
  }

  private parse(body: Buffer): unknown {
    try {
      return JSON.parse(body.toString());
    } catch {
      throw new EndpointError(`${this.url} did not answer with JSON; is it a Govern server?`);
    }
  }
}

async function readAnswer(response: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.answerBytes) throw new Error(`its answer is larger than ${LIMITS.answerBytes} bytes`);
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  if (response.headers['content-encoding'] !== 'gzip') return body;
  return (await import('node:zlib')).gunzipSync(body, { maxOutputLength: LIMITS.answerBytes });
}

function refusalOf(status: number, body: Buffer): ServerRefusal {
  let envelope: unknown;
  try {
    envelope = JSON.parse(body.toString());
  } catch {
    envelope = null;
  }
  if (!isObject(envelope) || typeof envelope.code !== 'string' || typeof envelope.error !== 'string') {
    return new ServerRefusal(status, null, `the server answered ${status}`);
  }
  const why = typeof envelope.error_description === 'string' ? envelope.error_description : envelope.error;
  return new ServerRefusal(status, envelope.code, `the server answered ${status} ${envelope.code}: ${why}`);
}
