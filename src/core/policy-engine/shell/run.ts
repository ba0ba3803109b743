import { ANY_DEPTH } from '../disk/search.js';
import { baseName, HOLE } from '../text.js';
import { readings, type Arguments, type Option } from './arguments.js';
import type { Call } from './call.js';
import type { Compiled } from './compile.js';
import { settleRow } from './conditions.js';
import { isOwnProgram, isProjectTool, runOwnFile, runOwnTask } from './own-files.js';
import { isTail, type Operand, type Program, type Tail } from './program.js';
import { findProgram, isPlainName } from './programs/index.js';
import { applyRole, assign, type Role } from './roles.js';
import { noteDestructiveVerb, noteLaunchedCommand } from './strangers.js';
import { isScriptName } from './tasks.js';
import { withMatches } from './touch.js';
import { asksForHelp, isAccountedFor, noteOperations, noteTextValues } from './understanding.js';
import { isKnown, literal, UNKNOWN_WORDS, type Arg } from './words.js';

const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;

/** Strips one layer from a command, and notes what its program does. */
export function runCommand(call: Call, all: readonly Arg[]): void {
  const start = all.findIndex(({ text }) => !ASSIGNMENT.test(text));
  for (const word of start < 0 ? all : all.slice(0, start)) assign(call, word, start >= 0);
  const words = start === 0 ? all : all.slice(start < 0 ? all.length : start);
  const [first, ...args] = words;
  if (!first) return call.does('inspect');

  const matched = withMatches(words, call.line, call.at);
  if (matched) {
    call.line.count(matched);
    const settled = matched.map(({ glob, ...word }) => word);
    runCommand(call.inner(), settled);
  }
  call.command.forms.push(words);
  if (!isKnown(first) || first.glob || first.text.includes(ANY_DEPTH)) call.command.dynamic = true;
  // An empty variable in front leaves the next word to be the program.
  if (first.splits && first.text === HOLE) return runCommand(call.inner(), args);

  const file = baseName(first.text);
  // Where letter case does not count, `DD` runs dd; zsh runs it for `=dd`.
  const name = file.toLowerCase().replace(/^=|\.exe$|\r$/g, '');
  for (const spelling of new Set([file, name])) {
    if (spelling !== first.text) call.command.forms.push([literal(spelling), ...args]);
  }
  const program = findProgram(name);
  if (!isPlainName(name) || (name !== first.text && !isProjectTool(call, first.text))) call.unclear();
  if (program) runProgram(call, program, { name: [literal(name)], options: [] }, args);
  else runStranger(call, first.text, args);
}

function runStranger(call: Call, path: string, words: readonly Arg[]): void {
  if (isOwnProgram(call, path)) runOwnFile(call, path, words);
  // Only a known program can be wholly understood, even in the project: any text at all can be saved as `./x.sh`.
  call.unclear();
  // What follows a test runner names the tests.
  if (!/tests?(\.\w+)?$/.test(path)) noteDestructiveVerb(call, words);
  noteLaunchedCommand(call, words, runCommand, isPlainName);
}

/** The words that led to a row: the program and its subcommands, and the options among them. */
interface Path {
  readonly name: readonly Arg[];
  readonly options: readonly Option[];
}

function runProgram(call: Call, compiled: Compiled, path: Path, words: readonly Arg[]): void {
  const { program: row, valued } = compiled;
  const start = call.at;
  call.line.spend(words.reduce((sum, { text }) => sum + text.length, path.name.length + words.length));
  for (const given of readings(row.before?.(words) ?? words, compiled)) {
    call.at = start;
    call.name = path.name.map(({ text }) => text);
    const options = [...path.options, ...given.options];
    const program = settleRow(row, { ...given, options }, compiled);
    if (program.privileged) call.confirm(`uses ${path.name[0]?.text}`);
    const values = given.options.flatMap(({ name, value }) => {
      const role = valued.get(name);
      return role && value ? [{ role, value }] : [];
    });
    // A change of folder holds for the options before it too.
    for (const { role, value } of values.sort((a, b) => Number(b.role === 'folder') - Number(a.role === 'folder'))) {
      applyRole(role, value, { call, program, given });
    }
    noteTextValues(call, given, compiled);
    const isHelp = asksForHelp(row, path.name.length, words);
    if (!isHelp && !isAccountedFor(given, compiled)) call.unclear();
    if (!isHelp) program.then?.(call, given, runCommand);
    if (row.verbs) {
      const verb = words.findIndex((word) => word === given.operands[0]);
      call.command.forms.push([...path.name, ...given.operands], [...path.name, ...words.slice(Math.max(verb, 0))]);
    }
    const onward = { name: path.name, options: row.keepsOptions ? [] : options };
    if (row.commands && runSubcommand(call, compiled, onward, given)) {
      for (const operation of [program.also ?? []].flat()) call.does(operation, program.risk);
      continue;
    }
    if (isHelp) call.does('inspect');
    else noteOperations(call, compiled, program, { ...given, options });
    applyOperands(call, program, given);
  }
}

function runSubcommand(call: Call, compiled: Compiled, path: Path, given: Arguments): boolean {
  const [first, ...rest] = given.operands;
  if (!first) return false;
  call.command.forms.push([...path.name, ...given.operands]);
  if (!isKnown(first) && Object.keys(compiled.program.commands ?? {}).length > 0) call.command.dynamic = true;
  const subcommand = compiled.subcommand(first.text);
  if (subcommand) runProgram(call, subcommand, { ...path, name: [...path.name, first] }, rest);
  if (given.doubtful.includes(0) && rest.length > 0) runProgram(call.inner(), compiled, path, rest);
  return subcommand !== undefined;
}

const roleOf = (kind: Operand): Role => kind.replace('...', '') as Role;

function applyOperands(call: Call, program: Program, given: Arguments): void {
  const kinds = program.operands ?? [];
  const repeated = kinds.findIndex((kind) => kind.endsWith('...'));
  const isDefaulted =
    program.otherwise &&
    given.operands.length === repeated &&
    !(program.prefersInput && call.scope.input !== undefined);
  const operands = isDefaulted ? [...given.operands, literal(program.otherwise)] : given.operands;
  const context = { call, program, given: { ...given, operands } };

  for (const [index, operand] of operands.entries()) {
    const fromEnd = kinds.length - (operands.length - index);
    const kind = repeated < 0 || index < repeated ? kinds[index] : kinds[Math.max(repeated, fromEnd)];
    if (kind === undefined) return;
    if (isTail(kind)) return applyTail(call, kind, operands.slice(index));
    applyRole(roleOf(kind), operand, context);
    // An unquoted variable can hold the operands that follow it as well.
    const next = operand.splits && index !== repeated ? kinds[index + 1] : undefined;
    if (next === 'command') call.command.dynamic = true;
    else if (next && !isTail(next)) applyRole(roleOf(next), UNKNOWN_WORDS, context);
  }
}

function applyTail(call: Call, tail: Tail, words: readonly Arg[]): void {
  const script = words.map(({ text }) => text).join(' ');
  if (tail === 'command') runCommand(call.inner(), words);
  if (tail === 'task-or-command') runTaskOrCommand(call, words);
  if (tail === 'script-words') call.script(script);
  if (tail === 'remote-script') call.remoteScript(script, call.scope.input);
}

/** `pnpm X` runs the project's script of that name, or else one of its tools. */
function runTaskOrCommand(call: Call, words: readonly Arg[]): void {
  const name = words[0]?.text ?? '';
  if (findProgram(name)) return runCommand(call.inner(), words);
  call.command.forms.push(words);
  runOwnTask(call, name, words.slice(1));
  // Where the project has no such script, any program on the path is run.
  if (!isScriptName(name)) call.unclear();
}
