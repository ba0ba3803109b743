import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { WorkTree } from '../../core/policy-engine/index.js';
import { readGitConfig, type GitSetting } from './git-config.js';
import { readIfPresent } from './files.js';

export interface Repository {
  /** The top of the work tree. */
  readonly root: string;
  readonly gitDir: string;
}

/** Reads `.git` itself: running git would be slow, and would obey the user's PATH, GIT_* and global settings. */
export function findRepository(start: string): Repository | null {
  for (let root = start; ; root = dirname(root)) {
    const gitDir = gitDirAt(root);
    if (gitDir !== null) return { root, gitDir };
    if (dirname(root) === root) return null;
  }
}

/** Undefined when HEAD is detached or is kept in a reftable. */
export function branchOf({ gitDir }: Repository): string | undefined {
  const branch = /^ref:\s*refs\/heads\/(.+)$/.exec(readLine(join(gitDir, 'HEAD')) ?? '')?.[1];
  return branch === '.invalid' ? undefined : branch;
}

/** `root` is a real path. */
export function workTreeAt(root: string): WorkTree | null {
  const gitDir = gitDirAt(root);
  if (gitDir === null) return null;
  return { root, branch: branchOf({ root, gitDir }), repository: sharedFolderOf(root, realpathSync.native(gitDir)) };
}

/** Anyone can write a `.git` file or link, so a linked work tree counts only when its repository points back to it. */
function sharedFolderOf(root: string, gitDir: string): string | undefined {
  const dotGit = join(root, '.git');
  if (gitDir === dotGit) return gitDir;
  const listed = basename(dirname(gitDir)) === 'worktrees' ? readLine(join(gitDir, 'gitdir')) : undefined;
  const isListed = listed !== undefined && realpathSync.native(dirname(resolve(gitDir, listed))) === root;
  return isListed ? dirname(dirname(gitDir)) : undefined;
}

/** Where the settings are kept. A linked work tree has them in its repository's folder. */
export function commonDirOf({ gitDir }: Repository): string {
  return resolve(gitDir, readLine(join(gitDir, 'commondir')) ?? '.');
}

/** The URL that the repository's own settings give for `origin`. */
export function originOf(repository: Repository): string | null {
  const settings = readGitConfig(join(commonDirOf(repository), 'config'));
  const url = settings.find((s) => s.section === 'remote' && s.subsection === 'origin' && s.name === 'url')?.value;
  return url ? expandAlias(url, settings) : null;
}

function expandAlias(url: string, settings: readonly GitSetting[]): string {
  const [alias] = settings
    .filter((s) => s.section === 'url' && s.name === 'insteadof' && url.startsWith(s.value))
    .sort((a, b) => b.value.length - a.value.length);
  return alias ? alias.subsection + url.slice(alias.value.length) : url;
}

/** In a linked work tree or a submodule, `.git` is a file that names the real folder. */
function gitDirAt(root: string): string | null {
  const dotGit = join(root, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (!stats) return null;
  const named = stats.isDirectory() ? '.git' : /^gitdir:\s*(.+)$/.exec(readLine(dotGit) ?? '')?.[1];
  if (named === undefined) return null;
  const gitDir = resolve(root, named);
  // Like git, pass over a `.git` that is no repository, so that an empty one cannot hide the project around it.
  return statSync(join(gitDir, 'HEAD'), { throwIfNoEntry: false }) ? gitDir : null;
}

function readLine(path: string): string | undefined {
  return readIfPresent(path)?.toString().trim();
}
