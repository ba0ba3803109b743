import type { Logger } from 'pino';
import type { DataSource } from 'typeorm';

export const DAY_MS = 86_400_000;
/** How far the clocks of replicas and stores may differ without one of them counting as wrong. */
export const CLOCK_MARGIN_MS = 300_000;
export const SETTLE_EVERY_MS = 60_000;
/** A longer step is a jump or a long stop, and nothing tells which. */
const LONGEST_STEP_MS = DAY_MS;
/** How long the clock must keep to a new time before it is believed. It outlasts a weekend. */
const PROBATION_MS = 3 * DAY_MS;

/** SQL for the time by which old rows are deleted. */
export const SETTLED_NOW = '(SELECT least(now(), settled_at) FROM server_clock)';

/** SQL for whether the column's time has come. One further off than the longest wait was set by a clock that was ahead. */
export function hasCome(column: string, longestWaitSeconds: number): string {
  const horizon = `now() + make_interval(secs => ${longestWaitSeconds + CLOCK_MARGIN_MS / 1000})`;
  return `(${column} <= now() OR ${column} > ${horizon})`;
}

export interface Belief {
  /** The last reading that was believed. */
  readonly settled: number;
  /** The first reading after a jump, while it is on probation. */
  readonly doubted: number | null;
}

export function afterReading({ settled, doubted }: Belief, now: number): Belief {
  if (Math.abs(now - settled) <= LONGEST_STEP_MS) return { settled: now, doubted: null };
  const isNewJump = doubted === null || now < doubted || (doubted < settled && settled < now);
  if (isNewJump) return { settled, doubted: now };
  if (now - doubted < PROBATION_MS) return { settled, doubted };
  // The probation may itself have passed in one more jump. That fits a long stop, which never sets the time back.
  const isWatched = now - doubted <= PROBATION_MS + LONGEST_STEP_MS;
  return isWatched ? { settled: now, doubted: null } : { settled: Math.max(settled, doubted), doubted: now };
}

/** What the replicas remember of the time, so that nothing final is done on the word of a clock that has jumped. */
export class Clock {
  private belief: Belief = { settled: 0, doubted: null };

  constructor(
    private readonly db: DataSource,
    private readonly log: Logger,
  ) {}

  /** It is surely this late. */
  get earliest(): number {
    return Math.min(Date.now(), this.belief.settled);
  }

  /** The time, which stands still while the clock is set far back. */
  get steady(): number {
    return Math.max(Date.now(), this.belief.settled);
  }

  /** It is surely no later, so what bears a later date was dated by a clock that was ahead. */
  get latest(): number {
    return this.steady + CLOCK_MARGIN_MS;
  }

  async load(): Promise<void> {
    const [row] = await this.db.query<{ settled_at: Date; doubted_at: Date | null }[]>('SELECT * FROM server_clock');
    if (row) this.belief = { settled: row.settled_at.getTime(), doubted: row.doubted_at?.getTime() ?? null };
  }

  async settle(): Promise<void> {
    await this.load();
    const before = this.belief;
    const { settled, doubted } = (this.belief = afterReading(before, Date.now()));
    await this.db.query('UPDATE server_clock SET settled_at = $1, doubted_at = $2', [
      new Date(settled),
      doubted && new Date(doubted),
    ]);
    if (doubted === null || doubted === before.doubted) return;
    this.log.warn({ from: new Date(settled) }, 'the clock has jumped, or the server was stopped for long');
  }
}
