#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { ignoreClosedPipe } from '../core/closed-pipe.js';
import { escapedProse } from '../core/terminal-text.js';
import { approvalsCommand } from './approvals/command.js';
import { auditCommand } from './audit/command.js';
import { bootstrapCommand } from './bootstrap.js';
import { decisionsCommand } from './decisions/command.js';
import { demoCommand } from './demo/command.js';
import { keysCommand } from './keys.js';
import { policyCommand } from './policy/command.js';
import { projectionsCommand } from './projections.js';
import { serveCommand } from './serve.js';
import { signInCommand } from './sign-in.js';
import { storeCommand } from './store.js';

// This file runs from `dist/src/cli`.
const { version } = createRequire(import.meta.url)('../../../package.json') as { version: string };

const program = new Command('govern')
  .description('The control plane for coding agents.')
  .version(version)
  .enablePositionalOptions()
  .addCommand(serveCommand())
  .addCommand(bootstrapCommand())
  .addCommand(signInCommand())
  .addCommand(demoCommand())
  .addCommand(keysCommand())
  .addCommand(projectionsCommand())
  .addCommand(storeCommand())
  .addCommand(auditCommand())
  .addCommand(policyCommand())
  .addCommand(decisionsCommand())
  .addCommand(approvalsCommand());

for (const stream of [process.stdout, process.stderr]) stream.on('error', ignoreClosedPipe);
try {
  await program.parseAsync();
} catch (error) {
  console.error(`govern: ${escapedProse(error instanceof Error ? error.message : String(error))}`);
  process.exitCode = 1;
}
