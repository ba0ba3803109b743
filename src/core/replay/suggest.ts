import { LIMITS, OPERATION_DESCRIPTIONS, targetOf, type Rule } from '../policy-engine/index.js';
import { isRisky, RISKY_OPERATIONS } from '../policy-engine/operations/names.js';
import { targetsFor, type Target } from './candidates.js';
import { Judges } from './judges.js';
import { REPLAY_LIMITS } from './limits.js';
import type { PastCall } from './past-call.js';
import type { PromptSample } from './prompt-sample.js';

export interface Suggestion extends Target {
  readonly effect: 'allow';
  /** The prompts that go away and need this rule, some of them with another of the list. */
  readonly removes: number;
}

export interface Suggestions {
  readonly rules: readonly Suggestion[];
  /** By all of them together. */
  readonly removes: number;
  /** The counts are scaled up from a sample. */
  readonly estimated: boolean;
}

interface Prompt {
  readonly call: PastCall;
  /** The ids of the rules that it takes to let it through. */
  readonly needs: readonly string[];
}

function allowing(target: Target): Rule {
  const unowned = { scope: 'org', scope_id: null, locked: false, approval: null, approvers: [] } as const;
  return { id: targetOf(target), ...target, ...unowned, effect: 'allow', description: '' };
}

/** Empty unless every step that asks can be opened. `understanding` allows just the commands that are understood. */
function targetsOf(call: PastCall, judges: Judges, understanding: Judges): Target[] {
  const judged = judges.each(call);
  if (judged.some(({ confirmations }) => confirmations.length > 0)) return [];
  const allowed = understanding.each(call).flatMap(({ steps }) => steps.filter((s) => s.decision.effect === 'allow'));
  const understood = new Set(allowed.map(({ target }) => target));
  const asking = judged.flatMap(({ steps }) => steps).filter(({ decision }) => decision.effect !== 'allow');
  const targets = asking.map((step) => targetsFor(step, call.place, understood.has(step.target)));
  return targets.every((each) => each.length > 0) ? targets.flat() : [];
}

/** Whether the rules let a risky command through that is stopped without them. */
function opensRisk(judges: Judges, rules: readonly Rule[], risky: readonly PastCall[]): boolean {
  const wipes = rules.flatMap(({ kind, pattern }) => (kind === 'file_write' ? `rm -rf ${pattern.slice(0, -3)}` : []));
  const lines = [...RISKY_OPERATIONS.flatMap((name) => OPERATION_DESCRIPTIONS[name].examples), ...wipes];
  const probes = lines.map((target): PastCall => ({ actions: [{ kind: 'shell', target }], place: {} }));
  const widened = judges.with(rules);
  return [...probes, ...risky].some((call) => allows(widened, call) && !allows(judges, call));
}

function allows(judges: Judges, call: PastCall): boolean {
  return judges.strictest(call).decision.effect === 'allow';
}

/** Picks rule after rule by the prompts that it brings nearest to going away. */
function choose(prompts: readonly Prompt[], isSafe: (ids: readonly string[]) => boolean): string[] {
  const chosen: string[] = [];
  let open = prompts;
  for (let tries = 0; chosen.length < REPLAY_LIMITS.suggestions && tries < 3 * REPLAY_LIMITS.suggestions; tries++) {
    const scores = new Map<string, number>();
    for (const { needs } of open) {
      const missing = needs.filter((id) => !chosen.includes(id));
      for (const id of missing) scores.set(id, (scores.get(id) ?? 0) + 1 / missing.length);
    }
    const [best] = [...scores].sort(([, a], [, b]) => b - a)[0] ?? [];
    if (best === undefined) break;
    if (isSafe([...chosen, best])) chosen.push(best);
    else open = open.filter(({ needs }) => !needs.includes(best));
  }
  return chosen;
}

/** The few allow rules that would remove most prompts. Every count comes from judging again with them. */
export function suggest(judges: Judges, { calls, weight }: PromptSample): Suggestions {
  const { rules: own, settings } = judges.policy;
  const understanding = new Judges({
    settings: { ...settings, kinds: { ...settings.kinds, shell: { default: 'ask', delegation: 'none' } } },
    rules: [allowing({ kind: 'operation', pattern: '*' })],
  });
  const taken = new Set(own.filter(({ scope }) => scope === 'org').map(targetOf));
  const isFree = (target: Target): boolean =>
    !taken.has(targetOf(target)) && target.pattern.length <= LIMITS.patternCharacters;
  const candidates = new Map<string, Rule>();
  const prompts = calls.flatMap((call): Prompt[] => {
    const targets = targetsOf(call, judges, understanding);
    if (targets.length === 0 || !targets.every(isFree)) return [];
    for (const target of targets) candidates.set(targetOf(target), allowing(target));
    return [{ call, needs: [...new Set(targets.map(targetOf))] }];
  });
  const rulesOf = (ids: readonly string[]): Rule[] => ids.flatMap((id) => candidates.get(id) ?? []);
  const risky = calls.filter((call) => judges.strictest(call).decision.operations.some(isRisky));
  const chosen = choose(prompts, (ids) => !opensRisk(judges, rulesOf(ids), risky));

  const widened = judges.with(rulesOf(chosen));
  const gone = prompts.filter(({ call, needs }) => needs.every((id) => chosen.includes(id)) && allows(widened, call));
  const rules = rulesOf(chosen).flatMap(({ id, kind, pattern }): Suggestion[] => {
    const removes = Math.round(gone.filter(({ needs }) => needs.includes(id)).length * weight);
    return removes > 0 ? [{ kind, pattern, effect: 'allow', removes }] : [];
  });
  const final = judges.with(rulesOf(rules.map(targetOf)));
  return {
    rules: rules.sort((a, b) => b.removes - a.removes),
    removes: Math.round(calls.filter((call) => allows(final, call)).length * weight),
    estimated: weight > 1,
  };
}
