import { isObject } from '../../is-object.js';
import { protocol, saying } from '../answers.js';
import type { HookProtocol } from '../engine.js';
import { callOf, type LaterEvents } from '../later-events.js';
import { directory, type Fields, fields, optionalText, text, texts } from '../payload.js';
import * as tools from '../tools.js';

function folders(input: Fields): string[] {
  const named = [...texts(input, 'path'), ...texts(input, 'paths')];
  return named.length > 0 ? named : ['.'];
}

const grep: tools.ToolReader = (input, cwd) =>
  folders(input).flatMap((folder) => tools.searching(folder, texts(input, 'glob'), cwd));

const PLAIN: tools.ToolTable = {
  bash: tools.runs,
  powershell: tools.runs,
  view: tools.reads('path'),
  create: tools.writes('path'),
  edit: tools.writes('path'),
  apply_patch: (input, cwd) => tools.patching(optionalText(input, 'patch') ?? text(input, 'input'), cwd),
  grep,
  rg: grep,
  glob: (input, cwd) => folders(input).flatMap((folder) => tools.listing(folder, text(input, 'pattern'), cwd)),
  web_fetch: tools.fetches,
  web_search: tools.searchesWeb,
  ...tools.harmless('read_bash', 'stop_bash', 'list_bash', 'read_powershell', 'stop_powershell', 'list_powershell'),
  ...tools.harmless('task', 'read_agent', 'write_agent', 'list_agents', 'skill', 'ask_user', 'task_complete'),
  ...tools.harmless('report_intent', 'update_todo', 'sql', 'exit_plan_mode', 'fetch_copilot_cli_documentation'),
  ...tools.harmless('session_store_sql'),
};

/** Text for a running shell, with keys such as `{enter}`. It may as well answer a program's question. */
const types: tools.ToolReader = (input) => {
  const typed = optionalText(input, 'input') ?? '';
  if (/\{(left|right|backspace)\}/i.test(typed)) throw new Error('A line that is edited with keys cannot be judged.');
  const target = typed.replace(/\{(up|down)\}/gi, '').replace(/\{enter\}|\r\n?/gi, '\n');
  return target.trim() === '' ? [] : [{ kind: 'shell', target: target.trim() }];
};

export const COPILOT_CLI_TOOLS: tools.Toolbox = {
  engine: 'copilot-cli',
  plain: PLAIN,
  special: { write_bash: types, write_powershell: types },
};

/** A hook that is registered as `PreToolUse` gets snake_case fields, and these names for the same tools. */
const PASCAL_TOOLS = new Map(
  Object.entries({ Bash: 'bash', Read: 'view', Write: 'create', Edit: 'edit', Grep: 'grep', Glob: 'glob' }),
);

function inCamelCase(payload: Fields): Fields {
  if (payload.hook_event_name !== 'PreToolUse') return payload;
  const tool = text(payload, 'tool_name');
  const { cwd, session_id: sessionId, tool_input: toolArgs } = payload;
  return { cwd, sessionId, toolName: PASCAL_TOOLS.get(tool) ?? tool, toolArgs };
}

/** A patch comes as bare text, and older releases send all arguments as JSON text. */
function argumentsOf(payload: Fields): Fields {
  const given = payload.toolArgs;
  if (typeof given !== 'string') return fields(given, '"toolArgs"');
  return given.startsWith('{') ? fields(JSON.parse(given), '"toolArgs"') : { input: given };
}

function toolUse(payload: Fields, cwd: string): tools.ToolUse {
  const tool = text(payload, 'toolName');
  const splits = tools.mcpSplits(tool, '-');
  if (splits.length > 0) return tools.respelt(tool, splits, /[^\w-]/);
  const use = tools.useOf(COPILOT_CLI_TOOLS, tool, argumentsOf(payload), cwd);
  return tool === 'powershell' ? { ...use, partial: true } : use;
}

const decision = (permissionDecision: string, permissionDecisionReason: string): object => ({
  permissionDecision,
  permissionDecisionReason,
});

export const copilotCliHook: HookProtocol = protocol({
  read(json) {
    const payload = inCamelCase(fields(json, 'payload'));
    const cwd = directory(payload, 'cwd');
    const session = text(payload, 'sessionId');
    return {
      event: 'tool',
      session,
      sessionDir: cwd,
      cwd,
      model: null,
      input: tools.decoded(payload.toolArgs),
      ...toolUse(payload, cwd),
    };
  },
  prompts: () => true,
  denial: (reason) => decision('deny', reason),
  ask: (reason) => saying(decision('ask', reason)),
  allow: (reason) => saying(decision('allow', reason)),
});

/** It does not name its events. Only the one after a tool has a result. */
export const copilotCliLaterEvents: LaterEvents = {
  ran: [],
  ended: [],
  read(payload) {
    const { toolResult } = payload;
    if (!isObject(toolResult)) return null;
    const refused = toolResult.resultType === 'denied' || toolResult.resultType === 'rejected';
    return { session: text(payload, 'sessionId'), outcome: refused ? 'rejected' : 'approved', call: callOf(payload) };
  },
};
