import { hash } from 'node:crypto';
import { chmod, cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { clientBeside } from '../../src/core/engines/hook-command.js';
import { FAMILIES } from '../../src/core/policy-engine/shell/programs/index.js';
import { CLIENT } from '../../src/endpoint/install/client-text.js';
import { runtimeFolder } from '../../src/endpoint/launch/code-cache.js';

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

const RUNTIME = 'node_modules/@anthropic-ai/sandbox-runtime';
const HELPERS = ['seccomp/x64/apply-seccomp', 'seccomp/arm64/apply-seccomp', 'java-proxy-agent/srt-proxy-agent.jar'];

/** esbuild leaves regular expressions as they are, and one such character doubles the size of the text in memory. */
function inAscii(code: string): string {
  return code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Gives the files that went into it. */
async function buildSandboxRuntime(folder: string): Promise<string[]> {
  const { metafile } = await build({
    ...OPTIONS,
    entryPoints: ['src/endpoint/sandbox/runtime.ts'],
    // The runtime looks for its helpers beside its own file.
    define: { 'import.meta.url': 'BUNDLE_URL' },
    banner: { js: "'use strict'; const BUNDLE_URL = require('node:url').pathToFileURL(__filename).href;" },
    outfile: join(folder, 'index.cjs'),
    metafile: true,
  });
  for (const helper of HELPERS) await cp(join(RUNTIME, 'vendor', helper), join(folder, 'vendor', helper));
  return Object.keys(metafile.inputs);
}

/**
 * Bundles `keystone-agent` into one file that needs only Node, with the hook's client and the sandbox runtime beside it,
 * and gives the folders of the packages in them.
 */
export async function buildEndpoint(outfile = 'dist/keystone-agent.cjs'): Promise<string[]> {
  const { version } = JSON.parse(await readFile('package.json', 'utf8')) as { version: string };
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    entryPoints: ['src/endpoint/main.ts'],
    define: {
      KEYSTONE_AGENT_VERSION: JSON.stringify(version),
      FAMILY_KEYS: JSON.stringify(FAMILIES.map((family) => Object.keys(family()))),
    },
    write: false,
    metafile: true,
  });
  const source = inAscii(`(function (require) {${outputFiles.map(({ text }) => text).join('')}})`);
  await build({
    ...OPTIONS,
    entryPoints: ['src/endpoint/launch/main.ts'],
    define: { AGENT_SHA256: JSON.stringify(hash('sha256', source)) },
    banner: { js: `#!/usr/bin/env node\nfunction agentInComments() {\n//${source.replaceAll('\n', '\n//')}\n}` },
    outfile,
  });
  await chmod(outfile, 0o755);
  await writeFile(clientBeside([outfile]), CLIENT);
  const inputs = [...Object.keys(metafile.inputs), ...(await buildSandboxRuntime(runtimeFolder(outfile)))];
  const packages = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(packages)];
}
