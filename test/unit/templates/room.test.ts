import { PRESETS } from '../../../src/core/presets/index.js';
import { organisation } from '../../../src/server/domain/organisation/state.js';
import { normaliseRule } from '../../../src/server/features/policy/rules/decide.js';
import { applyTemplate } from '../../../src/server/features/policy/templates/decide.js';
import { LIMITS } from '../../../src/server/platform/limits.js';

/** The events of the general template, for an organisation that has the preset and other rules up to `size`. */
function applied(size = 0) {
  const state = organisation.initial();
  const add = (rule) => state.rules.set(`${state.rules.size}`, normaliseRule(`${state.rules.size}`, rule));
  for (const rule of PRESETS[0].rules) add({ ...rule, scope: 'org' });
  while (state.rules.size < size) add({ scope: 'org', kind: 'shell', pattern: `t${state.rules.size}`, effect: 'deny' });
  return applyTemplate(state, { template_id: 'general', scope: 'org' }, { at: '', newId: () => 'new' });
}

test('the preset’s rules that a template replaces leave room for its own', () => {
  const count = (verb) => applied().filter(({ type }) => type === `agentpolicy.rule.${verb}`).length;
  const gained = count('created') - count('deleted');
  expect(count('deleted')).toBeGreaterThan(0);
  expect(applied(LIMITS.rules - gained)).toEqual(applied());
  expect(() => applied(LIMITS.rules - gained + 1)).toThrow('An organisation may have 50000 rules.');
});
