import { matches, wildcard } from '../patterns/wildcard.js';
import { remembered } from '../remembered.js';
import { namesIn, type Syntax } from './arguments.js';
import { rowOf } from './conditions.js';
import { isTail, type Change, type Family, type Program, type ProgramTable } from './program.js';
import type { Role } from './roles.js';

/** A row made ready for reading arguments. */
export interface Compiled extends Syntax {
  readonly program: Program;
  readonly valued: ReadonlyMap<string, Role>;
  /** With the negations of the options that `when` asks about, since those can undo another spelling of them. */
  readonly unsafe: ReadonlySet<string>;
  /** Some option or operand makes it do something else, so a word that is not known could. */
  readonly steerable: boolean;
  readonly subcommand: (name: string) => Compiled | undefined;
}

const STEERING_ROLES: readonly string[] = ['script', 'possible-script', 'code', 'write', 'write-tree', 'edit'];

/** The row and all that `verbs` and `when` can make of it. */
function variantsOf(row: Program): Program[] {
  const changes = [...Object.values(row.verbs ?? {}), ...Object.values(row.when ?? {})];
  return [row, ...changes.flatMap((change) => variantsOf(rowOf(change)))];
}

function flagsIn(list: string | undefined, wholeWords: boolean): string[] {
  return namesIn(list).flatMap((name) =>
    wholeWords || !/^-[^-*]{2,}$/.test(name) ? name : [...name.slice(1)].map((letter) => `-${letter}`),
  );
}

/**
 * Finds rows by name, and compiles each when it is first found. A name with a star is tried after the plain ones.
 * Given the `keys` of each family's table, it builds only the tables that have a wanted row.
 */
export function lookupIn(
  families: readonly Family[],
  { parent, keys }: { parent?: Compiled; keys?: readonly (readonly string[])[] } = {},
): (name: string) => Compiled | undefined {
  const tables: ProgramTable[] = [];
  // A short-lived process looks up a few names, so the keys are searched and not indexed.
  const rowWhere = (hint: string, test: (listed: string) => boolean): Change | undefined => {
    for (const [index, build] of families.entries()) {
      const table = (): ProgramTable => (tables[index] ??= build());
      const key = (keys?.[index] ?? Object.keys(table())).find(
        (names) => names.includes(hint) && namesIn(names).some(test),
      );
      if (key !== undefined) return table()[key];
    }
    return undefined;
  };
  return remembered((name) => {
    const row =
      rowWhere(name, (listed) => listed === name) ?? rowWhere('*', (listed) => matches(wildcard(listed), name));
    return row && compileProgram(rowOf(row), parent);
  });
}

function compileProgram(row: Program, parent?: Compiled): Compiled {
  const program = { ecosystem: parent?.program.ecosystem, wholeWords: parent?.wholeWords, ...row };
  const wholeWords = program.wholeWords ?? false;
  const inherited = parent?.program.keepsOptions ? undefined : parent;
  const variants = variantsOf(row);
  const valued = new Map(inherited?.valued);
  const listed = variants.flatMap(({ flags }) => flagsIn(flags, wholeWords));
  for (const name of listed) valued.delete(name);
  for (const [role, names] of variants.flatMap(({ options }) => Object.entries(options ?? {}))) {
    for (const name of namesIn(names)) valued.set(name, role as Role);
  }
  const unsafe = new Set([...(inherited?.unsafe ?? []), ...variants.flatMap(({ unsafe }) => namesIn(unsafe))]);
  const conditions = variants.flatMap(({ when, dryRun }) => [dryRun, ...Object.keys(when ?? {})]);
  const asked = conditions.flatMap(namesIn).map((entry) => entry.replace(/=.*/, ''));
  const flags = new Set([...(inherited?.flags ?? []), ...listed, ...asked, ...unsafe]);
  const negations = asked.map((name) => `--no-${name.slice(2)}`).filter((name) => !flags.has(name));
  const tail = row.operands?.findIndex(isTail) ?? -1;
  let subcommand: Compiled['subcommand'] | undefined;
  const compiled: Compiled = {
    program,
    valued,
    unsafe: new Set([...unsafe, ...negations]),
    flags,
    families: [...(inherited?.families ?? []), ...listed.filter((name) => name.includes('*')).map(wildcard)],
    steerable:
      unsafe.size > 0 ||
      variants.some(({ does, also, then }, index) => index > 0 && (does ?? also ?? then)) ||
      [...valued.values()].some((role) => STEERING_ROLES.includes(role)),
    wholeWords,
    stopAfter: row.commands ? 1 : tail < 0 ? Infinity : tail + (row.operands?.[tail] === 'ignored' ? 0 : 1),
    subcommand: (name) => (subcommand ??= lookupIn([() => row.commands ?? {}], { parent: compiled }))(name),
  };
  return compiled;
}
