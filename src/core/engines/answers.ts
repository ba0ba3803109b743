import { escapedProse } from '../terminal-text.js';
import type { HookAnswer, HookCall, HookProtocol, PromptContext } from './engine.js';

/** Long enough for an approver to answer. */
export const HOOK_TIMEOUT_SECONDS = 600;

export const SILENCE: HookAnswer = { stdout: '', stderr: '', status: 0 };

export function saying(body: object): HookAnswer {
  return { ...SILENCE, stdout: `${JSON.stringify(body)}\n` };
}

/** What sets one engine's hook protocol apart. */
export interface ProtocolParts extends Pick<HookProtocol, 'read' | 'prompts'> {
  denial(reason: string, call: HookCall | null): object;
  /** Left out where it never prompts. */
  ask?(reason: string, call: HookCall, context?: PromptContext): HookAnswer;
  allow(reason: string, call: HookCall): HookAnswer;
  silence?(call: HookCall): HookAnswer;
}

export function protocol(parts: ProtocolParts): HookProtocol {
  // JSON, a reason on stderr and status 2 together: each engine lets a call through when one of them comes alone or empty.
  const deny = (given: string, call: HookCall | null): HookAnswer => {
    const reason = escapedProse(given.trim()) || 'Denied by policy.';
    return { stdout: saying(parts.denial(reason, call)).stdout, stderr: `${reason}\n`, status: 2 };
  };
  return {
    timeoutSeconds: HOOK_TIMEOUT_SECONDS,
    read: parts.read,
    prompts: parts.prompts,
    answer(verdict, call, context) {
      if (verdict.effect === 'deny') return deny(verdict.reason, call);
      if (call === null) return deny("The hook's payload could not be read.", call);
      if (verdict.effect === 'ask') {
        if (parts.ask && parts.prompts(call, context)) return parts.ask(escapedProse(verdict.reason), call, context);
        return deny(`${verdict.reason} This needs a confirmation that the tool cannot ask for.`, call);
      }
      if (verdict.effect === 'allow' && call.actions.length > 0 && !call.partial)
        return parts.allow(escapedProse(verdict.reason), call);
      return parts.silence?.(call) ?? SILENCE;
    },
  };
}

/** The answer that Claude Code defined and Codex adopted. Codex ignores one with any further key. */
export function preToolUse(permissionDecision: string, permissionDecisionReason: string): object {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } };
}
