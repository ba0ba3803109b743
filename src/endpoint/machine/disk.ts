import { opendirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { isObject } from '../../core/is-object.js';
import type { Files } from '../../core/policy-engine/index.js';
import { hasCode } from '../errors.js';
import { workTreeAt } from './repository.js';

/** What a decision sees of this machine. A path that cannot be looked at is one that the agent cannot follow either. */
export const DISK: Files = {
  realPath: (path) => attempt(() => realpathSync.native(path), null),
  readLink: (path) => attempt(() => readlinkSync(path), null),
  isFolder: (path) => attempt(() => statSync(path).isDirectory(), false),
  list: (folder, limit) => attempt(() => firstNames(folder, limit), []),
  workTreeAt: (folder) => attempt(() => workTreeAt(folder), { root: folder }),
  ignoresCase: process.platform === 'darwin',
};

function firstNames(folder: string, limit: number): string[] {
  const names: string[] = [];
  const entries = opendirSync(folder);
  try {
    for (let entry = entries.readSync(); entry && names.length < limit; entry = entries.readSync()) {
      names.push(entry.name);
    }
  } finally {
    entries.closeSync();
  }
  return names;
}

/** What the file system tells every process alike. */
const PLAIN_FAILURES = ['ENOENT', 'ENOTDIR', 'EISDIR', 'EINVAL', 'ELOOP', 'ENAMETOOLONG'];
let hindered = 0;

/** How many attempts have failed for a cause that another process might not meet, such as a missing right. */
export function hinderedLooks(): number {
  return hindered;
}

export function attempt<T>(look: () => T, otherwise: T): T {
  try {
    return look();
  } catch (error) {
    if (isObject(error) && 'syscall' in error && !hasCode(error, ...PLAIN_FAILURES)) hindered += 1;
    return otherwise;
  }
}
