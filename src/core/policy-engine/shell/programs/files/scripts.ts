import { HOLE } from '../../../text.js';
import type { Call } from '../../call.js';

const BRACKET = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:[a-z]+:\]|\[(?![:.=])|[^\][\n])*\]`;
const regexUpTo = (end: string): string => String.raw`(?:(?!${end})(?:\\[^]|${BRACKET}|[^\\[\n]))*${end}`;
const textUpTo = (end: string): string => String.raw`(?:(?!${end})(?:\\[^]|[^\\\n]))*${end}`;

/** An address or a command of sed that neither opens a file nor runs a shell. */
const SED_STEP = [
  String.raw`[\s;{}!,\d$~+]+|#[^\n]*|[aic](?:\\[^]|[^\\\n])*\\?`,
  String.raw`\/${regexUpTo('\\/')}[IM]*|\\([^\\\n[])${regexUpTo('\\1')}[IM]*`,
  String.raw`(?:s([^\\\n[])${regexUpTo('\\2')}${textUpTo('\\2')}[gpiImM\d]*|y([^\\\n[])${textUpTo('\\3')}${textUpTo('\\3')}` +
    String.raw`|[:btT] *\w*|[lqQ] *\d*|[=dDFgGhHnNpPxz])(?=[ \t]*(?:[;}#\n]|$))`,
].join('|');

/** Null for a script that may write a file or run a shell. */
function filesReadBy(script: string): string[] | null {
  const step = new RegExp(`${SED_STEP}|[rR][ \\t]*(?<file>[^\\n]+)`, 'y');
  const files: string[] = [];
  while (step.lastIndex < script.length) {
    const found = step.exec(script);
    if (!found) return null;
    if (found.groups?.file) files.push(found.groups.file);
  }
  return script.includes(HOLE) ? null : files;
}

const SED_FILE_COMMAND = /(?:^|[;{}\d$/])\s{0,8}([rRwWe]) +([^\n]+)/gm;

/** The plain spellings of commands that open files or run a shell are guesses, so they only tighten. */
export function readSedScript(call: Call, script: string): void {
  const read = filesReadBy(script);
  if (read) return read.forEach((file) => call.read(file, { tentative: true }));
  call.unclear();
  for (const [, command = '', text = ''] of script.matchAll(SED_FILE_COMMAND)) {
    if (command === 'e') call.possibleScript(text);
    else call[command.toLowerCase() === 'r' ? 'read' : 'write'](text, { tentative: true });
  }
}

/** A string, a comment, or a regular expression where no division can stand. */
const AWK_TEXT = String.raw`"(?:\\[^]|[^"\\\n])*"|#[^\n]*|(?<=(?:^|[(,~!&|{};=\n]) {0,40})\/${regexUpTo('\\/')}`;
const MAX_AWK_CHARACTERS = 4000;

function isPlainAwk(script: string): boolean {
  if (script.length > MAX_AWK_CHARACTERS || /\0|system|getline|ENVIRON|ARG[CV]|SYMTAB|\\\n/.test(script)) return false;
  const bare = script.replace(new RegExp(AWK_TEXT, 'g'), '""');
  // A slash that is left may start a regular expression after all, and then a quote in it is no quote.
  const isDoubtful = /\/[^\n]*\//.test(script) && bare.includes('/');
  const code = isDoubtful ? script : bare;
  const redirects = (statement: string): boolean => /print[^]*>/.test(statement);
  const statements = isDoubtful ? [code] : code.split(/[;}]/);
  return !/@|(?<!\|)\|(?!\|)/.test(code) && !statements.some(redirects);
}

/** Likewise for awk's `system("…")`, `> "file"`, `getline < "file"` and pipes. */
export function readAwkScript(call: Call, script: string): void {
  if (isPlainAwk(script)) return;
  call.unclear();
  for (const [, use = '', text = ''] of script.matchAll(/(system\(|[<>|]) {0,8}"([^"]*)"/g)) {
    if (use === '<') call.read(text, { tentative: true });
    else if (use === '>') call.write(text, { tentative: true });
    else call.possibleScript(text);
  }
  for (const [, text = ''] of script.matchAll(/"([^"]*)" {0,8}\|&? {0,8}getline/g)) call.possibleScript(text);
}
