import { hash } from 'node:crypto';
import { chmod, readFile } from 'node:fs/promises';
import { build, type BuildOptions } from 'esbuild';

// CommonJS, because Node starts it faster than a module.
const OPTIONS = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
} satisfies BuildOptions;

/** Bundles `keystone-agent` into one file that needs only Node, and gives the folders of the packages in it. */
export async function buildEndpoint(outfile = 'dist/keystone-agent.cjs'): Promise<string[]> {
  const { version } = JSON.parse(await readFile('package.json', 'utf8')) as { version: string };
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    entryPoints: ['src/endpoint/main.ts'],
    define: { KEYSTONE_AGENT_VERSION: JSON.stringify(version) },
    write: false,
    metafile: true,
  });
  const source = `(function (require) {${outputFiles.map(({ text }) => text).join('')}})`;
  await build({
    ...OPTIONS,
    entryPoints: ['src/endpoint/launch/main.ts'],
    define: { AGENT_SOURCE: JSON.stringify(source), AGENT_SHA256: JSON.stringify(hash('sha256', source)) },
    banner: { js: '#!/usr/bin/env node' },
    outfile,
  });
  await chmod(outfile, 0o755);
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  return [...new Set(packages)];
}
