import { dirname, resolve } from 'node:path';
import { readIfPresent } from './files.js';

export interface GitSetting {
  /** Lower case, like `name`. */
  readonly section: string;
  readonly subsection: string;
  readonly name: string;
  readonly value: string;
}

const MAX_INCLUDE_DEPTH = 10;
const HEADER = /^\s*\[([\w-]+)(?:\.([\w.-]+)|\s+"((?:[^"\\]|\\.)*)")?\]/;
const ASSIGNMENT = /^\s*([a-z][\w-]*)\s*=(.*)$/i;
const VALUE_PART = /\\(.)|"|[^\\"]/g;

/** One git settings file and those that its `include.path` names, in order. */
export function readGitConfig(path: string, depth = 0): GitSetting[] {
  const text = depth > MAX_INCLUDE_DEPTH ? '' : (readIfPresent(path)?.toString() ?? '');
  const settings: GitSetting[] = [];
  let section = '';
  let subsection = '';
  for (const line of text.replace(/^([^#;\n]*)\\\r?\n/gm, '$1').split(/\r?\n/)) {
    const header = HEADER.exec(line);
    if (header) {
      section = (header[1] ?? '').toLowerCase();
      subsection = header[2]?.toLowerCase() ?? unquote(`"${header[3] ?? ''}"`);
    }
    const [, name, written] = ASSIGNMENT.exec(line.slice(header?.[0].length)) ?? [];
    if (name === undefined || written === undefined) continue;
    const setting = { section, subsection, name: name.toLowerCase(), value: unquote(written) };
    if (section === 'include' && setting.name === 'path') {
      settings.push(...readGitConfig(resolve(dirname(path), setting.value), depth + 1));
    } else settings.push(setting);
  }
  return settings;
}

function unquote(written: string): string {
  let value = '';
  let quoted = false;
  for (const [part, escaped] of written.matchAll(VALUE_PART)) {
    if (part === '"') quoted = !quoted;
    else if (!quoted && (part === '#' || part === ';')) break;
    else value += escaped ?? part;
  }
  return value.trim();
}
