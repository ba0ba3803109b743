import { setTimeout as sleep } from 'node:timers/promises';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { DEFAULT_ENGINE } from '../../../../../core/engines/ids.js';
import { ENGINES } from '../../../../../core/engines/registry.js';
import { allowedHooks } from '../../../../../core/manifest/compose.js';
import { enforcementOf } from '../../../../../core/manifest/sandbox.js';
import { normaliseProject, projectWarnings } from '../../../../../core/policy-engine/index.js';
import type { Actor } from '../../../../access/actor.js';
import { Organisations } from '../../../../access/organisations.js';
import { withWarnings } from '../../../../access/warnings.js';
import { revocationCauseOf, settingsOf, type OrganisationState } from '../../../../domain/organisation/state.js';
import { found } from '../../../../platform/errors.js';
import type { Folded } from '../../../../platform/event-store/stream-cache.js';
import type { EvaluatedAction } from '../../../policy/rules/dto.js';
import { evaluated } from '../../../policy/rules/evaluated.js';
import type { Evaluation, EvaluationRequest, Preview, PreviewQuery } from '../dto.js';
import { DENY_EVERYTHING, Policies, REVOCATION_REASONS, type Audience } from '../policies.js';
import { reviewed } from './reviewed.js';

const BUSY_MS = 10;

/** `user_id` is the caller by default. Someone else must be a member at that revision, whose time decides what has expired. */
function audienceOf(
  { state, last }: Folded<OrganisationState>,
  actor: Actor,
  { user_id, project, engine = DEFAULT_ENGINE, revision, at }: PreviewQuery,
): Audience {
  if (user_id !== undefined && user_id !== actor.userId) found(state.members, 'member', user_id);
  // A revision has not been made in the future, whatever date it bears.
  const madeAt = revision === undefined || !last ? undefined : Math.min(Date.parse(last.metadata.at), Date.now());
  return {
    userId: user_id ?? actor.userId,
    project: project ? normaliseProject(project) : null,
    engine,
    at: at === undefined ? madeAt : Date.parse(at),
  };
}

function refusal(code: string, reason: string): EvaluatedAction {
  return evaluated({
    effect: 'deny',
    approval: null,
    rule: null,
    reason,
    code,
    approverRules: [],
    explicit: false,
    operations: [],
  });
}

export class Evaluate extends Query<Evaluation> {
  constructor(
    readonly actor: Actor,
    readonly request: EvaluationRequest,
  ) {
    super();
  }
}

@QueryHandler(Evaluate)
export class EvaluateHandler implements IQueryHandler<Evaluate> {
  constructor(
    private readonly organisations: Organisations,
    private readonly policies: Policies,
  ) {}

  async execute({ actor, request }: Evaluate): Promise<Evaluation> {
    const { actions, context = {}, engine } = request;
    const organisation = await this.organisations.asOf(actor.orgId, request);
    const { state, position: revision } = organisation;
    const audience = audienceOf(organisation, actor, request);
    const revocation = revocationCauseOf(state, audience.userId);
    if (revocation)
      return { revision, decisions: actions.map(() => refusal(revocation, REVOCATION_REASONS[revocation])) };
    const { judge, document } = this.policies.of(state, audience);
    if (engine !== undefined && !document.engine_enabled) {
      return {
        revision,
        decisions: actions.map(() =>
          refusal('engine_disabled', `The organisation has switched ${ENGINES[engine].name} off.`),
        ),
      };
    }

    const decisions: EvaluatedAction[] = [];
    let since = performance.now();
    for (const action of actions) {
      decisions.push(evaluated(judge.decide(action, context)));
      const busy = performance.now() - since;
      // Another request takes many turns of the event loop, so one turn between actions would not let it through.
      if (busy > BUSY_MS) since = await sleep(busy).then(() => performance.now());
    }
    return withWarnings({ revision, decisions }, projectWarnings(audience.project));
  }
}

export class GetPreview extends Query<Preview> {
  constructor(
    readonly actor: Actor,
    readonly query: PreviewQuery,
  ) {
    super();
  }
}

@QueryHandler(GetPreview)
export class GetPreviewHandler implements IQueryHandler<GetPreview> {
  constructor(
    private readonly organisations: Organisations,
    private readonly policies: Policies,
  ) {}

  async execute({ actor, query }: GetPreview): Promise<Preview> {
    const organisation = await this.organisations.asOf(actor.orgId, query);
    const { state, position } = organisation;
    const audience = audienceOf(organisation, actor, query);
    const revoked = revocationCauseOf(state, audience.userId) !== undefined;
    const { document, policy, ignored, sha256 } = revoked ? DENY_EVERYTHING : this.policies.of(state, audience);
    const { observing, observes, ...stated } = document;
    const { userId, project, engine } = audience;
    return {
      revision: position,
      user_id: userId,
      project,
      engine,
      revoked,
      policy_sha256: sha256,
      ...stated,
      mode: observing ? 'observe' : 'enforce',
      sandbox: document.sandbox ?? 'off',
      enforcement: enforcementOf(policy, engine, document.sandbox === 'on'),
      hooks: allowedHooks(document.hooks, policy),
      ...reviewed(policy, ignored, settingsOf(state), project),
    };
  }
}
