import { isObject } from '../../is-object.js';
import { preToolUse, protocol, saying } from '../answers.js';
import type { HookCall, HookProtocol, PromptContext } from '../engine.js';
import { namedEvents } from '../later-events.js';
import { directory, eventOf, type Fields, fields, optionalText, text } from '../payload.js';
import * as tools from '../tools.js';
import { CLAUDE_CODE_TOOLS } from './tools.js';

const LOST = /[^\w-]/;

export function claudeCodeToolUse(payload: Fields, cwd: string): tools.ToolUse {
  const tool = text(payload, 'tool_name');
  const input = fields(payload.tool_input, '"tool_input"');
  const splits = tool.startsWith('mcp__') ? tools.mcpSplits(tool.slice('mcp__'.length), '__') : [];
  if (splits.length === 0) {
    const use = tools.useOf(CLAUDE_CODE_TOOLS, tool, input, cwd);
    // Leaving the engine's sandbox is for the person to confirm, and PowerShell is read here as if it were bash.
    return input.dangerouslyDisableSandbox || tool === 'PowerShell' ? { ...use, partial: true } : use;
  }
  if (!isObject(payload.mcp_server)) return tools.respelt(tool, splits, LOST);
  // The tool's name spells the server with underscores in place of other punctuation.
  const server = text(payload.mcp_server, 'name');
  const prefix = `mcp__${server.replace(/[^\w-]/g, '_')}__`;
  const named = tool.startsWith(prefix) ? [tools.mcpCall(server, tool.slice(prefix.length))] : splits;
  return tools.respelt(tool, named, LOST);
}

/** The MCP gateway cannot see a yes in the engine's prompt and would ask again, so such a call is confirmed in Govern. */
function passesGateway({ tool, actions }: HookCall, context?: PromptContext): boolean {
  const fronted = context?.native.mcpServers;
  if (!tool?.startsWith('mcp__') || !isObject(fronted)) return false;
  return actions.some(({ target }) => Object.hasOwn(fronted, target.slice(0, target.indexOf('/'))));
}

export const claudeCodeHook: HookProtocol = protocol({
  read(json) {
    const payload = fields(json, 'payload');
    const cwd = directory(payload, 'cwd');
    eventOf(payload, 'PreToolUse');
    return {
      event: 'tool',
      session: text(payload, 'session_id'),
      sessionDir: cwd,
      cwd,
      // A suffix such as `[1m]` picks a context size and is no part of the model's id.
      model: optionalText(payload, 'model')?.replace(/\[\w+\]$/, '') ?? null,
      input: payload.tool_input,
      ...claudeCodeToolUse(payload, cwd),
    };
  },
  prompts: (call, context) => !passesGateway(call, context),
  denial: (reason) => preToolUse('deny', reason),
  ask: (reason) => saying(preToolUse('ask', reason)),
  allow: (reason) => saying(preToolUse('allow', reason)),
});

export const claudeCodeLaterEvents = namedEvents({
  ran: ['PostToolUse', 'PostToolUseFailure'],
  ended: ['Stop', 'SessionEnd'],
});
