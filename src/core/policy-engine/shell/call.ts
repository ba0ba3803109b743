import { posix } from 'node:path';
import { ANY_DEPTH } from '../disk/search.js';
import { under } from '../disk/site.js';
import type { Operation } from '../operations/names.js';
import { HOLE } from '../text.js';
import { Conduct } from './conduct.js';
import {
  either,
  NESTS_COMMAND,
  NESTS_SCRIPT,
  type Implied,
  type Line,
  type Scope,
  type SimpleCommand,
  type Whereabouts,
} from './line.js';
import { isWorkplace } from './places.js';
import { isInProject } from './own-files.js';
import type { Printed } from './printed.js';
import { isSideEffect } from './side-effects.js';
import { isStream, touchFile } from './touch.js';
import { UNKNOWN, type Arg } from './words.js';

/** The way back into the walk, for programs that are given shell text. */
export interface Shell {
  readonly line: Line;
  script(text: string, at: Whereabouts, scope: Scope): Whereabouts;
  expansions(text: string, at: Whereabouts, scope: Scope): void;
}

/** What a command leaves behind when it succeeds. */
interface Result {
  at: Whereabouts;
  moved?: boolean;
  /** It may have moved the shell even if it failed. */
  partly?: boolean;
  /** It cannot fail. */
  certain?: boolean;
  output?: string;
  printed?: Printed;
}

const SECRET_FILE =
  /(^|\/)(\.env(?!.*(example|sample|template))[\w.]*|id_(rsa|ecdsa|ed25519)|\.aws\/credentials|etc\/shadow|environ)$|\/run\/secrets\/./;

export type FileOptions = Pick<Implied, 'recursive' | 'tentative'>;

/** One program at work within a simple command. The program table says what it does by calling these methods. */
export class Call {
  /** The program and its subcommands, as far as they have been read. */
  name: readonly string[] = [];

  private constructor(
    readonly shell: Shell,
    readonly command: SimpleCommand,
    /** Where the program works. Options such as `-C` move it, and not the shell. */
    public at: Whereabouts,
    readonly scope: Scope,
    readonly result: Result,
  ) {}

  static begin(shell: Shell, words: readonly Arg[], plain: boolean, at: Whereabouts, scope: Scope): Call {
    const tentative = scope.tentative ?? false;
    const conduct = new Conduct();
    const command: SimpleCommand = {
      kind: 'shell',
      words,
      plain,
      forms: [],
      textValues: new Map(),
      tentative,
      dynamic: false,
      conduct,
    };
    shell.line.count(words);
    shell.line.add(command);
    return new Call(shell, command, at, scope, { at });
  }

  get line(): Line {
    return this.shell.line;
  }

  /** For a command that this one wraps: it is a further form of the same simple command. */
  inner(): Call {
    return new Call(this.shell, this.command, this.at, this.line.deeper(this.scope), this.result);
  }

  /** For a command that this one starts, and that is judged by itself. */
  nested(words: readonly Arg[]): Call {
    this.confirm(NESTS_COMMAND);
    return Call.begin(this.shell, words, true, this.at, this.line.deeper(this.scope));
  }

  /** `risk` says what would be lost and what to do instead. */
  does(operation: Operation, risk?: string): void {
    this.command.conduct.note(operation, risk);
    // Elsewhere, the same command runs someone else's code, or changes another repository.
    if (operation === 'project.run' && !isInProject(this, '.')) this.unclear();
    if (/^git\.(local|remote)$/.test(operation) && !isWorkplace('.', this.at, this.line.site)) this.unclear();
  }

  /** The command may do more than its operations say, so no rule for an operation allows it. */
  unclear(): void {
    this.command.conduct.understood = false;
  }

  confirm(why: string): void {
    this.line.confirm(why, this.scope);
  }

  script(text: string, input = this.scope.input): Whereabouts {
    this.confirm(NESTS_SCRIPT);
    // Unknown text can close a quote and add any command.
    if (text.includes(HOLE)) this.nested([UNKNOWN]).command.dynamic = true;
    const known = text.replace(/^\s*\0\s*$|\n\0$/, '');
    return this.shell.script(known, this.at, { ...this.line.deeper(this.scope), input });
  }

  scriptOnInput(): Whereabouts {
    return this.script(this.scope.input ?? HOLE, HOLE);
  }

  /** A script for a container or another machine. */
  remoteScript(text: string, input?: string): void {
    this.unclear();
    this.shell.script(text, this.at, { depth: this.line.deeper(this.scope).depth, tentative: true, input });
  }

  /** For a command that this one starts in a container or on another machine. */
  elsewhere(words: readonly Arg[]): Call {
    this.unclear();
    return Call.begin(this.shell, words, true, this.at, { ...this.line.deeper(this.scope), tentative: true });
  }

  /** A script that seems to run here. All that it would do counts, and only tightens. */
  likelyScript(text: string): void {
    this.shell.script(text, this.at, { depth: this.line.deeper(this.scope).depth, tentative: true, local: true });
  }

  /** A script that runs here if the program has use for it. */
  possibleScript(text: string): void {
    this.unclear();
    this.likelyScript(text);
  }

  /** For words that may be a command: what is noted of it stays apart, and it implies nothing. */
  guess(): Call {
    const command = { ...this.command, forms: [], conduct: new Conduct() };
    return new Call(
      this.shell,
      command,
      this.at,
      { depth: this.line.deeper(this.scope).depth, tentative: true },
      { at: this.at },
    );
  }

  read(target: string, options?: FileOptions): void {
    // File rules are for this machine, but what is printed on another still comes back.
    const isPrinted = this.scope.tentative && this.command.conduct.operations.includes('inspect');
    if (isPrinted && SECRET_FILE.test(target)) this.does('secret.reveal');
    touchFile(this.line, this.at, this.scope, this.attributed({ kind: 'file_read', target, ...options }));
  }

  write(target: string, options?: FileOptions): void {
    if (!options?.tentative && !isStream(target)) this.command.conduct.writes = true;
    touchFile(this.line, this.at, this.scope, this.attributed({ kind: 'file_write', target, ...options }));
  }

  /** Makes a folder of the program's own, as a clone does. */
  fills(folder: string): void {
    this.write(folder, { tentative: true });
    if (!isWorkplace(folder, this.at, this.line.site)) this.unclear();
  }

  imply(written: Implied): void {
    // What a search finds is known as a path, and not as a branch or a package.
    const action = written.target.includes(ANY_DEPTH) ? { ...written, target: HOLE } : written;
    this.line.imply(this.attributed(action), this.scope);
  }

  private attributed(action: Implied): Implied {
    return isSideEffect(action.kind, this.name) ? { ...action, sideEffectOf: this.command } : action;
  }

  /** A command can be read in several ways, and each reading adds a place where the shell may end up. */
  moveShell(to: Whereabouts): void {
    this.result.at = this.result.moved ? either(this.result.at, to) : to;
    this.result.moved = true;
  }

  /** Moves the program into a folder. */
  enter(folder: string): void {
    const folders = this.at.folders.map((from) => under(from, folder));
    const known = folders.map((path) => (path.includes(HOLE) ? HOLE : path));
    // `cd link/..` is taken by name, and `cd -P` by the disk, so both spellings are kept.
    const spellings = known.flatMap((path) =>
      this.line.site.files ? [posix.normalize(path), path] : posix.normalize(path),
    );
    this.at = either({ ...this.at, folders: [] }, { folders: spellings });
  }
}
