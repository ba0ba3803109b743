import { isObject } from '../../is-object.js';
import { optionalText, text, texts, textsWithin } from '../payload.js';
import * as tools from '../tools.js';

const PLAIN: tools.ToolTable = {
  Bash: tools.runs,
  PowerShell: tools.runs,
  Monitor: (input, cwd) => (isObject(input.ws) ? tools.fetches(input.ws, cwd) : tools.runs(input, cwd)),
  Read: tools.reads('file_path'),
  LSP: tools.reads('filePath'),
  Write: tools.writes('file_path'),
  Edit: tools.writes('file_path'),
  MultiEdit: tools.writes('file_path'),
  NotebookEdit: tools.writes('notebook_path'),
  Grep: (input, cwd) =>
    tools.searching(optionalText(input, 'path') ?? '.', optionalText(input, 'glob')?.match(/[^\s,]+/g) ?? [], cwd),
  Glob: (input, cwd) => tools.listing(optionalText(input, 'path') ?? '.', text(input, 'pattern'), cwd),
  WebFetch: tools.fetches,
  WebSearch: tools.searchesWeb,
  ReadMcpResourceTool: tools.readsResource,
  ReadMcpResourceDirTool: tools.readsResource,
  ...tools.harmless('Agent', 'Task', 'Skill', 'ToolSearch', 'AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode'),
  ...tools.harmless('TodoWrite', 'TaskCreate', 'TaskGet', 'TaskList', 'TaskUpdate', 'TaskOutput', 'TaskStop'),
  ...tools.harmless('BashOutput', 'KillShell', 'ListMcpResourcesTool', 'StructuredOutput'),
  ...tools.harmless('ListAgents', 'ReportFindings', 'ScheduleWakeup', 'CronList'),
  ...tools.harmless(
    'WaitForMcpServers',
    'RefreshMcpTools',
    'ReadNotifications',
    'CronDelete',
    'DeferredToolPlaceholder',
  ),
};

/** A tool that takes the files in these fields off the machine, or runs them. */
function takes(...names: string[]): tools.ToolReader {
  return (input, cwd) => textsWithin(names.map((name) => input[name])).flatMap((path) => tools.reading(path, cwd));
}

const SPECIAL: tools.ToolTable = {
  SendUserFile: takes('files'),
  SendUserMessage: takes('attachments'),
  Projects: takes('local_path'),
  Workflow: takes('scriptPath'),
  Artifact: (input, cwd) => [
    ...takes('file_path', 'file_paths', 'files')(input, cwd),
    ...texts(input, 'out_dir').flatMap((folder) => tools.writing(folder, cwd).map((a) => ({ ...a, recursive: true }))),
  ],
  ...tools.opaque('EnterWorktree', 'ExitWorktree', 'CronCreate', 'RemoteTrigger', 'PushNotification', 'SendMessage'),
};

export const CLAUDE_CODE_TOOLS: tools.Toolbox = { engine: 'claude-code', plain: PLAIN, special: SPECIAL };
