import fc from 'fast-check';
import {
  assertRuleCanTakeEffect,
  BUILT_IN_DEFAULTS,
  DELEGATIONS,
  EFFECTS,
  effectiveRules,
  KINDS,
  normalisePattern,
  ruleWarnings,
  strictness,
  targetOf,
} from '../../../src/core/policy-engine/index.js';
import { TEMPLATES } from '../../../src/server/features/policy/templates/catalog.js';
import { planTemplate } from '../../../src/server/features/policy/templates/plan.js';

const ORG = { scope: 'org', scope_id: null };
const TEAM = { scope: 'team', scope_id: 'one' };
const OTHER_TEAM = { scope: 'team', scope_id: 'two' };
const PROJECT = { scope: 'project', scope_id: 'example.com/project' };
const general = TEMPLATES.get('general');

const stored = (rule, to) => ({ locked: false, approvers: [], ...rule, ...to, id: `${to.scope_id} ${targetOf(rule)}` });
const settingsWith = (defaults = {}, delegation = 'none') => ({
  kinds: Object.fromEntries(
    KINDS.map((kind) => [kind, { default: defaults[kind] ?? BUILT_IN_DEFAULTS[kind], delegation }]),
  ),
  configured_defaults: Object.keys(defaults),
  confirm_compound_commands: true,
});
const plan = (to, existing, template = general) =>
  planTemplate(template, to, { rules: [], settings: settingsWith(), approvers: true, ...existing });

describe.each([...TEMPLATES.values()])('the $id template', ({ rules, defaults }) => {
  it('names each target once, in its stored spelling', () => {
    expect(rules.filter(({ kind, pattern }) => normalisePattern(kind, pattern) !== pattern)).toEqual([]);
    expect(new Set(rules.map(targetOf)).size).toBe(rules.length);
  });

  it('holds only ask and deny, each with a rationale that claims no certification', () => {
    for (const { effect, description } of rules) {
      expect(['ask', 'deny']).toContain(effect);
      expect(description).toMatch(/^[A-Z].{20,}\.$/);
      expect(description).not.toMatch(/complian|certified|HIPAA|PCI|ISO/);
    }
    expect(Object.values(defaults)).not.toContain('allow');
  });

  it('holds no rule that would draw a warning', () => {
    const all = rules.map((rule) => stored(rule, ORG));
    expect(all.flatMap((rule) => ruleWarnings(rule, all, settingsWith()))).toEqual([]);
  });
});

describe('a rule is skipped', () => {
  const main = (effect, to, more = {}) => stored({ kind: 'git_push', pattern: 'main', effect, ...more }, to);

  it.each([
    ['exists', ORG, { rules: [main('allow', ORG)] }],
    ['covered', TEAM, { rules: [main('deny', ORG)] }],
    ['locked', TEAM, { rules: [main('allow', ORG, { locked: true })] }],
    ['would_loosen', PROJECT, { rules: [main('deny', TEAM)] }],
    ['would_loosen', TEAM, { settings: settingsWith({ git_push: 'deny' }, 'teams') }],
    ['not_entitled', ORG, { approvers: false }],
  ])('as %s at %j', (code, to, existing) => {
    expect(plan(to, existing).skipped).toContainEqual(expect.objectContaining({ pattern: 'main', code }));
  });

  it('not where the organisation’s rule is as strict but has exceptions', () => {
    const org = stored({ kind: 'file_read', pattern: '~/.ssh/**', except: ['~/.ssh/config'], effect: 'deny' }, ORG);
    expect(plan(TEAM, { rules: [org] }).skipped).toEqual([]);
  });

  it('when it asks about an operation and the shell default is deny', () => {
    const { skipped } = plan(ORG, { settings: settingsWith({ shell: 'deny' }) });
    expect(skipped).toContainEqual(expect.objectContaining({ pattern: 'git.discard', code: 'would_loosen' }));
  });

  it('not for another team’s rule', () => {
    expect(plan(TEAM, { rules: [main('deny', OTHER_TEAM)] }).skipped).toEqual([]);
  });
});

it('never loosens, adds only what can take effect, and is idempotent', () => {
  const standing = fc.constantFrom(
    { effect: 'allow', approval: null },
    { effect: 'ask', approval: 'user' },
    { effect: 'ask', approval: 'approvers' },
    { effect: 'deny', approval: null },
  );
  const target = { kind: 'git_push', pattern: 'main' };
  const scopes = [ORG, TEAM, OTHER_TEAM, PROJECT];
  const rivals = fc.tuple(...scopes.map(() => fc.option(fc.tuple(standing, fc.boolean()), { freq: 2 })));
  const subjects = [[], ['one'], ['two'], ['one', 'two']].flatMap((teams) =>
    [null, PROJECT.scope_id].map((project) => ({ teams, project })),
  );
  const level = (rules, settings, subject) => {
    const { policy } = effectiveRules(rules, settings, subject);
    const byDefault = strictness({ effect: policy.defaults.git_push });
    const levels = policy.rules.map((rule) => Math.max(strictness(rule), rule.raises_only ? byDefault : 0));
    return levels.length > 0 ? Math.max(...levels) : byDefault;
  };

  const property = fc.property(
    standing.filter(({ effect }) => effect !== 'allow'),
    rivals,
    fc.constantFrom(...scopes),
    fc.constantFrom(...EFFECTS),
    fc.constantFrom(...DELEGATIONS),
    (offered, drawn, to, effect, delegation) => {
      const template = { ...general, rules: [{ ...target, ...offered }] };
      const settings = settingsWith({ git_push: effect }, delegation);
      const rules = drawn.flatMap((rival, index) =>
        rival ? [stored({ ...target, ...rival[0], locked: rival[1] && scopes[index] !== PROJECT }, scopes[index])] : [],
      );
      const added = plan(to, { rules, settings }, template).added.map((rule) => stored(rule, to));
      const after = [...rules, ...added];

      for (const rule of added) assertRuleCanTakeEffect(rule, rules, settings);
      for (const subject of subjects) {
        expect(level(after, settings, subject)).toBeGreaterThanOrEqual(level(rules, settings, subject));
      }
      expect(plan(to, { rules: after, settings }, template).added).toEqual([]);
    },
  );
  fc.assert(property, { seed: 5, numRuns: 5_000 });
});
