import { EntitySchema } from 'typeorm';
import type { DecisionsReported, LoggedDecision } from '../../src/decisions/events.js';
import { asKnown } from '../../src/event-store/aggregate.js';
import { parseStreamName } from '../../src/event-store/streams.js';
import type { Projection } from '../projection.js';

export interface DecisionRow extends Omit<LoggedDecision, 'at'> {
  org_id: string;
  /** The person, or the key when it belongs to none. Ids are unique per reporter, so nobody can take another's. */
  reporter: string;
  user_id: string | null;
  at: Date;
  /** The UTC day of receipt, which names the stream. */
  day: string;
}

const text = { type: 'text', nullable: true } as const;
const uuid = { type: 'uuid', nullable: true } as const;

export const Decisions = new EntitySchema<DecisionRow>({
  name: 'decisions',
  columns: {
    org_id: { type: 'uuid', primary: true },
    reporter: { type: 'uuid', primary: true },
    id: { type: 'text', primary: true },
    day: { type: 'date' },
    at: { type: 'timestamptz' },
    user_id: uuid,
    project: text,
    engine: text,
    session: text,
    kind: text,
    effect: { type: 'text' },
    outcome: { type: 'text' },
    rule_id: text,
    enforcer: { type: 'text' },
    approval_id: uuid,
    target_sha256: { type: 'text' },
    revision: { type: 'integer', nullable: true },
    policy_sha256: text,
  },
});

const RuleHits = new EntitySchema<{ org_id: string; rule_id: string; day: string; hits: number; last_hit_at: Date }>({
  name: 'rule_hits',
  columns: {
    org_id: { type: 'uuid', primary: true },
    rule_id: { type: 'text', primary: true },
    day: { type: 'date', primary: true },
    hits: { type: 'integer' },
    last_hit_at: { type: 'timestamptz' },
  },
});

export const decisionsProjection: Projection = {
  name: 'decisions',
  categories: ['decisions'],
  entities: [Decisions, RuleHits],
  async apply(db, orgId, events) {
    const rows = events.map(asKnown<DecisionsReported>).flatMap(({ stream, data, metadata: { actor, credential } }) => {
      const shared = {
        org_id: orgId,
        reporter: actor.user_id ?? credential.id,
        user_id: actor.user_id,
        day: parseStreamName(stream).rest,
      };
      return data.decisions.map((decision) => ({ ...decision, ...shared }));
    });
    await db.query(
      `WITH added AS (
         INSERT INTO decisions SELECT * FROM json_populate_recordset(NULL::decisions, $1)
         ON CONFLICT DO NOTHING RETURNING org_id, rule_id, day, at)
       INSERT INTO rule_hits AS known
       SELECT org_id, rule_id, day, count(*), max(at) FROM added WHERE rule_id IS NOT NULL GROUP BY org_id, rule_id, day
       ON CONFLICT (org_id, rule_id, day) DO UPDATE
       SET hits = known.hits + excluded.hits, last_hit_at = greatest(known.last_hit_at, excluded.last_hit_at)`,
      [JSON.stringify(rows)],
    );
  },
};
