import { hash } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { EngineId } from '../../../../core/engines/ids.js';
import { POLICY_FORMAT, type PolicyDocument } from '../../../../core/manifest/policy-document.js';
import { writePolicy } from '../../../../core/manifest/policy-text.js';
import { compilePolicy, endOf, KINDS, modeOf, type Effect, type Kind } from '../../../../core/policy-engine/index.js';
import { teamsOf, type OrganisationState } from '../../../domain/organisation/state.js';
import type { Config } from '../../../platform/config.js';
import { CONFIG } from '../../../platform/tokens.js';
import { Documents } from './documents.js';
import { Edition, type PersonalPolicy, type SentPolicy, type Variant } from './edition.js';
import { sharedInputsOf, type SharedInputs } from './shared-inputs.js';

export interface Audience {
  readonly userId: string | null;
  readonly project: string | null;
  readonly engine: EngineId;
  /** In milliseconds. Left out for now. */
  readonly at?: number;
}

export const REVOCATION_REASONS = {
  removed: 'The person is not a member of the organisation.',
  revoked: 'The person’s agents are revoked.',
  suspended: 'The organisation’s agents are suspended.',
};

const NOTHING_ALLOWED: PolicyDocument = {
  format: 1,
  defaults: Object.fromEntries(KINDS.map((kind) => [kind, 'deny'])) as Record<Kind, Effect>,
  configured_defaults: KINDS,
  confirm_compound_commands: true,
  rules: [],
  engine_enabled: false,
  hooks: [],
  hook_slots: [],
  native: {},
  gaps: [],
};
const NOTHING_ALLOWED_TEXT = writePolicy(NOTHING_ALLOWED);

/** What a revoked manifest carries: it denies by itself, and tells a lost laptop nothing. */
export const DENY_EVERYTHING: PersonalPolicy & SentPolicy = {
  document: NOTHING_ALLOWED,
  policy: NOTHING_ALLOWED,
  ignored: [],
  judge: compilePolicy(NOTHING_ALLOWED),
  format: NOTHING_ALLOWED.format,
  sha256: hash('sha256', NOTHING_ALLOWED_TEXT),
  content: () => ({ policy: NOTHING_ALLOWED_TEXT }),
};

/** People's policies. Each organisation has caches of its own, which go when its state does, so none evicts another's. */
@Injectable()
export class Policies {
  private readonly editions = new WeakMap<OrganisationState, Edition>();

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  /** Says nothing of revocation or suspension; see `revocationCauseOf`. */
  of(state: OrganisationState, audience: Audience): PersonalPolicy {
    const edition = this.editionOf(state);
    return edition.toJudge(variantOf(state, edition.inputs, audience));
  }

  /** What an endpoint gets that reads no newer format than this one. It may be stricter than the policy itself. */
  readableBy(state: OrganisationState, audience: Audience, format: number = POLICY_FORMAT): SentPolicy {
    const edition = this.editionOf(state);
    const variant = variantOf(state, edition.inputs, audience);
    const policy = edition.toSend(variant, POLICY_FORMAT);
    return policy.format <= format ? policy : edition.toSend(variant, format);
  }

  /** The marks of the projects where this policy does not hold. Undefined when it is particular to its own. */
  validExceptIn(state: OrganisationState, { userId, project }: Audience): string | undefined {
    const { scopes, granted, marks } = this.editionOf(state).inputs;
    const lifted = granted.get(userId ?? '')?.some((each) => each.project === project && Date.now() < endOf(each));
    return project !== null && (scopes.has(`project ${project}`) || lifted) ? undefined : marks;
  }

  private editionOf(state: OrganisationState): Edition {
    const known = this.editions.get(state);
    if (known?.policyChanges === state.policyChanges) return known;
    const inputs = sharedInputsOf(state, this.config.publicUrl);
    const edition = new Edition(state.policyChanges, inputs, known?.documents ?? new Documents());
    this.editions.set(state, edition);
    return edition;
  }
}

function variantOf(state: OrganisationState, { policy, scopes, granted }: SharedInputs, audience: Audience): Variant {
  const { userId, project, engine, at = Date.now() } = audience;
  const teams = teamsOf(state, userId);
  const lifts = (granted.get(userId ?? '') ?? [])
    .filter((exception) => at < endOf(exception))
    .map(({ rule_id, project, expires_at }) => ({ rule_id, project, expires_at }));
  const subject = {
    lifts,
    teams: teams.filter((team) => scopes.has(`team ${team}`)).sort(),
    project: scopes.has(`project ${project}`) || lifts.length > 0 ? project : null,
  };
  return { subject, mode: modeOf(policy.settings, teams), engine, at };
}
