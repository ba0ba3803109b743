import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Organisations } from './organisations.js';
import type { OrganisationState } from '../domain/organisation/state.js';
import { ApiError } from '../platform/errors.js';
import type { Folded } from '../platform/event-store/stream-cache.js';
import { isLive, permissionsOf, type Actor, type Identity } from './actor.js';
import { organisationOfToken } from './key-token.js';

/** Recognises one kind of credential. It answers undefined for a request that carries none of its kind. */
export type CredentialSource = (request: FastifyRequest) => Promise<Identity | undefined>;

export function unauthenticated(message: string): ApiError {
  return new ApiError(401, 'unauthenticated', message);
}

export function bearerToken(request: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

/** Says who is calling and what they may do, as the log has it now. Nothing is remembered between requests. */
@Injectable()
export class Authenticator {
  private readonly sources: CredentialSource[] = [];

  constructor(private readonly organisations: Organisations) {}

  register(source: CredentialSource): void {
    this.sources.push(source);
  }

  /** The actor may have `ended`; see `assertLive`. */
  async authenticate(request: FastifyRequest): Promise<Actor> {
    // A key names its organisation, so the two are confirmed side by side.
    const named = organisationOfToken(bearerToken(request) ?? '');
    const early = named === undefined ? undefined : this.organisations.currentIfHeld(named);
    early?.catch(() => undefined);
    for (const source of this.sources) {
      const identity = await source(request);
      if (identity) return early && identity.orgId === named ? actorIn(await early, identity) : this.actorOf(identity);
    }
    throw unauthenticated(
      request.headers.authorization === undefined
        ? 'Send an API key as "Authorization: Bearer TOKEN".'
        : 'The API key is not one that this server issued.',
    );
  }

  async actorOf(identity: Identity): Promise<Actor> {
    return actorIn(await this.organisations.current(identity.orgId), identity);
  }
}

function actorIn({ state, position }: Folded<OrganisationState>, identity: Identity): Actor {
  return {
    ...identity,
    ended: !isLive(state, identity),
    credentialEnded: identity.ended,
    permissions: permissionsOf(state, identity),
    revision: position,
  };
}

export function assertLive(actor: Actor): void {
  if (actor.ended)
    throw unauthenticated('The credential was revoked or has expired, or its person is no longer an active member.');
}
