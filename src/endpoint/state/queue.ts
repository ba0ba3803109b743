import { renameSync } from 'node:fs';
import { isObject } from '../../core/is-object.js';
import type { DecisionReport } from '../../core/manifest/decision-report.js';
import { tagOf } from '../digest.js';
import { EndpointError, hasCode } from '../errors.js';
import { listIfPresent, removeIfPresent } from '../machine/files.js';
import { readRecord, writeRecord, type StateDirectory } from './directory.js';
import type { Enrollment } from './enrollment.js';

type Person = Pick<Enrollment, 'org_id' | 'user_id'>;

export interface Queued {
  readonly name: string;
  readonly decision: DecisionReport;
}

export function personTag({ org_id, user_id }: Person): string {
  return tagOf(org_id, user_id);
}

/** Decisions that await upload, a file each, so that parallel hooks share nothing and a crash harms no other entry. */
export class DecisionQueue {
  /** The server credits a decision to whoever uploads it, so entries outlive an enrolment but not a change of person. */
  private readonly suffix: string;

  constructor(
    private readonly state: StateDirectory,
    person: Person,
  ) {
    this.suffix = `.${personTag(person)}.json`;
  }

  add(decision: DecisionReport): void {
    writeRecord(this.state.file('queue', this.nameOf(decision)), { decision });
  }

  nameOf({ at, id }: DecisionReport): string {
    return `${Date.parse(at)}.${id}${this.suffix}`;
  }

  /** Oldest first. */
  names(): string[] {
    return this.all()
      .filter((name) => !this.isAnothers(name))
      .sort();
  }

  counts(): { waiting: number; other_people: number; rejected: number } {
    const all = this.all();
    const other_people = all.filter((name) => this.isAnothers(name)).length;
    const rejected = listIfPresent(this.state.file('rejected')).length;
    return { waiting: all.length - other_people, other_people, rejected };
  }

  /** Reads each when it is wanted. */
  *entries(names: readonly string[], onDamaged: (name: string) => void): Generator<Queued> {
    for (const name of names) {
      try {
        const decision = this.read(name);
        if (decision) yield { name, decision };
      } catch (error) {
        if (!(error instanceof EndpointError) && !hasCode(error, 'ELOOP', 'EACCES', 'ENXIO')) throw error;
        onDamaged(name);
      }
    }
  }

  remove(name: string): void {
    removeIfPresent(this.state.file('queue', name));
  }

  /** Keeps the entry for a person to look at, out of the way of the others. */
  reject(name: string): void {
    try {
      renameSync(this.state.file('queue', name), this.state.file('rejected', name));
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) throw error;
    }
  }

  /** Null when another process has uploaded it meanwhile. */
  private read(name: string): DecisionReport | null {
    const path = this.state.file('queue', name);
    // The server checks the decision's fields.
    return readRecord<{ decision: DecisionReport }>(path, { decision: isObject })?.decision ?? null;
  }

  private all(): string[] {
    return listIfPresent(this.state.file('queue')).filter((name) => !name.startsWith('.'));
  }

  private isAnothers(name: string): boolean {
    return !name.endsWith(this.suffix) && /\.[0-9a-f]{24}\.json$/.test(name);
  }
}
