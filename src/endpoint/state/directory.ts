import { accessSync, chmodSync, constants, existsSync, lchownSync, lstatSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isObject } from '../../core/is-object.js';
import { MANAGED_STATE_ROOT, OWN_STATE_FOLDER } from '../../core/sandbox/plan.js';
import { EndpointError, hasCode } from '../errors.js';
import { account } from '../machine/account.js';
import {
  isRoot,
  listIfPresent,
  makeReadableFolder,
  readIfPresent,
  writeAtomically,
  type WriteOptions,
} from '../machine/files.js';
import { having, type Shape } from './shapes.js';

export const STATE_FORMAT = 1;
export const HOOK_SOCKET = 'hook.sock';
/** On macOS. A longer path would be cut short without a word. */
export const MAX_SOCKET_PATH_BYTES = 103;

/**
 * What the hook has to write, and so belongs to the developer. None is nested: where root owns the directory itself,
 * the developer cannot swap a folder for a link and so steer root's writes.
 */
const FOLDERS = [
  'credentials',
  'manifests',
  'policies',
  'scripts',
  'projects',
  'sessions',
  'queue',
  'rejected',
  'notes',
  'runs',
] as const;

export type Folder = (typeof FOLDERS)[number];

export interface Owner {
  readonly uid: number;
  readonly gid: number;
}

export class StateDirectory {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
  }

  /** The one that root made for this user, or else the user's own. */
  static forCurrentUser(): StateDirectory {
    const user = account();
    if (!user) throw new EndpointError('this user has no home directory; name a state directory with --state-dir');
    const managed = join(MANAGED_STATE_ROOT, user.username);
    return new StateDirectory(existsSync(managed) ? managed : join(user.homedir, OWN_STATE_FOLDER));
  }

  file(...names: [Folder, string?] | [`${string}.json`]): string {
    return join(this.path, names[0], names[1] ?? '');
  }

  /** Beside the enrolment, so that only those who could forge that can replace it. */
  get socket(): string {
    return join(this.path, HOOK_SOCKET);
  }

  private isManagedByRoot(): boolean {
    return statSync(this.path).uid === 0 && existsSync(this.file('enrollment.json'));
  }

  /** Throws unless this process could keep state here. It changes nothing. */
  assertWritable(): void {
    let nearest = this.path;
    while (!existsSync(nearest)) nearest = dirname(nearest);
    if (!isRoot() && nearest === this.path && this.isManagedByRoot()) {
      throw new EndpointError(`root manages "${this.path}"; run this command with sudo and --user`);
    }
    if (!statSync(nearest).isDirectory()) throw new EndpointError(`"${nearest}" is not a folder`);
    accessSync(nearest, constants.W_OK);
  }

  /** With `developer`, root keeps the directory and what it trusts, and the developer gets only the folders. */
  create(developer?: Owner): void {
    this.assertWritable();
    makeReadableFolder(dirname(this.path));
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    if (developer) {
      if (statSync(this.path).uid !== 0) throw new EndpointError(`"${this.path}" must belong to root`);
      chmodSync(this.path, 0o755);
    }
    const owner = developer ?? statSync(this.path);
    for (const folder of FOLDERS) {
      const made = mkdirSync(this.file(folder), { recursive: true, mode: 0o700 }) !== undefined;
      if (isRoot() && (made || developer)) lchownSync(this.file(folder), owner.uid, owner.gid);
    }
  }

  /** Makes a deleted folder again, where this process may. It belongs to whoever has the others. */
  restoreFolders(): void {
    const present = listIfPresent(this.path);
    const missing = FOLDERS.filter((folder) => !present.includes(folder));
    if (missing.length === 0) return;
    const sibling = FOLDERS.find((folder) => present.includes(folder));
    const { uid, gid } = lstatSync(sibling ? this.file(sibling) : this.path);
    try {
      for (const path of missing.map((folder) => this.file(folder))) {
        if (mkdirSync(path, { recursive: true, mode: 0o700 }) && isRoot()) lchownSync(path, uid, gid);
      }
    } catch (error) {
      if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS')) throw error;
    }
  }

  /** Those in which their owner cannot write. */
  unusableFolders(): string[] {
    return FOLDERS.map((folder) => this.file(folder)).filter((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return !stats?.isDirectory() || (stats.mode & 0o700) !== 0o700;
    });
  }
}

export class DamagedRecord extends EndpointError {
  constructor(path: string, remedy?: string) {
    super(`"${path}" is damaged${remedy ? `; ${remedy}` : ''}`);
  }
}

/** Null when there is no such file. `remedy` tells a person what to do about a damaged one. */
export function readRecord<T extends object>(path: string, shape: Shape<T>, remedy?: string): T | null {
  const bytes = readIfPresent(path, { followLink: false });
  if (bytes === null) return null;
  let record: unknown;
  try {
    record = JSON.parse(bytes.toString());
  } catch {
    throw new DamagedRecord(path, remedy);
  }
  if (!isObject(record) || typeof record.format !== 'number') throw new DamagedRecord(path, remedy);
  const { format, ...fields } = record;
  if (format !== STATE_FORMAT) {
    throw new EndpointError(`"${path}" has format ${format}, and this keystone-agent reads format ${STATE_FORMAT}`);
  }
  if (!having(shape)(fields)) throw new DamagedRecord(path, remedy);
  return fields as T;
}

/** For a record that can be made again: a damaged one counts as absent. */
export function readReplaceable<T extends object>(path: string, shape: Shape<T>): T | null {
  try {
    return readRecord(path, shape);
  } catch (error) {
    if (error instanceof DamagedRecord) return null;
    throw error;
  }
}

export function writeRecord(path: string, fields: object, options?: WriteOptions): void {
  writeAtomically(path, JSON.stringify({ format: STATE_FORMAT, ...fields }) + '\n', options);
}
