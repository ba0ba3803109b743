#!/usr/bin/env node
import { Command } from 'commander';
import { bootstrapCommand } from './bootstrap.js';
import { keysCommand } from './keys.js';
import { serveCommand } from './serve.js';

const program = new Command('govern').description('The control plane for coding agents.');
for (const command of [serveCommand(), bootstrapCommand(), keysCommand()]) program.addCommand(command);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`govern: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
