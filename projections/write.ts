import { In, type EntityManager } from 'typeorm';
import { asKnown, readCommands, wholeCommandCount } from '../src/event-store/aggregate.js';
import { NO_STREAM, type EventStore, type StoredEvent } from '../src/event-store/port.js';
import { Checkpoints, type Checkpoint } from './checkpoints.js';
import type { Projection } from './projection.js';
import { insertRows } from './rows.js';

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * Writes those of one organisation's events that the projection has not seen, and moves their checkpoints, in the
 * caller's transaction. The organisation's lock lets one replica write at a time. The shared lock is there for a
 * rebuild to take exclusively.
 */
export async function writeEvents(
  db: EntityManager,
  store: EventStore,
  projection: Projection,
  orgId: string,
  events: readonly StoredEvent[],
): Promise<void> {
  await db.query(
    'SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0)), pg_advisory_xact_lock(hashtext($1), hashtext($2))',
    [projection.name, orgId],
  );
  const streams = groupBy(events, (event) => event.stream);
  const known = await db.findBy(Checkpoints, { projection: projection.name, stream: In([...streams.keys()]) });
  const checkpoints = new Map(known.map((checkpoint) => [checkpoint.stream, checkpoint]));
  const moved = new Map<string, Checkpoint>();
  for (const [stream, delivered] of streams) {
    for await (const batch of unseen(store, stream, checkpoints.get(stream), delivered)) {
      const last = batch.at(-1);
      if (last === undefined) continue;
      await projection.apply(db, orgId, batch.map(asKnown));
      moved.set(stream, { projection: projection.name, stream, position: last.position, event_id: last.id });
    }
  }
  await insertRows(
    db,
    Checkpoints,
    [...moved.values()],
    'ON CONFLICT (projection, stream) DO UPDATE SET position = excluded.position, event_id = excluded.event_id',
  );
}

/** Whole commands from the checkpoint on. What the delivery lacks, such as a command's start, is read from the stream. */
function unseen(
  store: EventStore,
  stream: string,
  checkpoint: Checkpoint | undefined,
  delivered: readonly StoredEvent[],
): AsyncIterable<StoredEvent[]> | Iterable<StoredEvent[]> {
  const position = checkpoint?.position ?? NO_STREAM;
  if (delivered.some((event) => event.position === position && event.id !== checkpoint?.event_id)) {
    throw new Error(`The log no longer holds the event that was read at position ${position} of ${stream}.`);
  }
  const fresh = delivered.filter((event) => event.position > position);
  if (fresh.every((event, index) => event.position === position + 1 + index)) {
    return [fresh.slice(0, wholeCommandCount(fresh))];
  }
  return readCommands(store, stream, position + 1, fresh.at(-1)?.position);
}
