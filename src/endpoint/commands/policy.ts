import { Option, type Command } from 'commander';
import { DEFAULT_ENGINE, type EngineId } from '../../core/engines/ids.js';
import { compilePolicy, KINDS, type Decision, type Kind } from '../../core/policy-engine/index.js';
import { escaped, escapedProse } from '../../core/terminal-text.js';
import { currentPolicy } from '../enforce/current-policy.js';
import { describe, judgeActions } from '../enforce/judge.js';
import { DISK } from '../machine/disk.js';
import { actAsOwner } from '../machine/privileges.js';
import { placeOf, workspaceOf } from '../machine/project.js';
import { Endpoint } from '../state/enrollment.js';
import { engineOption, existingFolder, projectDirOption, stateCommand, stateOf, type StateOptions } from './common.js';

interface ExplainOptions extends StateOptions {
  readonly engine: EngineId;
  readonly kind: Kind;
  readonly projectDir: string;
  readonly json?: boolean;
}

export function addPolicy(program: Command): void {
  const policy = program.command('policy').description('decide actions');
  // Listed for the help alone: the program's entry point runs it without loading this file.
  policy
    .command('enforce')
    .description("the hook: reads the engine's payload on stdin and answers in the engine's protocol")
    .addOption(engineOption())
    .option('--state-dir <dir>')
    .option('--approval-wait <seconds>', 'how long to wait for an approver');
  stateCommand(policy, 'explain')
    .description('show how an action would be decided here, without running or logging it')
    .argument('<target>', 'a shell line, or a target of another kind')
    .addOption(new Option('--kind <kind>', 'the kind of action').choices(KINDS).default('shell'))
    .addOption(engineOption().default(DEFAULT_ENGINE))
    .addOption(projectDirOption())
    .option('--json', 'print JSON')
    .action(explain);
}

async function explain(target: string, options: ExplainOptions): Promise<void> {
  const cwd = existingFolder(options.projectDir);
  const workspace = workspaceOf(cwd);
  const place = placeOf(workspace, cwd);
  const state = stateOf(options);
  const restore = actAsOwner(state);
  const { claims, policy } = await currentPolicy(Endpoint.open(state), {
    engine: options.engine,
    project: workspace.project,
  });
  restore();

  const action = { kind: options.kind, target };
  const explanation = compilePolicy(policy).explain(action, place, DISK);
  const { steps, confirmations } = explanation;
  const { decision } = judgeActions(state, policy, [action], place)[0] ?? explanation;
  if (options.json) {
    const { project, engine, revision } = claims;
    return console.log(JSON.stringify({ project, engine, revision, decision, steps, confirmations }, null, 2));
  }
  const say = (text: string): void => console.log(escapedProse(text));
  say(`${effectOf(decision)}: ${describe(decision)}`);
  const { observed } = decision;
  say(observed ? `Fully enforced, it would be ${effectOf(observed)}: ${describe(observed)}\n` : '');
  for (const step of steps) {
    say(`  ${effectOf(step.decision).padEnd(15)} ${step.kind.padEnd(15)} ${escaped(step.target)}`);
    const { operations } = step.decision;
    if (operations.length > 0) say(`  ${' '.repeat(15)} ${'operations'.padEnd(15)} ${operations.join(', ')}`);
    say(`  ${' '.repeat(15)} ${describe(step.decision)}`);
  }
  for (const why of confirmations) say(`  ${'ask'.padEnd(15)} the line ${why}`);
  console.log(`\n${claims.engine} in ${claims.project ?? 'no project'}, revision ${claims.revision}`);
}

function effectOf({ effect, approval }: Decision): string {
  return approval === 'approvers' ? 'ask (approvers)' : effect;
}
