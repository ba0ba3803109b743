import { chmod, readFile } from 'node:fs/promises';
import { build } from 'esbuild';

/** Bundles `keystone-agent` into one file that needs only Node. CommonJS, because Node starts it faster than a module. */
export async function buildEndpoint(outfile = 'dist/keystone-agent.cjs'): Promise<void> {
  const { version } = JSON.parse(await readFile('package.json', 'utf8')) as { version: string };
  await build({
    entryPoints: ['src/endpoint/main.ts'],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    supported: { 'dynamic-import': false },
    banner: { js: '#!/usr/bin/env node' },
    define: { KEYSTONE_AGENT_VERSION: JSON.stringify(version) },
    logLevel: 'warning',
  });
  await chmod(outfile, 0o755);
}
