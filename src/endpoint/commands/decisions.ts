import { InvalidArgumentError, type Command } from 'commander';
import { reasonOf } from '../../core/manifest/decision-causes.js';
import { OUTCOMES, type AnswerReport } from '../../core/manifest/decision-report.js';
import { escapedProse } from '../../core/terminal-text.js';
import { sha256 } from '../digest.js';
import { actAsOwner } from '../machine/privileges.js';
import { Endpoint } from '../state/enrollment.js';
import { Journal, type JournalEntry } from '../state/journal.js';
import { Questions } from '../state/questions.js';
import { DecisionQueue } from '../state/queue.js';
import { stateCommand, stateOf, type StateOptions } from './common.js';

interface ListOptions extends StateOptions {
  readonly outcome?: readonly string[];
  readonly target?: string;
  readonly limit: number;
  readonly json?: boolean;
}

export function addDecisions(program: Command): void {
  stateCommand(program, 'decisions')
    .description('list your own decisions on this machine, newest first; works offline')
    .option('--outcome <outcomes>', 'only these, such as denied,rejected', outcomes)
    .option('--target <text>', 'only those about exactly this command, path or host')
    .option('--limit <count>', 'how many to list', count, 20)
    .option('--json', 'print JSON Lines')
    .action(list);
}

function list({ outcome, target, limit, json, ...options }: ListOptions): void {
  const state = stateOf(options);
  actAsOwner(state);
  const digest = target === undefined ? undefined : sha256(target);
  let shown = 0;
  for (const entry of ownDecisions(Endpoint.open(state))) {
    if (outcome?.includes(entry.outcome) === false || (digest && entry.target_sha256 !== digest)) continue;
    console.log(json ? JSON.stringify({ ...entry, reason: reasonOf(entry) }) : escapedProse(described(entry)));
    if (++shown === limit) return;
  }
  if (shown === 0 && !json) console.log('No decisions.');
}

/** Each once, with the answer that its question got. */
function* ownDecisions(endpoint: Endpoint): Generator<JournalEntry> {
  const seen = new Set<string>();
  const answers = new Map<string, AnswerReport['outcome']>();
  for (const line of linesOf(endpoint)) {
    if (!('at' in line)) {
      if (answers.get(line.id) !== 'approved') answers.set(line.id, line.outcome);
    } else if (!seen.has(line.id)) {
      seen.add(line.id);
      yield { ...line, outcome: answers.get(line.id) ?? line.outcome };
    }
  }
}

function* linesOf(endpoint: Endpoint): Generator<JournalEntry | AnswerReport> {
  const journal = new Journal(endpoint);
  const queue = new DecisionQueue(endpoint.state, endpoint.enrollment);
  yield* new Questions(endpoint).answers();
  // A damaged entry is left for the upload to set aside.
  for (const { decision } of queue.entries(queue.names().reverse(), () => {})) yield journal.entryOf(decision);
  yield* journal.lines();
}

function described(entry: JournalEntry): string {
  const { at, outcome, observed_effect, engine, project, kind, operations = [] } = entry;
  const what = [kind, ...operations].filter(Boolean).join(', ');
  const observed = observed_effect ? `Only observed; enforced, it would be ${observed_effect}. ` : '';
  return `${at}  ${outcome.padEnd(8)}  ${engine} in ${project ?? 'no project'}  ${what}\n  ${observed}${reasonOf(entry)}`;
}

function outcomes(text: string): string[] {
  const named = text.split(',');
  if (named.every((name) => OUTCOMES.some((outcome) => outcome === name))) return named;
  throw new InvalidArgumentError(`The outcomes are ${OUTCOMES.join(', ')}.`);
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It is not a whole number above 0.');
}
