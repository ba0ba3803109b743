import { ENGINES, type HookAnswer, type HookCall, type Verdict } from '../../core/engines/index.js';
import { exceptionAdvice } from '../../core/manifest/exception-advice.js';
import type { PolicyDocument } from '../../core/manifest/policy-document.js';
import { EndpointError } from '../errors.js';
import { startOf } from '../machine/file-start.js';
import { placeOf } from '../machine/project.js';
import type { Endpoint } from '../state/enrollment.js';
import { currentPolicy, heldPolicy, type CurrentPolicy } from './current-policy.js';
import { FAILED, type DecisionRecorder } from './decision-recorder.js';
import { isTransparent, mayLeaveSandbox } from './escalation.js';
import { describe, judgeCall, type JudgedAction } from './judge.js';
import type { EnforceOptions } from './options.js';
import { withOtherFolders, workspaceAt } from './workspaces.js';
import { widenedSandbox } from './sandbox-additions.js';

/** Decides one call, obtains the approvals that it needs, and tells the recorder its decisions. */
export async function answerCall(
  endpoint: Endpoint,
  call: HookCall,
  { engine, stamp, approvalWaitMs, isResident }: EnforceOptions,
  recorder: DecisionRecorder,
): Promise<HookAnswer> {
  recorder.session = call.session;
  const workspace = workspaceAt(endpoint, engine, call, call.sessionDir);
  const slot = { engine, project: workspace.project };
  recorder.project = slot.project;
  const policyIn = async (project: string | null): Promise<CurrentPolicy> =>
    (isResident ? heldPolicy : currentPolicy)(endpoint, { engine, project });
  const { claims, policy } = await policyIn(slot.project);
  recorder.manifest = claims;
  recorder.publicKey = policy.decision_public_key;

  const place = placeOf(workspace, call.cwd);
  recorder.place = place;
  const judgeBy = (rules: PolicyDocument): Promise<JudgedAction[]> =>
    withOtherFolders(endpoint, engine, call, judgeCall(endpoint.state, rules, call, place), policyIn);
  const judged = await judgeBy(policy);
  const having = (effect: string): JudgedAction[] => judged.filter(({ decision }) => decision.effect === effect);
  const protocol = ENGINES[engine].hook;
  const context = { native: policy.native, stamp, startOf };
  const answer = (verdict: Verdict): HookAnswer => protocol.answer(verdict, call, context);

  const guardSandbox = (reason: string): HookAnswer => {
    const decision = { ...FAILED, code: 'guard_settings' };
    recorder.add({ action: call.actions[0] ?? null, decision, outcome: 'denied' });
    return answer({ effect: 'deny', reason });
  };

  if (call.event === 'escalation') {
    // The call was decided and recorded a moment ago. All that is left is whether it may leave the sandbox.
    const lifts = judged.every(
      ({ action, decision }) =>
        decision.effect === 'allow' &&
        !policy.observing &&
        !decision.observed &&
        mayLeaveSandbox(policy, action, place),
    );
    if (policy.sandbox && having('allow').some(({ action }) => !isTransparent(policy, action, place))) {
      return guardSandbox("The organisation's policy keeps this command in the sandbox.");
    }
    return answer(lifts ? { effect: 'allow', reason: 'Operation rules allow all of it.' } : { effect: 'silent' });
  }

  const denied = having('deny');
  if (denied[0]) {
    for (const each of denied) recorder.add({ ...each, outcome: 'denied' });
    const advice = exceptionAdvice(denied[0].decision, endpoint.enrollment.url, slot.project);
    return answer({ effect: 'deny', reason: describe(denied[0].decision) + advice });
  }

  const widened = policy.sandbox && widenedSandbox(engine, policy, call, place);
  if (widened) return guardSandbox(widened);

  const asked = having('ask');
  const prompts = asked.length > 0 && protocol.prompts(call, context);
  // A prompt about one tool call cannot grant a model for the turns that follow.
  const prompted = asked.filter(
    ({ action, decision }) => prompts && decision.approval === 'user' && action.kind !== 'model',
  );
  const requested = asked.filter((each) => !prompted.includes(each));
  if (requested[0]) {
    if (isResident) throw new EndpointError('an approval has to be obtained');
    const recheck = async (): Promise<void> => {
      const again = await judgeBy((await currentPolicy(endpoint, slot)).policy);
      const denial = again.find(({ decision }) => decision.effect === 'deny');
      if (denial) throw new EndpointError(describe(denial.decision));
    };
    const { obtainGrants } = await import('./approvals.js');
    const { refusal, entries } = await obtainGrants(
      { endpoint, slot, place, input: call.input, waitMs: approvalWaitMs, recheck },
      requested,
    );
    for (const entry of entries) recorder.add(entry);
    if (refusal !== null) return answer({ effect: 'deny', reason: `${describe(requested[0].decision)} ${refusal}` });
  }
  if (prompted[0]) {
    for (const each of prompted) recorder.add({ ...each, outcome: 'asked' });
    return answer({ effect: 'ask', reason: describe(prompted[0].decision) });
  }

  for (const each of having('allow')) recorder.add({ ...each, outcome: 'allowed' });
  const actions = judged.filter(({ action }) => action.kind !== 'model');
  const [first] = actions;
  if (!first || actions.some(({ decision }) => decision.effect === 'allow' && !decision.explicit)) {
    return answer({ effect: 'silent' });
  }
  return answer({
    effect: 'allow',
    reason: first.decision.effect === 'ask' ? 'Approved in Govern.' : describe(first.decision),
  });
}
