import { chmod, readFile } from 'node:fs/promises';
import { build } from 'esbuild';

/**
 * Bundles `keystone-agent` into one file that needs only Node, and gives the folders of the packages in it.
 * CommonJS, because Node starts it faster than a module.
 */
export async function buildEndpoint(outfile = 'dist/keystone-agent.cjs'): Promise<string[]> {
  const { version } = JSON.parse(await readFile('package.json', 'utf8')) as { version: string };
  const { metafile } = await build({
    entryPoints: ['src/endpoint/main.ts'],
    outfile,
    bundle: true,
    minify: true,
    metafile: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    supported: { 'dynamic-import': false },
    banner: { js: '#!/usr/bin/env node' },
    define: { KEYSTONE_AGENT_VERSION: JSON.stringify(version) },
    logLevel: 'warning',
  });
  await chmod(outfile, 0o755);
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  return [...new Set(packages)];
}
