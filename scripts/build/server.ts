import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { transformFile } from '@swc/core';

/** Compiles the server and the `govern` command into dist/, file by file. Types are checked by `npm run typecheck`. */
export async function buildServer(): Promise<void> {
  await Promise.all(['src', 'projections', 'migrations'].map(compileFolder));
}

async function compileFolder(folder: string): Promise<void> {
  await rm(join('dist', folder), { recursive: true, force: true });
  const sources = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.ts'));
  await Promise.all(sources.map((name) => compile(join(folder, name))));
}

async function compile(source: string): Promise<void> {
  const { code } = await transformFile(source, { sourceMaps: false });
  const output = join('dist', source.replace(/\.ts$/, '.js'));
  await mkdir(dirname(output), { recursive: true });
  await writeFile(output, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
}
