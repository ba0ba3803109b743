import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Ledger } from './ledger.js';

/** Shorter than a stall, so that a retry can overtake the attempt that was given up. Each retry waits that much longer. */
const PATIENCE_MS = 4_000;
const RETRY_MS = 150;

export interface Answer<Body> {
  readonly status: number;
  readonly body: Body & { readonly code?: string };
  readonly revision: number;
}

export interface Request {
  readonly method?: string;
  readonly path: string;
  readonly body?: object;
  readonly token?: string;
  /** The replica to try first. */
  readonly replica?: number;
}

/** Calls the organisation's routes as a careful client does. */
export class Client {
  private turn = 0;

  constructor(
    readonly urls: readonly string[],
    readonly orgId: string,
    readonly token: string,
    private readonly ledger: Ledger,
    private readonly abandoned: AbortSignal,
  ) {}

  /** Undefined when the outcome is unknown: no answer, or a 503. */
  async attempt<Body>(request: Request, key?: string, patienceMs = PATIENCE_MS): Promise<Answer<Body> | undefined> {
    this.abandoned.throwIfAborted();
    const { method = 'GET', path, token = this.token, replica = this.turn++ } = request;
    const answer = await fetch(new URL(`/api/v1/orgs/${this.orgId}${path}`, this.urls[replica % this.urls.length]), {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        ...(key && { 'idempotency-key': key }),
      },
      body: JSON.stringify(request.body),
      signal: AbortSignal.timeout(patienceMs),
    })
      .then(async (response) => ({
        status: response.status,
        revision: Number(response.headers.get('x-revision')),
        body: JSON.parse((await response.text()) || '{}') as Answer<Body>['body'],
      }))
      .catch(() => undefined);
    if (answer && answer.status < 500) return answer;
    if (answer && (answer.status !== 503 || answer.body.code === 'projection_halted')) {
      this.ledger.fail(`${method} ${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
    }
    this.ledger.count(answer ? 'requests refused with 503' : 'requests without an answer');
    await sleep(RETRY_MS);
    return undefined;
  }

  /** Repeats the request on each replica in turn, with one Idempotency-Key, until its outcome is known. */
  async send<Body>(request: Request): Promise<Answer<Body>> {
    const key = randomUUID();
    const { replica = this.turn++ } = request;
    for (let retries = 0; ; retries++) {
      const answer = await this.attempt<Body>(
        { ...request, replica: replica + retries },
        key,
        PATIENCE_MS * (retries + 1),
      );
      if (answer) return answer;
    }
  }

  /** The same, for a request that has to succeed. */
  async succeed<Body = { id: string }>(method: string, path: string, body?: object): Promise<Answer<Body>> {
    const answer = await this.send<Body>({ method, path, body });
    if (answer.status < 300) return answer;
    throw new Error(`${method} ${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
  }
}
