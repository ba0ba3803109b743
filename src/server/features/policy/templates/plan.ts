import { actionKindOf, exceptsMore, KINDS, strictness, targetOf } from '../../../../core/policy-engine/index.js';
import type { Effect, Kind, PolicySettings, Rule } from '../../../../core/policy-engine/index.js';
import type { Template, TemplateRule } from './template.js';

export const SKIP_CODES = ['exists', 'covered', 'locked', 'would_loosen', 'not_entitled'] as const;

export type Destination = Pick<Rule, 'scope' | 'scope_id'>;

interface Skip {
  readonly code: (typeof SKIP_CODES)[number];
  readonly reason: string;
  /** The rule that stands in the way, where one does. */
  readonly rule_id: string | null;
}

interface KindDefault {
  readonly kind: Kind;
  readonly default: Effect;
}

export interface TemplatePlan {
  readonly added: readonly TemplateRule[];
  readonly skipped: readonly (TemplateRule & Skip)[];
  readonly defaults_set: readonly KindDefault[];
  readonly defaults_skipped: readonly (KindDefault & { readonly current: Effect; readonly reason: string })[];
}

export interface ExistingPolicy {
  readonly rules: Iterable<Rule>;
  readonly settings: PolicySettings;
  /** Whether the organisation's plan includes approvers. */
  readonly approvers: boolean;
}

/** What applying the template would do. It only ever tightens, and on its own result it does nothing. */
export function planTemplate(template: Template, to: Destination, existing: ExistingPolicy): TemplatePlan {
  const rivals = new Map(template.rules.map((rule) => [targetOf(rule), [] as Rule[]]));
  for (const rule of existing.rules) rivals.get(targetOf(rule))?.push(rule);

  const defaults = planDefaults(template, to, existing.settings);
  const defaultOf = (kind: Kind): Effect =>
    defaults.defaults_set.find((set) => set.kind === kind)?.default ?? existing.settings.kinds[kind].default;

  const added: TemplateRule[] = [];
  const skipped: (TemplateRule & Skip)[] = [];
  for (const rule of template.rules) {
    const skip =
      clash(rule, to, rivals.get(targetOf(rule)) ?? []) ??
      obstacle(rule, defaultOf(actionKindOf(rule)), existing.approvers);
    if (skip) skipped.push({ ...rule, ...skip });
    else added.push(rule);
  }
  return { added, skipped, ...defaults };
}

/** `rivals` are the rules with the same target, in any scope. */
function clash(rule: TemplateRule, to: Destination, rivals: readonly Rule[]): Skip | null {
  const twin = rivals.find(({ scope, scope_id }) => scope === to.scope && scope_id === to.scope_id);
  if (twin) {
    return { code: 'exists', reason: `The scope has its own ${twin.effect} rule for this target.`, rule_id: twin.id };
  }

  const org = rivals.find(({ scope }) => scope === 'org');
  const fillsAGap = org && strictness(org) === strictness(rule) && exceptsMore(org, {});
  if (org && strictness(org) >= strictness(rule) && !fillsAGap) {
    return {
      code: 'covered',
      reason: 'The organisation’s rule for this target is at least as strict.',
      rule_id: org.id,
    };
  }
  if (org?.locked) return { code: 'locked', reason: 'The organisation has locked this target.', rule_id: org.id };

  // Under delegation, now or later, a project's rule replaces a team's.
  const team = rivals.find((rival) => rival.scope === 'team' && strictness(rival) > strictness(rule));
  if (to.scope === 'project' && team) {
    return {
      code: 'would_loosen',
      reason: 'It could replace a team’s stricter rule for this target.',
      rule_id: team.id,
    };
  }
  return null;
}

function obstacle(rule: TemplateRule, kindDefault: Effect, approvers: boolean): Skip | null {
  if (rule.effect === 'ask' && kindDefault === 'deny') {
    const reason = `The default for ${actionKindOf(rule)} is deny, and an ask rule would loosen it.`;
    return { code: 'would_loosen', reason, rule_id: null };
  }
  if (rule.approval === 'approvers' && !approvers) {
    return { code: 'not_entitled', reason: 'The organisation’s plan does not include named approvers.', rule_id: null };
  }
  return null;
}

function planDefaults(
  template: Template,
  { scope }: Destination,
  { kinds, configured_defaults }: PolicySettings,
): Pick<TemplatePlan, 'defaults_set' | 'defaults_skipped'> {
  const offered = KINDS.flatMap((kind) => {
    const effect = template.defaults[kind];
    return effect && scope === 'org' ? [{ kind, default: effect }] : [];
  });
  const reason = 'The organisation has set this default.';
  return {
    defaults_set: offered.filter(({ kind }) => !configured_defaults.includes(kind)),
    defaults_skipped: offered
      .filter(({ kind }) => configured_defaults.includes(kind))
      .map((offer) => ({ ...offer, current: kinds[offer.kind].default, reason })),
  };
}
