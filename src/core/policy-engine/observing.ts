import { OPEN_DEFAULTS } from './model.js';
import type { Action, Decision, EffectivePolicy, Judge, RuleKind } from './model.js';

/** The policy as it will be once nothing is merely observed. */
export function fullyEnforced(policy: EffectivePolicy): EffectivePolicy {
  const { observed, defaults, configured_defaults, confirm_compound_commands } = policy;
  if (!observed) return policy;
  const { confirm_redirects, confirm_substitutions } = policy;
  return {
    defaults,
    configured_defaults,
    confirm_compound_commands,
    confirm_redirects,
    confirm_substitutions,
    find: observed.find,
    get rules() {
      return observed.rules;
    },
  };
}

/** The policy without what is merely observed. */
export function asEnforced(policy: EffectivePolicy): EffectivePolicy {
  if (!policy.observing) return policy;
  return {
    defaults: OPEN_DEFAULTS,
    configured_defaults: [],
    confirm_compound_commands: false,
    confirm_redirects: false,
    confirm_substitutions: false,
    find: policy.find,
    get rules() {
      return policy.rules;
    },
  };
}

const OUT_OF_A_LINES_REACH: readonly RuleKind[] = ['hook', 'mcp_tool', 'model'];

/** A locked deny stops what it matches or may match, and what cannot be read well enough to tell. */
function meetsALock({ effect, rule }: Decision, { kind }: Action, { rules }: EffectivePolicy): boolean {
  const isInReach = (other: RuleKind): boolean =>
    kind === 'shell' ? !OUT_OF_A_LINES_REACH.includes(other) : other === kind;
  return rule !== null || (effect === 'deny' && rules.some((lock) => isInReach(lock.kind)));
}

function letThrough({ operations }: Decision): Decision {
  const reason = 'The policy is only observed, so it stops nothing.';
  return {
    effect: 'allow',
    approval: null,
    rule: null,
    reason,
    code: 'observing',
    approverRules: [],
    explicit: false,
    operations,
  };
}

/** Decides by what is enforced, and notes what full enforcement would have done. */
export function observingJudge(policy: EffectivePolicy, compile: (policy: EffectivePolicy) => Judge): Judge {
  const [enforced, full] = [compile(asEnforced(policy)), compile(fullyEnforced(policy))];
  const binding = (decision: Decision, action: Action): Decision =>
    !policy.observing || meetsALock(decision, action, policy) ? decision : letThrough(decision);
  const noting = (decision: Decision, observed: Decision): Decision =>
    // The engine's own prompt stays on for what would have been stopped.
    observed.effect === decision.effect ? decision : { ...decision, explicit: false, observed };
  return {
    decide: (action, place, files) =>
      noting(binding(enforced.decide(action, place, files), action), full.decide(action, place, files)),
    explain(action, place, files) {
      const { decision, steps, confirmations } = enforced.explain(action, place, files);
      return {
        decision: noting(binding(decision, action), full.decide(action, place, files)),
        steps: steps.map((step) => ({ ...step, decision: binding(step.decision, step) })),
        confirmations: policy.observing ? [] : confirmations,
      };
    },
  };
}
