import { randomBytes, randomUUID } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { ENROLLMENT_TOKEN_PREFIX } from '../../../../../core/enrollment.js';
import type { CommandContext } from '../../../../access/context.js';
import { digestOfToken } from '../../../../access/key-token.js';
import { Organisations } from '../../../../access/organisations.js';
import { keysStream, type KeyEvent } from '../../../../domain/keys/events.js';
import { hasEnded, keys, withinLifeOf } from '../../../../domain/keys/state.js';
import { knownTeam } from '../../../../domain/organisation/state.js';
import { DAY_MS } from '../../../../platform/clock.js';
import { assertRoom, conflict, found, invalid } from '../../../../platform/errors.js';
import { CommandRunner } from '../../../../platform/event-store/command-runner.js';
import { assertMayAdmitMachines, statusOf } from '../decide.js';
import type { IssuedEnrollmentToken, NewEnrollmentToken } from '../dto.js';
import { ENROLLMENT_LIMITS } from '../limits.js';

export class CreateEnrollmentToken extends Command<IssuedEnrollmentToken> {
  constructor(
    readonly context: CommandContext,
    readonly input: NewEnrollmentToken,
  ) {
    super();
  }
}

@CommandHandler(CreateEnrollmentToken)
export class CreateEnrollmentTokenHandler implements ICommandHandler<CreateEnrollmentToken> {
  constructor(
    private readonly runner: CommandRunner,
    private readonly organisations: Organisations,
  ) {}

  async execute({ context, input }: CreateEnrollmentToken): Promise<IssuedEnrollmentToken> {
    const { orgId } = context.actor;
    const { name, max_uses = null, team_id = null } = input;
    const { state: organisation } = await this.organisations.current(orgId);
    assertMayAdmitMachines(organisation, context.actor);
    if (team_id !== null) knownTeam(organisation, team_id);
    const id = randomUUID();
    const token = `${ENROLLMENT_TOKEN_PREFIX}${randomBytes(32).toString('hex')}`;
    const { state, replayed } = await this.runner.run(keys, keysStream(orgId), context, (state, { at }): KeyEvent[] => {
      const now = Date.parse(at);
      const wanted = input.expires_at ?? new Date(now + ENROLLMENT_LIMITS.tokenDays * DAY_MS).toISOString();
      const expires_at = withinLifeOf(state.byId.get(context.actor.credential.id), wanted);
      const enrollment_token = { id, name, team_id, max_uses, expires_at, created_at: at, revoked_at: null };
      if (hasEnded(enrollment_token, now)) throw invalid('invalid_request', '"expires_at" must be in the future.');
      const live = [...state.enrollmentTokens.values()].filter((other) => statusOf(other, now) === 'active');
      assertRoom({ size: live.length }, ENROLLMENT_LIMITS.liveTokens, 'active enrolment tokens');
      return [{ type: 'org.enrollment_token.created', data: { enrollment_token, token_digest: digestOfToken(token) } }];
    });
    if (replayed) {
      throw conflict('token_already_issued', 'This token was issued before, and is shown only once. Make another.');
    }
    return { ...found(state.enrollmentTokens, 'enrolment token', id), status: 'active', token };
  }
}

export class RevokeEnrollmentToken extends Command<void> {
  constructor(
    readonly context: CommandContext,
    readonly id: string,
  ) {
    super();
  }
}

@CommandHandler(RevokeEnrollmentToken)
export class RevokeEnrollmentTokenHandler implements ICommandHandler<RevokeEnrollmentToken> {
  constructor(private readonly runner: CommandRunner) {}

  async execute({ context, id }: RevokeEnrollmentToken): Promise<void> {
    await this.runner.run(keys, keysStream(context.actor.orgId), context, (state): KeyEvent[] =>
      found(state.enrollmentTokens, 'enrolment token', id).revoked_at === null
        ? [{ type: 'org.enrollment_token.revoked', data: { enrollment_token_id: id } }]
        : [],
    );
  }
}
