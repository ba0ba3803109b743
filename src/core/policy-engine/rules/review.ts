import type { Kind, PolicySettings, Rule, RuleWarning } from '../model.js';
import { covers } from '../patterns/covers.js';
import { objectionAmong } from './admission.js';
import { isEnforced, isLive, isObserved } from './modes.js';
import { isOrgAllow, targetOf } from './scopes.js';
import { actionKindOf, describeRule, isDelegated, isLooserThanDefault, type Objection } from './standing.js';
import { ownWarnings } from './warnings.js';
import { WiderRules } from './wider.js';

export interface PolicyWarning extends RuleWarning {
  readonly rule_id: string;
}

interface Policy {
  readonly rules: readonly Rule[];
  readonly settings: PolicySettings;
}

function sharesScope(rule: Rule, other: Rule): boolean {
  return rule.scope === other.scope && rule.scope_id === other.scope_id;
}

/** Says what each rule comes to among the others, for someone in its own team or project and no other. */
export class RuleReview {
  private readonly rivals = new Map<string, Rule[]>();
  private readonly orgAllows = new Map<Kind, Rule>();
  private readonly wider: WiderRules;

  constructor(
    rules: Iterable<Rule>,
    private readonly settings: PolicySettings,
    private readonly now: number = Date.now(),
  ) {
    const live = [...rules].filter((rule) => isLive(rule, now));
    this.wider = new WiderRules(live);
    for (const rule of live) {
      const rivals = this.rivals.get(targetOf(rule)) ?? [];
      rivals.push(rule);
      this.rivals.set(targetOf(rule), rivals);
      const kind = actionKindOf(rule);
      if (isOrgAllow(rule) && !(isObserved(rule) && this.orgAllows.has(kind))) this.orgAllows.set(kind, rule);
    }
  }

  /** The only rules that decide whether this one is admitted, which keeps a large policy linear. */
  bearingOn(rule: Rule): Rule[] {
    const allow = this.orgAllows.get(actionKindOf(rule));
    return [...(this.rivals.get(targetOf(rule)) ?? []), ...(allow ? [allow] : [])];
  }

  /** Why a rule that is switched on decides nothing. */
  ignored(rule: Rule): Objection | undefined {
    if (!isLive(rule, this.now)) return undefined;
    return this.objectionTo(rule) ?? this.wider.shadowOver(rule, (wider) => this.holdsBeside(wider, rule));
  }

  warnings(rule: Rule): RuleWarning[] {
    const ignored = this.ignored(rule);
    if (ignored) return [{ code: ignored.code, message: ignored.reason }, ...ownWarnings(rule, this.now)];
    return [...ownWarnings(rule, this.now), ...this.askUnderDeny(rule)];
  }

  private askUnderDeny(rule: Rule): RuleWarning[] {
    if (rule.effect !== 'ask' || !isLive(rule, this.now) || !isLooserThanDefault(rule, this.settings)) return [];
    const denied = `The ${actionKindOf(rule)} default is deny, so the rule`;
    if (!isDelegated(rule, this.settings)) {
      return [{ code: 'raises_only', message: `${denied} only tightens what other rules let through.` }];
    }
    if (this.wider.find(rule, (wider) => wider.effect === 'allow' && this.holdsBeside(wider, rule))) return [];
    const message = `${denied} is looser than no rule: it asks where the default would refuse. Make it deny, unless that is meant.`;
    return [{ code: 'looser_than_default', message }];
  }

  private objectionTo(rule: Rule): Objection | null {
    return objectionAmong(rule, this.bearingOn(rule), this.settings, this.now);
  }

  /** Whether `wider` is in force wherever `rule` is. */
  private holdsBeside(wider: Rule, rule: Rule): boolean {
    const stands = (other: Rule): boolean =>
      (isObserved(rule) || isEnforced(other, this.now)) && !this.objectionTo(other);
    if (sharesScope(wider, rule)) return stands(wider);
    const replaces = (other: Rule): boolean =>
      targetOf(other) === targetOf(wider) && sharesScope(other, rule) && stands(other);
    return wider.scope === 'org' && stands(wider) && !this.bearingOn(wider).some(replaces);
  }
}

/** A review that is good for one rule alone, at the cost of one pass over the others. */
export function reviewFor(rule: Rule, others: Iterable<Rule>, settings: PolicySettings): RuleReview {
  const now = Date.now();
  const all = [...others];
  const isAllow = (other: Rule): boolean =>
    isOrgAllow(other) && actionKindOf(other) === actionKindOf(rule) && isLive(other, now);
  // It only matters that the organisation has an allow of this kind, so one stands for them all.
  const allow =
    rule.scope === 'org' ? undefined : (all.find((other) => isAllow(other) && !isObserved(other)) ?? all.find(isAllow));
  const bears = (other: Rule): boolean =>
    other === allow || (other.kind === rule.kind && covers(rule.kind, other.pattern, rule.pattern));
  return new RuleReview(all.filter(bears), settings, now);
}

export function ruleWarnings(rule: Rule, others: Iterable<Rule>, settings: PolicySettings): RuleWarning[] {
  return reviewFor(rule, others, settings).warnings(rule);
}

/** The warnings that a change brings upon rules that it leaves in place. Each message names its rule. */
export function warningsGained(before: Policy, after: Policy): PolicyWarning[] {
  const [was, is] = [new RuleReview(before.rules, before.settings), new RuleReview(after.rules, after.settings)];
  const earlier = new Map(before.rules.map((rule) => [rule.id, rule]));
  return after.rules.flatMap((rule) => {
    const old = earlier.get(rule.id);
    const known = old && was.warnings(old).map(({ code }) => code);
    return is
      .warnings(rule)
      .filter(({ code }) => known && !known.includes(code))
      .map(({ code, message }) => ({ rule_id: rule.id, code, message: `About ${describeRule(rule)}: ${message}` }));
  });
}
