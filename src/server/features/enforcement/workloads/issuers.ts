import { Inject, Injectable } from '@nestjs/common';
import { createLocalJWKSet, errors, jwtVerify, type JSONWebKeySet, type JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import { isObject } from '../../../../core/is-object.js';
import { unauthenticated } from '../../../access/authenticator.js';
import type { WorkloadIdentity } from '../../../domain/keys/enrollment.js';
import type { Config } from '../../../platform/config.js';
import { ApiError, invalid } from '../../../platform/errors.js';
import { CONFIG } from '../../../platform/tokens.js';
import { isIssuer, ISSUER } from '../../directory/sign-in/settings.js';
import { AllowedOrigins } from '../destinations/origins.js';
import { WORKLOAD_LIMITS } from './limits.js';

const { answerMs, answerBytes, issuersRemembered, keysKeptMs, refetchMs, clockToleranceSeconds } = WORKLOAD_LIMITS;

interface Lookup {
  readonly keys: Promise<JWTVerifyGetKey>;
  readonly at: number;
}

/** Verifies tokens by their issuers' published keys, which it fetches only from where the operator allows. */
@Injectable()
export class Issuers {
  private readonly origins: AllowedOrigins;
  private readonly lookups = new LRUCache<string, Lookup>({ max: issuersRemembered });

  constructor(@Inject(CONFIG) { env }: Config) {
    this.origins = new AllowedOrigins(env);
  }

  assertAllowed(issuer: string): void {
    if (!isIssuer(issuer)) throw invalid('invalid_request', `"issuer" ${ISSUER}.`);
    const refusal = this.origins.refusal(issuer);
    if (refusal) throw invalid('origin_not_allowed', refusal);
  }

  /** A key set admits no unsigned token and no shared secret. */
  async verify(token: string, { issuer, audience }: WorkloadIdentity): Promise<void> {
    // The issuer may have a new key, or be back.
    const keyOf: JWTVerifyGetKey = (...parts) =>
      this.keysOf(issuer, keysKeptMs)
        .then((keys) => keys(...parts))
        .catch(async () => (await this.keysOf(issuer, refetchMs))(...parts));
    const checks = { issuer, audience, requiredClaims: ['exp'], clockTolerance: clockToleranceSeconds };
    await jwtVerify(token, keyOf, checks).catch((error: Error) => {
      if (error instanceof ApiError) throw error;
      const why = error instanceof errors.JWTExpired ? 'it has expired' : error.message;
      throw unauthenticated(`The OIDC token was refused: ${why}.`);
    });
  }

  private keysOf(issuer: string, maxAgeMs: number): Promise<JWTVerifyGetKey> {
    const known = this.lookups.get(issuer);
    if (known && Date.now() - known.at < maxAgeMs) return known.keys;
    const keys = this.discover(issuer).catch((error: Error) => {
      const why = error instanceof SyntaxError ? 'Its answer is not JSON.' : error.message;
      throw new ApiError(503, 'issuer_unavailable', `The keys of ${issuer} could not be fetched. ${why}`);
    });
    this.lookups.set(issuer, { keys, at: Date.now() });
    return keys;
  }

  private async discover(issuer: string): Promise<JWTVerifyGetKey> {
    const about = await this.read(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
    if (!isObject(about) || about.issuer !== issuer) throw new Error('It calls itself by another name.');
    const address = typeof about.jwks_uri === 'string' ? URL.parse(about.jwks_uri) : null;
    if (!address || !isIssuer(address.origin)) throw new Error('It names no https address for its keys.');
    return createLocalJWKSet((await this.read(address.href)) as JSONWebKeySet);
  }

  /** A redirect is a failure: it could lead past the operator's list. */
  private async read(url: string): Promise<unknown> {
    const refusal = this.origins.refusal(url);
    if (refusal) throw new Error(refusal);
    const answer = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(answerMs) }).catch(() => {
      throw new Error('It could not be reached.');
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (answer.body ?? []) as AsyncIterable<Uint8Array>) {
      if ((size += chunk.length) > answerBytes) throw new Error(`Its answer is larger than ${answerBytes} bytes.`);
      chunks.push(chunk);
    }
    if (!answer.ok) throw new Error(`It answered ${answer.status}.`);
    return JSON.parse(Buffer.concat(chunks).toString());
  }
}
