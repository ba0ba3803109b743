import { hash } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { chmod, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inspect, readText, writeText } from '../../working-copy/disk.js';
import { checkPath, InstructionFault } from '../../working-copy/entry.js';
import type { CollectionReport } from '../../working-copy/run.js';
import { hasCode } from '../errors.js';
import { readIfPresent } from '../machine/files.js';
import { commonDirOf, findRepository } from '../machine/repository.js';
import type { RunRecord } from './record.js';

export const RUNTIME_FOLDER = '.keystone-runtime';

export type Capture = Omit<CollectionReport, 'outcome'>;

/** A run's private folder in its workspace. No link is followed below the workspace. */
export class WorkingCopy {
  private readonly workspace: string;
  private readonly folder: string;
  private readonly entry: string;

  constructor({ workspace, id, entryFile }: Pick<RunRecord, 'workspace' | 'id' | 'entryFile'>) {
    this.workspace = workspace;
    this.folder = `${RUNTIME_FOLDER}/instruction-edits-${id}`;
    this.entry = this.inBundle(entryFile);
  }

  get entryPath(): string {
    return join(this.workspace, this.entry);
  }

  /** Comes before any other file, so that git never sees one. */
  async hideFromGit(): Promise<void> {
    // This covers a repository that is made later, or whose own folder is read-only.
    await writeText(this.workspace, `${RUNTIME_FOLDER}/.gitignore`, Buffer.from('*\n'));
    const repository = findRepository(this.workspace);
    if (!repository) return;
    try {
      const exclude = join(commonDirOf(repository), 'info/exclude');
      if (readIfPresent(exclude)?.toString().split(/\r?\n/).includes(`${RUNTIME_FOLDER}/`)) return;
      mkdirSync(dirname(exclude), { recursive: true });
      appendFileSync(exclude, `\n${RUNTIME_FOLDER}/\n`);
    } catch (error) {
      if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS')) throw error;
    }
  }

  writeEntry(content: string): Promise<void> {
    return writeText(this.workspace, this.entry, Buffer.from(content));
  }

  /** Read-only, since only the entry is collected. */
  async writeSupporting(path: string, content: string): Promise<void> {
    await writeText(this.workspace, this.inBundle(path), Buffer.from(content));
    await chmod(join(this.workspace, this.inBundle(path)), 0o400);
  }

  /** Returns the file's path. */
  async writeBeside(name: string, content: string): Promise<string> {
    await writeText(this.workspace, `${this.folder}/${name}`, Buffer.from(content));
    return join(this.workspace, this.folder, name);
  }

  async capture(): Promise<Capture> {
    try {
      const bytes = await readText(this.workspace, this.entry);
      if (bytes !== null) return { finding: 'captured', content: bytes.toString() };
      return { finding: (await inspect(this.workspace, `${this.folder}/instructions`)) ? 'missing' : 'lost' };
    } catch (error) {
      if (hasCode(error, 'INSTRUCTION_CONTENT_INVALID')) return { finding: 'invalid_content' };
      if (error instanceof InstructionFault || hasCode(error, 'EACCES', 'ELOOP')) return { finding: 'invalid_path' };
      throw error;
    }
  }

  /** Null unless the entry is there and valid. */
  async digest(): Promise<string | null> {
    const { content } = await this.capture();
    return content === undefined ? null : hash('sha256', content);
  }

  async remove(): Promise<void> {
    const stats = await inspect(this.workspace, this.folder).catch(() => null);
    if (stats) await rm(join(this.workspace, this.folder), { recursive: true, force: true });
  }

  private inBundle(path: string): string {
    return `${this.folder}/instructions/${checkPath(path)}`;
  }
}
