import { Injectable } from '@nestjs/common';
import { DEFAULT_ENGINE } from '../../../../core/engines/ids.js';
import { ENGINES } from '../../../../core/engines/registry.js';
import { isEnforced, type Place } from '../../../../core/policy-engine/index.js';
import type { ApproverRule, Opening } from '../../../domain/approvals/events.js';
import type { ApprovalRequest } from '../../../domain/approvals/state.js';
import { revocationCauseOf, type OrganisationState } from '../../../domain/organisation/state.js';
import { Policies, REVOCATION_REASONS } from '../manifests/policies.js';
import { approverRule, unmetRules } from './eligibility.js';

export interface Asked extends Pick<Opening, 'user_id' | 'project' | 'kind' | 'engine' | 'claimed_rule_ids'> {
  readonly target: string;
  readonly context: Place;
  readonly input: string | null;
}

/** What the policy demands before an action may run. */
export interface Needs {
  /** Why no approval would let it run, for a program. */
  readonly refusal: string | null;
  readonly reason: string;
  readonly rules: readonly ApproverRule[];
}

function refused(refusal: string, reason: string): Needs {
  return { refusal, reason, rules: [] };
}

@Injectable()
export class NeedsAssessor {
  constructor(private readonly policies: Policies) {}

  /** An endpoint sees symlinks and the server does not, so an action that is allowed here may still be asked for. */
  needsOf(state: OrganisationState, asked: Asked): Needs {
    const { user_id: userId, project, engine, kind, target, context } = asked;
    const revocation = revocationCauseOf(state, userId);
    if (revocation) return refused(revocation, REVOCATION_REASONS[revocation]);
    const { judge, document, ignored } = this.policies.of(state, { userId, project, engine: engine ?? DEFAULT_ENGINE });
    if (engine && !document.engine_enabled) {
      return refused('engine_disabled', `The organisation has switched ${ENGINES[engine].name} off.`);
    }
    const decision = judge.decide({ kind, target }, context);
    if (decision.effect === 'deny') return refused('policy_denied', decision.reason);

    const lifted = ignored.filter(({ code }) => code === 'lifted').map(({ rule }) => rule.id);
    const claimed = asked.claimed_rule_ids
      .flatMap((id) => state.rules.get(id) ?? [])
      .filter((rule) => isEnforced(rule, Date.now()) && !lifted.includes(rule.id));
    const denying = claimed.find(({ effect }) => effect === 'deny');
    if (denying) return refused('policy_denied', `The rule for ${JSON.stringify(denying.pattern)} denies this.`);
    const rules = [...decision.approverRules, ...claimed.filter(({ approval }) => approval === 'approvers')];
    return {
      refusal: null,
      reason: decision.effect === 'ask' ? decision.reason : 'The endpoint asked, for what it saw on the machine.',
      rules: [...new Map(rules.map((rule) => [rule.id, approverRule(rule)])).values()],
    };
  }
}

/** Whether the request, once approved, meets every need. A self-confirmation has no rules, so it meets none of theirs. */
export function covers(state: OrganisationState, request: ApprovalRequest, needs: Needs): boolean {
  const unmet = request.status === 'pending' ? [] : unmetRules(state, request);
  return (
    needs.refusal === null &&
    needs.rules.every(({ id }) => request.rules.some((rule) => rule.id === id) && !unmet.some((rule) => rule.id === id))
  );
}
