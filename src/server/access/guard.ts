import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { forbidden, notFound } from '../platform/errors.js';
import type { Access } from './route.js';
import { assertPermitted, isLeaversKey, type Actor } from './actor.js';
import { assertLive, Authenticator } from './authenticator.js';
import { Throttle } from './throttle.js';

declare module 'fastify' {
  interface FastifyRequest {
    actor?: Actor;
  }
}

export function asksToWait({ query }: FastifyRequest): boolean {
  return Number((query as { wait?: string }).wait) > 0;
}

function isExcused({ routeOptions }: FastifyRequest, actor: Actor): boolean {
  return !!routeOptions.config.leavers && isLeaversKey(actor);
}

function authorise(request: FastifyRequest, actor: Actor, access: Access): void {
  const { org } = request.params as { org?: string };
  if (org !== undefined && org.toLowerCase() !== actor.orgId) throw notFound('organisation', org);
  if ((actor.scope === 'scim') !== (access === 'org:provision')) {
    throw forbidden('SCIM takes a key with the scope "scim", and no other route takes that key.');
  }
  if (access === 'public' || access === 'member' || access === 'former-member' || isExcused(request, actor)) return;
  assertPermitted(actor.permissions, access);
}

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly throttle: Throttle,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    const { access } = reply.routeOptions.config;
    if (access === undefined || access === 'public') return access === 'public';
    // A route that takes large bodies admits its caller before it reads one.
    if (reply.request.actor === undefined) await this.admit(reply, access);
    return true;
  }

  async admit(reply: FastifyReply, access: Exclude<Access, 'public'>): Promise<Actor> {
    const { request } = reply;
    const actor = await this.throttle.countingFailure(reply, this.identify(request, access));
    await this.throttle.countRequest(actor.credential.id, reply);
    authorise(request, actor, access);
    if (asksToWait(request)) this.throttle.countWaiting(actor, reply);
    return (request.actor = actor);
  }

  /** The same checks for a request that has been held, as the log has them now. It counts against no limit. */
  async readmit(request: FastifyRequest): Promise<Actor> {
    const { access = [] } = request.routeOptions.config;
    const actor = await this.identify(request, access);
    authorise(request, actor, access);
    return (request.actor = actor);
  }

  private async identify(request: FastifyRequest, access: Access): Promise<Actor> {
    const actor = await this.authenticator.authenticate(request);
    if (access !== 'former-member' && !isExcused(request, actor)) assertLive(actor);
    return actor;
  }
}
