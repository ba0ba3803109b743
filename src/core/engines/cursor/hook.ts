import { posix } from 'node:path';
import { isObject } from '../../is-object.js';
import { protocol, saying } from '../answers.js';
import type { Action } from '../../policy-engine/model.js';
import type { HookAnswer, HookCall, HookProtocol } from '../engine.js';
import { directory, eventOf, type Fields, fields, optionalText, text, texts } from '../payload.js';
import * as tools from '../tools.js';

export const CURSOR_EVENTS = [
  'beforeShellExecution',
  'beforeMCPExecution',
  'beforeReadFile',
  'beforeTabFileRead',
  'preToolUse',
  'beforeSubmitPrompt',
] as const;

const pathOf = (input: Fields): string | undefined => optionalText(input, 'file_path') ?? optionalText(input, 'path');
const writes: tools.ToolReader = (input, cwd) => tools.writing(pathOf(input) ?? text(input, 'file_path'), cwd);

/** The project of a window with no folder open. Any real folder would gain what `./**` allows. */
const NO_FOLDER = '/nonexistent';

const PLAIN: tools.ToolTable = {
  Write: writes,
  StrReplace: writes,
  Delete: writes,
  Grep: (input, cwd) => tools.searching(pathOf(input) ?? '.', texts(input, 'glob'), cwd),
  WebFetch: tools.fetches,
  WebSearch: tools.searchesWeb,
  // Shell and Read are judged at their own events, which follow this one.
  ...tools.harmless('Shell', 'Read', 'Task', 'TodoWrite'),
};

/** Files and rules that go to the model with a prompt or a read. */
function attached({ attachments }: Fields, cwd: string): Action[] {
  const paths = [attachments]
    .flat()
    .filter(isObject)
    .flatMap((one) => optionalText(one, 'filePath') ?? pathOf(one) ?? []);
  return paths.flatMap((path) => tools.reading(path, cwd));
}

/** The innermost of the workspace's folders that holds the path. */
function rootOf(path: string | undefined, roots: readonly string[]): string | undefined {
  if (path === undefined) return undefined;
  return roots
    .filter((root) => `${posix.normalize(path)}/`.startsWith(posix.join(root, '/')))
    .sort((a, b) => b.length - a.length)[0];
}

function toolUse(event: (typeof CURSOR_EVENTS)[number], payload: Fields, cwd: string): tools.ToolUse {
  switch (event) {
    case 'beforeSubmitPrompt':
      return { ...tools.NO_TOOL, actions: attached(payload, cwd) };
    case 'beforeShellExecution':
      return tools.known('Shell', tools.runs(payload, cwd));
    case 'beforeReadFile':
    case 'beforeTabFileRead':
      return tools.known('Read', [...tools.reading(text(payload, 'file_path'), cwd), ...attached(payload, cwd)]);
    case 'beforeMCPExecution': {
      const tool = text(payload, 'tool_name');
      return tools.known(tool, [tools.mcpCall(text(payload, 'mcp_server_name'), tool)]);
    }
    case 'preToolUse': {
      const tool = text(payload, 'tool_name');
      if (tool.startsWith('MCP:')) return tools.known(tool, []);
      return tools.useOf({ engine: 'cursor', plain: PLAIN }, tool, fields(payload.tool_input, '"tool_input"'), cwd);
    }
  }
}

const proceed = ({ event }: HookCall): HookAnswer =>
  saying(event === 'prompt' ? { continue: true } : { permission: 'allow' });

export const cursorHook: HookProtocol = protocol({
  read(json, { home = NO_FOLDER } = {}) {
    const payload = fields(json, 'payload');
    const eventName = eventOf(payload, ...CURSOR_EVENTS);
    const roots = texts(payload, 'workspace_roots').map((root) =>
      directory({ workspace_roots: root }, 'workspace_roots'),
    );
    const cwd = tools.under(roots[0] ?? home, optionalText(payload, 'cwd') ?? '.');
    const use = toolUse(eventName, payload, cwd);
    const file = use.actions.find(({ kind }) => kind === 'file_read' || kind === 'file_write');
    const sessionDir = rootOf(file?.target, roots) ?? rootOf(cwd, roots) ?? roots[0] ?? (payload.cwd ? cwd : NO_FOLDER);
    // `model` names a variant of the model, and older releases send nothing else.
    const variant = optionalText(payload, 'model');
    const model = optionalText(payload, 'model_id') ?? variant ?? null;
    const isTab = eventName === 'beforeTabFileRead';
    const alias: Action[] = variant && variant !== model ? [{ kind: 'model', target: variant, tentative: true }] : [];
    return {
      event: eventName === 'beforeSubmitPrompt' ? 'prompt' : 'tool',
      // Tab belongs to no conversation, and its model is not the person's choice.
      session: isTab ? `tab ${sessionDir}` : text(payload, 'conversation_id'),
      sessionDir,
      otherDirs: roots.filter((root) => root !== sessionDir),
      cwd,
      input: tools.decoded(payload.tool_input),
      ...use,
      ...(isTab ? { model: null } : { model, actions: [...use.actions, ...alias] }),
    };
  },
  // Cursor documents `ask` for two events only, and nothing has shown that it holds in every mode.
  prompts: () => false,
  denial: (reason, call) =>
    call?.event === 'prompt'
      ? { continue: false, user_message: reason }
      : { permission: 'deny', user_message: reason, agent_message: reason },
  allow: (_, call) => proceed(call),
  // Under `failClosed` an empty answer counts as a failure.
  silence: proceed,
});
