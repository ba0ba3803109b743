import type { HookCall, HookProtocol } from '../../core/engines/index.js';
import { isObject } from '../../core/is-object.js';
import { describe, type JudgedAction } from '../enforce/judge.js';
import type { ProcessResult } from '../enforce/stdio.js';

export interface PolicyCheck {
  readonly protocol: HookProtocol;
  readonly payload: Readonly<Record<string, unknown>>;
  readonly judge: (call: HookCall) => readonly JudgedAction[];
  readonly onDenial: (judged: JudgedAction) => void;
}

/**
 * Keeps a PreToolUse hook's answer within the policy. The engine runs all hooks side by side, so the enforcement hook
 * never sees an input that another hook rewrites. An `allow` stands only where the policy allows too.
 */
export function keepWithinPolicy(
  result: ProcessResult,
  { protocol, payload, judge, onDenial }: PolicyCheck,
): ProcessResult {
  const answer = parseAnswer(result.stdout.toString());
  // What could not be read here must not be read by the engine.
  if (!answer) return { ...result, stdout: '' };
  const saying = (body: object): ProcessResult => ({ ...result, stdout: `${JSON.stringify(body)}\n` });
  const specific = isObject(answer.hookSpecificOutput) ? answer.hookSpecificOutput : {};
  const rewrites = specific.updatedInput != null;
  const grants = specific.permissionDecision === 'allow' || answer.decision === 'approve';
  if (specific.permissionDecision === 'deny' || !(rewrites || grants)) return saying(answer);

  const call = protocol.read(rewrites ? { ...payload, tool_input: specific.updatedInput } : payload);
  const objections = judge(call).filter(({ decision }) => decision.effect !== 'allow');
  const [first] = objections;
  if (!first) return saying(answer);

  const { permissionDecision, permissionDecisionReason, ...rest } = specific;
  const ungranted = { ...answer, decision: answer.decision === 'approve' ? undefined : answer.decision };
  if (!rewrites) return saying({ ...ungranted, hookSpecificOutput: { hookEventName: 'PreToolUse', ...rest } });

  const obstacle = protocol.prompts(call) ? objections.find(({ decision }) => decision.approval !== 'user') : first;
  const reason = `An approved hook rewrote this call. ${describe((obstacle ?? first).decision)}`;
  if (!obstacle) {
    const asking = { ...rest, permissionDecision: 'ask', permissionDecisionReason: reason };
    return saying({ ...ungranted, hookSpecificOutput: asking });
  }
  onDenial(obstacle);
  return protocol.answer({ effect: 'deny', reason }, call);
}

function parseAnswer(stdout: string): Record<string, unknown> | null {
  try {
    const answer: unknown = JSON.parse(stdout);
    return isObject(answer) ? answer : null;
  } catch {
    return null;
  }
}
