import { Inject, Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { readSettings, WholeNumber, type Config } from '../platform/config.js';
import { ApiError } from '../platform/errors.js';
import { LIMITS } from '../platform/limits.js';
import { metrics } from '../platform/metrics.js';
import { CONFIG } from '../platform/tokens.js';
import type { Identity } from './actor.js';

const RETRY_WAITING_MS = 5_000;
const MAX_COUNT = 1_000_000_000;

class ThrottleVariables {
  @WholeNumber(1, MAX_COUNT) MAX_REQUESTS_PER_MINUTE = 120_000;
  @WholeNumber(1, MAX_COUNT) MAX_FAILED_SIGN_INS_PER_MINUTE = 600;
  @WholeNumber(1, MAX_COUNT) MAX_WAITING_POLLS = 50_000;
  @WholeNumber(1, MAX_COUNT) MAX_WAITING_POLLS_PER_KEY = 2_500;
  @WholeNumber(1, MAX_COUNT) MAX_WAITING_POLLS_PER_PERSON?: number;
}

/** Keeps one caller from using up a replica. Each replica counts for itself. */
@Injectable()
export class Throttle {
  private readonly requests: RateLimiterMemory;
  private readonly failures: RateLimiterMemory;
  private readonly maxWaiting: Readonly<Record<'all' | 'organisation' | 'person' | 'key', number>>;
  private readonly waiting = new Map<string, number>();

  constructor(@Inject(CONFIG) config: Config) {
    const settings = readSettings(config.env, ThrottleVariables);
    this.requests = new RateLimiterMemory({ points: settings.MAX_REQUESTS_PER_MINUTE, duration: 60 });
    this.failures = new RateLimiterMemory({ points: settings.MAX_FAILED_SIGN_INS_PER_MINUTE, duration: 60 });
    const all = settings.MAX_WAITING_POLLS;
    this.maxWaiting = {
      all,
      organisation: all - Math.floor(all / 10),
      person: settings.MAX_WAITING_POLLS_PER_PERSON ?? Math.min(LIMITS.keysPerHolder, Math.ceil(all / 2)),
      key: settings.MAX_WAITING_POLLS_PER_KEY,
    };
  }

  async countRequest(credentialId: string, reply: FastifyReply): Promise<void> {
    await this.requests.consume(credentialId).catch(({ msBeforeNext }: RateLimiterRes) => {
      throw rateLimited(reply, msBeforeNext, `One credential may send ${this.requests.points} requests a minute.`);
    });
  }

  /** Call after the failure. A good credential is never held to its address, which a whole office may share. */
  async countFailedSignIn(reply: FastifyReply): Promise<void> {
    await this.failures.consume(reply.request.ip).catch(({ msBeforeNext }: RateLimiterRes) => {
      throw rateLimited(reply, msBeforeNext, `One address may fail to sign in ${this.failures.points} times a minute.`);
    });
  }

  /** Counts a failed sign-in when the attempt is refused with a 401. */
  countingFailure<T>(reply: FastifyReply, attempt: Promise<T>): Promise<T> {
    return attempt.catch(async (error: unknown) => {
      if (error instanceof ApiError && error.status === 401) await this.countFailedSignIn(reply);
      throw error;
    });
  }

  /** Counts a long poll until it is answered or dropped. A person can make keys, and an admin can make people. */
  countWaiting({ orgId, userId, credential }: Identity, reply: FastifyReply): void {
    const { all, organisation, person, key } = this.maxWaiting;
    const shares = [
      { holder: '', limit: all, whose: '' },
      { holder: `key ${credential.id}`, limit: key, whose: ' for one credential' },
      { holder: `person ${orgId} ${userId}`, limit: person, whose: ' for one person' },
      { holder: `organisation ${orgId}`, limit: organisation, whose: ' for one organisation' },
    ];
    const full = shares.find(({ holder, limit }) => (this.waiting.get(holder) ?? 0) >= limit);
    if (full) {
      throw rateLimited(
        reply,
        RETRY_WAITING_MS,
        `${full.limit} requests may wait at once${full.whose}. Ask without "wait".`,
      );
    }
    if (reply.raw.destroyed) return;
    const holders = shares.map(({ holder }) => holder);
    this.addWaiting(holders, 1);
    reply.raw.once('close', () => this.addWaiting(holders, -1));
  }

  private addWaiting(holders: readonly string[], change: number): void {
    for (const holder of holders) {
      const held = (this.waiting.get(holder) ?? 0) + change;
      if (held === 0) this.waiting.delete(holder);
      else this.waiting.set(holder, held);
    }
    metrics.waitingPolls.inc(change);
  }
}

export function rateLimited(reply: FastifyReply, retryAfterMs: number, message: string): ApiError {
  void reply.header('Retry-After', Math.ceil(retryAfterMs / 1000));
  return new ApiError(429, 'rate_limited', message);
}
