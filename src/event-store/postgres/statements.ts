import type { LogFilter } from '../port.js';
import type { Statement } from './connections.js';

export const APPEND: Statement = {
  name: 'append',
  text: 'SELECT append_events($1, $2, $3, $4, $5, $6, $7) AS position',
};

const READ = 'SELECT position, id, type, data, metadata FROM events WHERE stream = $1';

export const READ_FORWARDS: Statement = {
  name: 'read-forwards',
  text: `${READ} AND position >= $2 ORDER BY position LIMIT $3`,
};

export const READ_BACKWARDS: Statement = {
  name: 'read-backwards',
  text: `${READ} AND position <= $2 ORDER BY position DESC LIMIT $3`,
};

export const DELETE_OLDEST: Statement = {
  name: 'delete-oldest',
  text: `
    WITH deleted AS (
      DELETE FROM events
      WHERE stream = $1 AND position < (SELECT min(position) FROM events WHERE stream = $1) + $2 RETURNING position
    ), unlogged AS (
      DELETE FROM event_log WHERE stream = $1 AND position <= (SELECT max(position) FROM deleted)
    )
    SELECT FROM deleted LIMIT 1`,
};

export const WAS_GIVEN_OUT: Statement = {
  name: 'was-given-out',
  text: 'SELECT FROM event_log_log_position_seq WHERE is_called AND last_value >= $1',
};

export const PING: Statement = { name: 'ping', text: 'SELECT FROM events LIMIT 0' };

/** Takes the position to start after, the most events, the most bytes, the organisation and the categories. */
export function readLogStatement({ orgId, categories }: LogFilter): Statement {
  const keys = [...(orgId === undefined ? [] : ['org_id']), ...(categories ? ['category'] : [])];
  const index = [...keys, 'log_position'].join(', ');
  // With `=` the planner may walk the whole log in order and filter it. Only the matching index can order an ANY.
  const matches = keys.map((key) => `AND ${key} = ANY (ARRAY[wanted.${key}])`).join(' ');
  return {
    name: `read-log ${index}`,
    text: `
      WITH page AS (
        SELECT entry.* FROM (SELECT $4::text AS org_id, unnest($5::text[]) AS category) AS wanted, LATERAL (
          SELECT log_position, stream, position FROM event_log WHERE log_position > $1 ${matches}
          ORDER BY ${index} LIMIT $2
        ) AS entry
        ORDER BY log_position LIMIT $2
      ), sized AS (
        SELECT page.*, event.*, count(*) OVER () AS found, sum(bytes) OVER (ORDER BY log_position) - bytes AS before
        FROM page, LATERAL (
          SELECT id, type, data, metadata, octet_length(data) + octet_length(metadata) AS bytes FROM events
          WHERE stream = page.stream AND position = page.position LIMIT 1
        ) AS event
      )
      SELECT log_position, stream, position, id, type, data, metadata, found FROM sized
      WHERE before < $3 ORDER BY log_position`,
  };
}
