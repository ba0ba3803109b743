import { projectWarnings, strictness, targetOf, warningsGained } from '../../../../core/policy-engine/index.js';
import type { Rule, RuleWarning } from '../../../../core/policy-engine/index.js';
import { PRESETS } from '../../../../core/presets/index.js';
import type { Decider } from '../../../domain/organisation/decider.js';
import { planOf } from '../../../domain/organisation/plan.js';
import { knownTeam, settingsOf, type OrganisationState } from '../../../domain/organisation/state.js';
import type { Settings } from '../../../domain/policy/events.js';
import { assertRoom, found } from '../../../platform/errors.js';
import { LIMITS } from '../../../platform/limits.js';
import { policyOf } from '../files/decide.js';
import { isUnchanged, normaliseRule, normaliseScopeId, ruleCreated, ruleDeleted } from '../rules/decide.js';
import type { RuleInput } from '../rules/decide.js';
import { changeSettings, settingsEvents } from '../settings/decide.js';
import { TEMPLATES } from './catalog.js';
import { planTemplate, type TemplatePlan } from './plan.js';

export interface Application extends Pick<RuleInput, 'scope' | 'scope_id'> {
  readonly template_id: string;
}

/** The rules that a preset made and nobody has changed, where the template is stricter about the same target. */
function outranked(state: OrganisationState, { template_id, scope }: Application): Rule[] {
  if (scope !== 'org') return [];
  const offered = new Map(found(TEMPLATES, 'template', template_id).rules.map((rule) => [targetOf(rule), rule]));
  return [...state.rules.values()].filter((rule) => {
    const rival = offered.get(targetOf(rule));
    if (!rival || strictness(rival) <= strictness(rule)) return false;
    const originals = PRESETS.flatMap(({ rules }) => rules).filter((each) => targetOf(each) === targetOf(rule));
    return originals.some((original) => isUnchanged(rule, normaliseRule(rule.id, { ...original, scope })));
  });
}

function replacedBy(added: TemplatePlan['added'], state: OrganisationState, application: Application): Rule[] {
  return outranked(state, application).filter((old) => added.some((rule) => targetOf(rule) === targetOf(old)));
}

export function planApplication(state: OrganisationState, application: Application): TemplatePlan {
  const template = found(TEMPLATES, 'template', application.template_id);
  const to = { scope: application.scope, scope_id: normaliseScopeId(application) };
  if (to.scope === 'team') knownTeam(state, to.scope_id ?? '');
  const yielding = outranked(state, application);
  const existing = {
    rules: [...state.rules.values()].filter((rule) => !yielding.includes(rule)),
    settings: settingsOf(state),
    approvers: planOf(state).named_approvers,
  };
  const plan = planTemplate(template, to, existing);
  const gained = plan.added.length - replacedBy(plan.added, state, application).length;
  if (gained > 0) assertRoom({ size: state.rules.size + gained - 1 }, LIMITS.rules, 'rules');
  return plan;
}

function withDefaults(settings: Settings, defaults: TemplatePlan['defaults_set']): Settings {
  return changeSettings(settings, { kinds: Object.fromEntries(defaults.map(({ kind, ...change }) => [kind, change])) });
}

export function warningsAbout(state: OrganisationState, application: Application, plan: TemplatePlan): RuleWarning[] {
  const to = { scope: application.scope, scope_id: normaliseScopeId(application) };
  const before = policyOf(state);
  const added = plan.added.map((rule) => normaliseRule(targetOf(rule), { ...rule, ...to }));
  const replaced = replacedBy(plan.added, state, application).map(({ id }) => id);
  const kept = before.rules.filter(({ id }) => !replaced.includes(id));
  const after = { rules: [...kept, ...added], settings: withDefaults(before.settings, plan.defaults_set) };
  return [...projectWarnings(to.scope === 'project' ? to.scope_id : null), ...warningsGained(before, after)];
}

export const applyTemplate: Decider<Application> = (state, application, { at, newId }) => {
  const { added, defaults_set } = planApplication(state, application);
  if (added.length + defaults_set.length === 0) return [];

  const to = { scope: application.scope, scope_id: normaliseScopeId(application) };
  const settings = settingsOf(state);
  return [
    ...settingsEvents(settings, withDefaults(settings, defaults_set)),
    ...replacedBy(added, state, application).map(ruleDeleted),
    ...added.map((rule) => ruleCreated(normaliseRule(newId(), { ...rule, ...to }), at)),
    // Last, so that it heads the change in a trail that lists the newest first.
    { type: 'agentpolicy.template.applied', data: { template_id: application.template_id, ...to } },
  ];
};
