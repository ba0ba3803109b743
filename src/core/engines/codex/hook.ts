import { isObject } from '../../is-object.js';
import { preToolUse, protocol, saying, SILENCE } from '../answers.js';
import type { HookAnswer, HookCall, HookProtocol, PromptContext } from '../engine.js';
import { namedEvents } from '../later-events.js';
import { directory, eventOf, type Fields, fields, optionalText, text } from '../payload.js';
import * as tools from '../tools.js';
import { codexPrompts, lineOf, marked, nativeRuleAsks } from './prompt-rules.js';

export const CODEX_EVENTS = ['PreToolUse', 'UserPromptSubmit', 'PermissionRequest'] as const;

const PLAIN: tools.ToolTable = {
  Bash: tools.runs,
  apply_patch: (input, cwd) => tools.patching(text(input, 'command'), cwd),
  view_image: tools.reads('path'),
  read_mcp_resource: tools.readsResource,
  ...tools.harmless('update_plan', 'request_user_input', 'tool_search', 'get_goal', 'create_goal', 'update_goal'),
  ...tools.harmless('spawn_agent', 'send_input', 'resume_agent', 'wait_agent', 'close_agent', 'list_agent_models'),
  ...tools.harmless('list_mcp_resources', 'list_mcp_resource_templates'),
};

export const CODEX_TOOLS: tools.Toolbox = { engine: 'codex', plain: PLAIN };

export function codexToolUse(payload: Fields, cwd: string): tools.ToolUse {
  const tool = text(payload, 'tool_name');
  const splits = tool.startsWith('mcp__') ? tools.mcpSplits(tool.slice('mcp__'.length), '__') : [];
  if (splits.length > 0) return tools.respelt(tool, splits, /\W/);
  return tools.useOf(CODEX_TOOLS, tool, fields(payload.tool_input, '"tool_input"'), cwd);
}

const permission = (decision: object): object => ({
  hookSpecificOutput: { hookEventName: 'PermissionRequest', decision },
});

/** Codex also asks this way about patches, MCP tools and single hosts, and those questions are left to the person. */
function leavesSandbox({ tool_name, tool_input }: Fields): boolean {
  const description = isObject(tool_input) ? optionalText(tool_input, 'description') : undefined;
  return tool_name === 'Bash' && !description?.startsWith('network-access');
}

/** Codex takes the answer `ask` for a failed hook, so a rule of its own has to do the asking. */
function ask(reason: string, call: HookCall, context?: PromptContext): HookAnswer {
  const line = lineOf(call) ?? '';
  if (context && nativeRuleAsks(line, context)) return SILENCE;
  const rewritten = { permissionDecision: 'allow', updatedInput: { command: marked(line) } };
  return saying({ systemMessage: reason, hookSpecificOutput: { hookEventName: 'PreToolUse', ...rewritten } });
}

export const codexHook: HookProtocol = protocol({
  read(json) {
    const payload = fields(json, 'payload');
    const eventName = eventOf(payload, ...CODEX_EVENTS);
    const cwd = directory(payload, 'cwd');
    const transcript = optionalText(payload, 'transcript_path');
    const call = {
      session: text(payload, 'session_id'),
      transcript,
      sessionDir: cwd,
      cwd,
      input: payload.tool_input,
    };
    switch (eventName) {
      case 'UserPromptSubmit':
        return { ...call, event: 'prompt', model: text(payload, 'model'), ...tools.NO_TOOL };
      case 'PreToolUse':
        return { ...call, event: 'tool', model: optionalText(payload, 'model') ?? null, ...codexToolUse(payload, cwd) };
      case 'PermissionRequest':
        return {
          ...call,
          event: 'escalation',
          model: null,
          ...(leavesSandbox(payload) ? codexToolUse(payload, cwd) : tools.NO_TOOL),
        };
    }
  },
  prompts: codexPrompts,
  denial(reason, call) {
    if (call?.event === 'escalation') return permission({ behavior: 'deny', message: reason });
    return call?.event === 'prompt' ? { decision: 'block', reason } : preToolUse('deny', reason);
  },
  ask,
  // Before a tool, Codex takes a bare `allow` for a failed hook.
  allow: (_, call) => (call.event === 'escalation' ? saying(permission({ behavior: 'allow' })) : SILENCE),
});

export const codexLaterEvents = namedEvents({ ran: ['PostToolUse'], ended: ['Stop', 'SessionEnd'] });
