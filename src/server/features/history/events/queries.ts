import { Inject } from '@nestjs/common';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { isObject } from '../../../../core/is-object.js';
import { assertPermitted, type Actor } from '../../../access/actor.js';
import { isExpired } from '../../../domain/decisions/events.js';
import { HISTORY_CATEGORIES } from '../../../domain/history.js';
import { conflict } from '../../../platform/errors.js';
import { walkLog } from '../../../platform/event-store/log-walk.js';
import type { EventStore, LoggedEvent, StoredEvent } from '../../../platform/event-store/port.js';
import { StreamWatch } from '../../../platform/event-store/stream-watch.js';
import { isChained, parseStreamName, streamName } from '../../../platform/event-store/streams.js';
import { HeavyWork } from '../../../platform/heavy-work.js';
import { cursorPart, cursorTuple, decodeCursor, encodeCursor, pageSize } from '../../../platform/paging.js';
import { EVENT_STORE } from '../../../platform/tokens.js';
import type { EventPage, EventQuery } from './dto.js';

const MAX_EVENTS_SEARCHED = 20_000;
const MAX_PAGE_CHARACTERS = 4_000_000;

interface Cursor {
  after: string | null;
  /** The last chained event that was passed. A restored log may give its place to another event. */
  seen?: [stream: string, position: number, id: string];
}

const isEventPlace = cursorTuple(cursorPart.text, cursorPart.integer, cursorPart.uuid);

function isCursor(value: unknown): value is Cursor {
  if (!isObject(value)) return false;
  const { after, seen } = value;
  const isSeenValid = seen === undefined || (isEventPlace(seen) && seen[0] !== '' && seen[1] >= 0);
  return isSeenValid && (after === null || cursorPart.text(after));
}

export class ListEvents extends Query<EventPage> {
  constructor(
    readonly actor: Actor,
    readonly query: EventQuery,
    readonly hangUp: AbortSignal,
  ) {
    super();
  }
}

function categoriesOf({ category, decisions, stream }: EventQuery): readonly string[] {
  const only = category ?? (stream === undefined ? undefined : parseStreamName(stream).category);
  const shown = decisions || only === 'decisions' ? [...HISTORY_CATEGORIES, 'decisions'] : HISTORY_CATEGORIES;
  return shown.filter((name) => name === (only ?? name));
}

function isWanted({ stream, type, metadata: { actor, correlation_id, at } }: StoredEvent, query: EventQuery): boolean {
  return (
    stream === (query.stream ?? stream) &&
    (query.type?.endsWith('.') ? type.startsWith(query.type) : type === (query.type ?? type)) &&
    actor.user_id === (query.user_id ?? actor.user_id) &&
    correlation_id === (query.correlation_id ?? correlation_id) &&
    at >= (query.from ?? at) &&
    (query.to === undefined || at < query.to)
  );
}

function pass(cursor: Cursor, { logPosition, stream, position, id }: LoggedEvent): void {
  cursor.after = logPosition;
  if (isChained(stream)) cursor.seen = [stream, position, id];
}

@QueryHandler(ListEvents)
export class ListEventsHandler implements IQueryHandler<ListEvents> {
  constructor(
    @Inject(EVENT_STORE) private readonly store: EventStore,
    private readonly watch: StreamWatch,
    private readonly heavy: HeavyWork,
  ) {}

  async execute({ actor: { orgId, permissions }, query, hangUp }: ListEvents): Promise<EventPage> {
    const categories = categoriesOf(query);
    if (categories.includes('decisions')) assertPermitted(permissions, 'agentpolicy:read');
    const cursor = decodeCursor(query, isCursor) ?? { after: null };
    await this.assertStillInLog(orgId, cursor);
    const streams = categories.map((category) => streamName(category, orgId));
    const { items, more } = await this.watch.until(
      { streams, seconds: query.wait ?? 0, signal: hangUp },
      () => this.read(orgId, categories, query, cursor, hangUp),
      (page) => page.items.length > 0 || page.more,
    );
    return { items, next_cursor: more ? encodeCursor(cursor) : null, resume_cursor: encodeCursor(cursor) };
  }

  /** Moves the cursor past what it returns. */
  private async read(
    orgId: string,
    categories: readonly string[],
    query: EventQuery,
    cursor: Cursor,
    hangUp: AbortSignal,
  ): Promise<{ items: StoredEvent[]; more: boolean }> {
    const items: StoredEvent[] = [];
    if (categories.length === 0) return { items, more: false };
    const expired = new Map<string, boolean>();
    let [searched, characters] = [0, 0];
    const stretches = walkLog(this.store, { after: cursor.after, orgId, categories });
    for await (const { events, position } of this.heavy.paced(orgId, stretches, hangUp)) {
      for (const logged of events) {
        const { logPosition, ...event } = logged;
        if (!expired.has(event.stream)) expired.set(event.stream, await isExpired(this.store, event.stream));
        if (isWanted(event, query) && !expired.get(event.stream)) {
          if (items.length === pageSize(query) || characters > MAX_PAGE_CHARACTERS) return { items, more: true };
          items.push(event);
          characters += JSON.stringify(event).length;
        }
        pass(cursor, logged);
      }
      cursor.after = position;
      if ((searched += events.length) >= MAX_EVENTS_SEARCHED) return { items, more: true };
    }
    return { items, more: false };
  }

  private async assertStillInLog(orgId: string, { seen }: Cursor): Promise<void> {
    if (seen === undefined) return;
    const [stream, from, id] = seen;
    const [event] = parseStreamName(stream).orgId === orgId ? await this.store.read(stream, { from, limit: 1 }) : [];
    if (event?.id !== id) {
      throw conflict('history_changed', 'The log no longer holds an event that this cursor had passed. Start again.');
    }
  }
}
