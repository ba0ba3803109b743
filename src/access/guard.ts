import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import { notFound } from '../platform/errors.js';
import { ACCESS, type Access } from '../platform/route.js';
import { assertPermitted, type Actor } from './actor.js';
import { assertLive, Authenticator } from './authenticator.js';

declare module 'fastify' {
  interface FastifyRequest {
    actor?: Actor;
  }
}

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly authenticator: Authenticator,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const access = this.reflector.get<Access | undefined>(ACCESS, context.getHandler());
    if (access === undefined || access === 'public') return access === 'public';

    const request = context.switchToHttp().getRequest<FastifyRequest<{ Params: { org?: string } }>>();
    const actor = await this.authenticator.authenticate(request);
    if (access !== 'former-member') assertLive(actor);
    const { org } = request.params;
    if (org !== undefined && org.toLowerCase() !== actor.orgId) throw notFound('organisation', org);
    if (access !== 'member' && access !== 'former-member') assertPermitted(actor.permissions, access);
    request.actor = actor;
    return true;
  }
}
