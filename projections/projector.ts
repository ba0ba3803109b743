import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { DataSource } from 'typeorm';
import { KeyedQueue } from '../src/event-store/keyed-queue.js';
import {
  InvalidLogPositionError,
  type EventStore,
  type LogPage,
  type LogPosition,
  type StoredEvent,
} from '../src/event-store/port.js';
import type { StreamWatch } from '../src/event-store/stream-watch.js';
import { parseStreamName, streamName } from '../src/event-store/streams.js';
import { Cursors, Halts } from './checkpoints.js';
import type { Projection } from './projection.js';
import { groupBy, writeEvents } from './write.js';

const PAGE_SIZE = 200;
const RETRY_MS = 1_000;

export class ProjectionHaltedError extends Error {
  constructor(projection: string, cause: unknown) {
    super(`The ${projection} read model cannot be brought up to date. The server's log has the cause.`, { cause });
  }
}

/** Keeps read models up with the log. Each projection has its own subscription, so none waits for another. */
export class Projector {
  private readonly queue = new KeyedQueue();
  private readonly stopping = new AbortController();
  private following: Promise<void>[] = [];

  constructor(
    readonly projections: readonly Projection[],
    private readonly db: DataSource,
    private readonly store: EventStore,
    private readonly watch: StreamWatch,
    private readonly log: Logger,
  ) {}

  start(): void {
    this.following = this.projections.map((projection) => this.keepFollowing(projection));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.following);
  }

  /**
   * Call before a query. Afterwards the organisation's rows hold every event that was acknowledged before the call,
   * on any replica. It writes what the subscription has not reached yet, which is usually nothing.
   */
  async current(projection: Projection, orgId: string): Promise<void> {
    try {
      await this.catchUp(projection, orgId);
    } catch (error) {
      if (!(error instanceof InvalidLogPositionError)) throw error;
      await this.rewind(projection);
      await this.catchUp(projection, orgId);
    }
  }

  private async catchUp(projection: Projection, orgId: string): Promise<void> {
    // The cursor is read first: one that has passed a failed event implies that the halt is stored.
    const cursor = await this.cursor(projection);
    const id = { projection: projection.name, store: this.store.kind, org_id: orgId };
    const halt = await this.db.manager.findOneBy(Halts, id);
    for (let after = halt ? halt.after : cursor; ;) {
      const page = await this.store.readLog({ after, categories: projection.categories, orgId, limit: PAGE_SIZE });
      await this.write(projection, orgId, page.events).catch((error: unknown) => {
        throw new ProjectionHaltedError(projection.name, error);
      });
      if (page.events.length < PAGE_SIZE) break;
      after = page.position;
    }
    if (halt) await this.db.manager.delete(Halts, { ...id, failures: halt.failures });
  }

  private async keepFollowing(projection: Projection): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        let after = await this.cursor(projection);
        for await (const page of this.store.subscribe({ after, categories: projection.categories, signal })) {
          await this.take(projection, page, after);
          after = page.position;
        }
      } catch (err) {
        if (!signal.aborted) this.log.error({ err, projection: projection.name }, 'projection interrupted');
        if (err instanceof InvalidLogPositionError) await this.rewind(projection).catch(() => undefined);
        await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  private async take(projection: Projection, page: LogPage, after: LogPosition | null): Promise<void> {
    const names = page.events.flatMap(({ stream }) => {
      const { category, orgId } = parseStreamName(stream);
      return [stream, streamName(category, orgId)];
    });
    for (const name of new Set(names)) this.watch.notify(name);
    for (const [orgId, events] of groupBy(page.events, (event) => parseStreamName(event.stream).orgId)) {
      await this.write(projection, orgId, events).catch((error: unknown) => this.halt(projection, orgId, after, error));
    }
    if (page.position === null || page.position === after) return;
    const cursor = { projection: projection.name, store: this.store.kind, log_position: page.position };
    await this.db.manager.upsert(Cursors, cursor, ['projection', 'store']);
  }

  /** Queued in the process, so that waiting for the lock takes one connection at most. */
  private async write(projection: Projection, orgId: string, events: readonly StoredEvent[]): Promise<void> {
    if (events.length === 0) return;
    await this.queue.run(`${projection.name} ${orgId}`, () =>
      this.db.transaction((db) => writeEvents(db, this.store, projection, orgId, events)),
    );
  }

  private async halt(projection: Projection, orgId: string, after: LogPosition | null, err: unknown): Promise<void> {
    this.log.error({ err, projection: projection.name, org_id: orgId }, 'projection halted for an organisation');
    await this.db.query(
      `INSERT INTO projection_halts AS halt VALUES ($1, $2, $3, $4, 1, $5)
       ON CONFLICT (projection, store, org_id) DO UPDATE SET failures = halt.failures + 1, error = excluded.error`,
      [projection.name, this.store.kind, orgId, after, JSON.stringify(String(err))],
    );
  }

  /** The stored positions are another log's, so this one is gone over from its start. */
  private async rewind(projection: Projection): Promise<void> {
    const id = { projection: projection.name, store: this.store.kind };
    await this.db.manager.delete(Cursors, id);
    await this.db.manager.delete(Halts, id);
  }

  private async cursor(projection: Projection): Promise<LogPosition | null> {
    const cursor = await this.db.manager.findOneBy(Cursors, { projection: projection.name, store: this.store.kind });
    return cursor?.log_position ?? null;
  }
}
