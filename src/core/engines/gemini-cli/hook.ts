import { isObject } from '../../is-object.js';
import { protocol, saying } from '../answers.js';
import type { HookProtocol } from '../engine.js';
import { namedEvents } from '../later-events.js';
import { directory, eventOf, fields, text } from '../payload.js';
import * as tools from '../tools.js';
import { folderOf, GEMINI_CLI_TOOLS } from './tools.js';

export const geminiCliHook: HookProtocol = protocol({
  read(json, { files } = {}) {
    const payload = fields(json, 'payload');
    const eventName = eventOf(payload, 'BeforeTool', 'BeforeModel');
    const sessionDir = directory(payload, 'cwd');
    const call = { session: text(payload, 'session_id'), sessionDir, cwd: sessionDir, model: null };
    if (eventName === 'BeforeModel') {
      const model = text(fields(payload.llm_request, '"llm_request"'), 'model');
      return { ...call, event: 'prompt', model, ...tools.NO_TOOL };
    }
    const tool = text(payload, 'tool_name');
    const input = fields(payload.tool_input, '"tool_input"');
    const mcp = payload.mcp_context;
    const use = isObject(mcp)
      ? tools.known(tool, [tools.mcpCall(text(mcp, 'server_name'), text(mcp, 'tool_name'))])
      : tools.useOf(GEMINI_CLI_TOOLS, tool, input, sessionDir, files);
    const cwd = tool === 'run_shell_command' ? tools.under(sessionDir, folderOf(input)) : sessionDir;
    return { ...call, event: 'tool', cwd, input, ...use };
  },
  prompts: (call) => call.event === 'tool',
  denial: (reason) => ({ decision: 'deny', reason }),
  ask: (reason) => saying({ decision: 'ask', reason, systemMessage: reason }),
  allow: (reason) => saying({ decision: 'allow', reason }),
});

export const geminiCliLaterEvents = namedEvents({ ran: ['AfterTool'], ended: [] });
