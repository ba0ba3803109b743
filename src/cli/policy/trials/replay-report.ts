import type { Cause } from '../../../core/replay/causes.js';
import type { Change } from '../../../core/replay/comparison.js';
import type { ReplayReport } from '../../../core/replay/replay.js';
import { quote } from '../../../core/policy-engine/text.js';
import { counted } from '../../../core/terminal-text.js';

/** What the total leaves out. */
export interface Omissions {
  broken: number;
  readonly skipped: Record<'repeated' | 'ungoverned' | 'unopened', number>;
}

const CAUSES_PER_CHANGE = 3;

const column = (count: number): string => count.toLocaleString('en').padStart(9);
const share = (count: number, total: number): string => `${((100 * count) / Math.max(total, 1)).toFixed(1)}%`;

function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ['', title, ...lines];
}

function causeLines({ count, effect, cause, example }: Cause): string[] {
  return [`${column(count)}  ${effect.padEnd(5)}  ${cause}`, `${' '.repeat(18)}such as ${quote(example)}`];
}

function changeLines({ from, to, count, causes }: Change): string[] {
  return section(
    `From ${from} to ${to}: ${counted(count, 'call')}`,
    causes.slice(0, CAUSES_PER_CHANGE).flatMap(causeLines),
  );
}

function omissionLines({ broken, skipped: { repeated, ungoverned, unopened } }: Omissions): string[] {
  const lines: [number, string][] = [
    [broken, 'could not be read; each is named on standard error'],
    [repeated, 'repeat a call that is counted'],
    [ungoverned, 'are of tools that touch nothing governed'],
    [unopened, 'have no whole target that the keys open, or were not decided by the policy'],
  ];
  return lines.filter(([count]) => count > 0).map(([count, why]) => `${column(count)}  ${why}`);
}

/** As they are written under `rules:`. */
function suggestionLines({ suggestions: { rules, removes, estimated }, ask, total }: ReplayReport): string[] {
  const about = estimated ? 'about ' : '';
  return section(
    `These rules would remove ${about}${counted(removes, 'prompt')} and leave ${share(ask - removes, total)}. Read each before you add it:`,
    rules.flatMap(({ kind, pattern, removes }) => [
      `  - kind: ${kind} # ${about}${counted(removes, 'prompt')}`,
      `    pattern: ${JSON.stringify(pattern)}`,
      '    effect: allow',
    ]),
  );
}

export function reportLines(report: ReplayReport & Omissions): string[] {
  const { total, allow, ask, deny, approvals, causes, changes } = report;
  const row = (count: number, what: string): string => `${column(count)}  ${share(count, total).padStart(6)}  ${what}`;
  return [
    `Of ${counted(total, 'call')}, ${share(ask, total)} would prompt.`,
    row(allow, 'allow'),
    row(ask, approvals > 0 ? `ask, ${approvals.toLocaleString('en')} of them for an approver` : 'ask'),
    row(deny, 'deny'),
    ...section('Not counted:', omissionLines(report)),
    ...section('The most frequent causes:', causes.flatMap(causeLines)),
    ...(changes?.length === 0 ? ['', 'No decision would change.'] : (changes ?? []).flatMap(changeLines)),
    ...suggestionLines(report),
  ];
}
