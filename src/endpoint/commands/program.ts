import { Command } from 'commander';
import { ignoreClosedPipe } from '../../core/closed-pipe.js';
import { escapedProse } from '../../core/terminal-text.js';
import { messageOf } from '../errors.js';
import { addRun } from './run.js';
import { VERSION } from '../version.js';
import { addDaemon } from './daemon.js';
import { addDecisions } from './decisions.js';
import { addEnroll } from './enroll.js';
import { addHook } from './hook.js';
import { addInstall } from './install.js';
import { addPolicy } from './policy.js';
import { addSandbox } from './sandbox.js';
import { addStatus } from './status.js';
import { addSync } from './sync.js';

export async function run(args: readonly string[]): Promise<void> {
  const program = new Command('keystone-agent')
    .description("Enforces an organisation's agent policy on this machine.")
    .version(VERSION)
    .enablePositionalOptions();
  addEnroll(program);
  addInstall(program);
  addSync(program);
  addDaemon(program);
  addStatus(program);
  addDecisions(program);
  addPolicy(program);
  addHook(program);
  addRun(program);
  addSandbox(program);
  for (const stream of [process.stdout, process.stderr]) stream.on('error', ignoreClosedPipe);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    console.error(`keystone-agent: ${escapedProse(messageOf(error))}`);
    process.exitCode = 1;
  }
}
