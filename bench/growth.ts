import { randomUUID } from 'node:crypto';
import { call, Rig, type Tenant } from './rig.js';
import { elapsedMs, figure, medians, type Row } from './row.js';

const ROUNDS = 101;
const RULES = 10_000;
const DECISIONS = 1_000_000;
const FILTERS = [
  'effect=deny',
  'outcome=denied&kind=network',
  'project=github.com/acme/project-7&effect=deny',
  'session=session-7',
];

async function tenfold(work: string, measures: readonly (() => Promise<unknown>)[]): Promise<Row> {
  const [small = NaN, large = NaN] = await medians(
    ROUNDS,
    measures.map((measure) => () => elapsedMs(measure)),
  );
  return {
    work,
    beside: 'the same at a tenth of the size',
    measured: `${figure(large / small)}× (${figure(large)} and ${figure(small)} ms)`,
    target: 'at most 2×',
    met: large <= 2 * small,
  };
}

/** An allow rule for a project is the dearest: it is compared with the organisation's, and may be shadowed. */
export function benchRules(): Promise<Row[]> {
  return Rig.run(async (rig) => {
    const measures = [];
    for (const rules of [RULES / 10, RULES]) {
      const tenant = await rig.addTenant(rules);
      const send = (method: string, path: string, body: object): Promise<unknown> =>
        call(`${rig.server.url}${tenant.base}/agent-policy/${path}`, tenant.token, method, body);
      await send('PUT', 'settings', { kinds: { shell: { delegation: 'teams_and_projects' } } });
      await rig.settle(tenant);
      const rule = { scope: 'project', scope_id: 'github.com/acme/fw', kind: 'shell', effect: 'allow' };
      measures.push(() => send('POST', 'rules', { ...rule, pattern: `tool-${randomUUID()} *` }));
    }
    return [await tenfold(`Creating a rule at ${figure(RULES)} rules`, measures)];
  });
}

/** Straight into the read model, since only reading is measured. A session has 200 decisions, and one in ten is denied. */
async function addDecisions(rig: Rig, { id }: Tenant, count: number): Promise<void> {
  await rig.sql.query(
    `INSERT INTO decisions (org_id, reporter, user_id, id, day, at, project, engine, session, kind, effect, outcome,
       rule_id, enforcer, target_sha256)
     SELECT $1, person, person, n, at, at, 'github.com/acme/project-' || n / 200 % 20, 'claude-code', 'session-' || n / 200,
       (ARRAY['shell', 'file_read', 'network'])[1 + n % 3], CASE n % 10 WHEN 0 THEN 'deny' ELSE 'allow' END,
       CASE n % 10 WHEN 0 THEN 'denied' ELSE 'allowed' END, 'rule-' || n % 50, 'endpoint', lpad(n::text, 64, '0')
     FROM generate_series(1, $2) AS n,
       LATERAL (SELECT md5((n / 200 % 100)::text)::uuid AS person, timestamptz '2026-01-01Z' + n * interval '1 s' AS at) AS made`,
    [id, count],
  );
  await rig.sql.query('ANALYZE decisions');
}

/** Each size has its own server and database, so that the small table is small. */
export function benchDecisionPages(): Promise<Row[]> {
  const filled = async (rig: Rig, count: number): Promise<(filter: string) => Promise<void>> => {
    const tenant = await rig.addTenant(0);
    await addDecisions(rig, tenant, count);
    return async (filter) => {
      const url = `${rig.server.url}${tenant.base}/agent-policy/decisions?${filter}`;
      const { next_cursor } = await call<{ next_cursor: string | null }>(url, tenant.token);
      if (next_cursor === null) throw new Error(`The filter ${filter} does not fill a page.`);
    };
  };
  return Rig.run((small) =>
    Rig.run(async (large) => {
      const pages = await Promise.all([filled(small, DECISIONS / 10), filled(large, DECISIONS)]);
      const rows = [];
      for (const filter of FILTERS) {
        const by = [...new URLSearchParams(filter).keys()].join(' and ');
        rows.push(
          await tenfold(
            `A decision page by ${by}, at ${figure(DECISIONS)} rows`,
            pages.map((page) => () => page(filter)),
          ),
        );
      }
      return rows;
    }),
  );
}
