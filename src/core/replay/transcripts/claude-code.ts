import { claudeCodeToolUse } from '../../engines/claude-code/hook.js';
import type { Fields } from '../../engines/payload.js';
import { isObject } from '../../is-object.js';
import { portable } from '../../policy-engine/disk/site.js';
import { placeAt } from '../past-call.js';
import { fieldsOrNone, textOrNone, type CallReader, type Transcript } from './transcript.js';

/** Tools of earlier releases, as the ones that took their place. */
function renamed(name: unknown, input: unknown): Fields {
  const { path, notebook_path } = fieldsOrNone(input);
  if (name === 'LS' || name === 'NotebookRead') {
    return { tool_name: 'Read', tool_input: { file_path: path ?? notebook_path } };
  }
  return { tool_name: name === 'TodoRead' || name === 'KillBash' ? 'TodoWrite' : name, tool_input: input };
}

export class ClaudeCodeTranscript implements Transcript {
  private root: string | undefined;

  /** `folders` are the names in the file's path. One of them spells the folder that the session began in. */
  constructor(private readonly folders: readonly string[]) {}

  callsIn(line: Fields): CallReader[] {
    const cwd = textOrNone(line.cwd);
    if (cwd) this.root ??= this.rootAbove(cwd);
    // A subagent's turns also stand in its parent's file, as progress.
    const turn = line.type === 'progress' ? fieldsOrNone(fieldsOrNone(line.data).message) : line;
    const { content } = fieldsOrNone(turn.message);
    if (!Array.isArray(content)) return [];
    const branch = line.gitBranch === 'HEAD' ? undefined : textOrNone(line.gitBranch);
    const place = placeAt(cwd, this.root, branch);
    return content
      .filter(isObject)
      .filter(({ type }) => type === 'tool_use')
      .map(({ id, name, input }) => () => {
        const { actions, lostInNames } = claudeCodeToolUse(renamed(name, input), portable(cwd ?? this.root ?? '.'));
        return { id: textOrNone(id), actions, lostInNames, place };
      });
  }

  /** A subagent may begin deep inside the project. */
  private rootAbove(cwd: string): string {
    const spelled = cwd.replace(/[^a-zA-Z0-9]/g, '-');
    const isAbove = (name: string): boolean =>
      name !== '' && spelled.startsWith(name) && /[\\/]/.test(cwd.charAt(name.length));
    return cwd.slice(0, this.folders.find(isAbove)?.length);
  }
}
