import { isObject } from '../../core/is-object.js';
import { loggedRule, type LoggedRule } from '../../core/manifest/decision-causes.js';
import type { AnswerReport, DecisionReport } from '../../core/manifest/decision-report.js';
import { ruleWithId } from '../../core/manifest/policy-text.js';
import { appendPrivately, listIfPresent, readIfPresent } from '../machine/files.js';
import type { StateDirectory } from './directory.js';
import type { Endpoint } from './enrollment.js';
import { personTag } from './queue.js';

export interface JournalEntry extends Omit<DecisionReport, 'target_sealed'> {
  readonly rule: LoggedRule | null;
}

export function isJournal(name: string): boolean {
  return name.startsWith('journal.');
}

/** A person's own copy of what was uploaded, a file of JSON lines for each day. Like the queue, it holds no target. */
export class Journal {
  private readonly state: StateDirectory;
  private readonly prefix: string;
  private readonly policies = new Map<string, Buffer | null>();

  constructor({ state, enrollment }: Endpoint) {
    this.state = state;
    this.prefix = `journal.${personTag(enrollment)}.`;
  }

  /** With its rule, from the policy that it was made under, which the machine keeps only for a while. */
  entryOf({ target_sealed, ...decision }: DecisionReport): JournalEntry {
    const { rule_id, policy_sha256 } = decision;
    const policy = this.policy(policy_sha256 ?? '');
    const rule = policy && rule_id && ruleWithId(policy, rule_id);
    return { ...decision, rule: rule ? loggedRule(rule) : null };
  }

  add(lines: readonly (JournalEntry | AnswerReport)[]): void {
    const name = `${this.prefix}${new Date().toISOString().slice(0, 10)}.jsonl`;
    // Each line starts with its break, so that one that a crash cut short spoils no other.
    appendPrivately(this.state.file('notes', name), lines.map((line) => `\n${JSON.stringify(line)}`).join(''));
  }

  /** Newest first, so an answer comes before its decision. */
  *lines(): Generator<JournalEntry | AnswerReport> {
    const names = listIfPresent(this.state.file('notes')).filter((name) => name.startsWith(this.prefix));
    for (const name of names.sort().reverse()) {
      const text = readIfPresent(this.state.file('notes', name), { followLink: false })?.toString() ?? '';
      for (const line of text.split('\n').reverse()) yield* parsed(line);
    }
  }

  private policy(digest: string): Buffer | null {
    if (!/^[0-9a-f]{64}$/.test(digest)) return null;
    const bytes =
      this.policies.get(digest) ?? readIfPresent(this.state.file('policies', digest), { followLink: false });
    this.policies.set(digest, bytes);
    return bytes;
  }
}

function parsed(line: string): (JournalEntry | AnswerReport)[] {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? [value as unknown as JournalEntry] : [];
  } catch {
    return [];
  }
}
