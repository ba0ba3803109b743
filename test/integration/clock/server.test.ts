import { query } from '../../support/database.js';
import { eventually, govern as cli, ok, OWN_LOG } from '../../support/server.js';
import { consume, guardedMain } from '../approvals/support.js';
import { day, direct, fileWith, publicKeys, useStore } from '../history/support.js';
import { Browser } from '../sign-in/browser.js';
import { report, useSinks } from '../sinks/support.js';
import { inDays, useClock } from './support.js';

const { clock, remove } = useClock();
// A sweep covers every organisation in the log, so this server shares its log with no other.
const { govern, receiver, addSink } = useSinks({ ...clock.env, ...OWN_LOG });
const store = useStore(govern);
afterAll(remove);

const sql = (text: string, values?: unknown[]) => query(govern.env.DATABASE_URL, text, values);
const listed = async (org) => (await ok(org.admin.get('/agent-policy/decisions'))).items.map(({ id }) => id).sort();

async function shifted<T>(days: number, work: () => Promise<T>): Promise<T> {
  clock.shift(days);
  return work().finally(() => clock.shift(0));
}

/** Starts a replica, and stops it once its first rounds of every job are over. */
async function runJobs() {
  await (await govern.addReplica({ GOVERN_DECISION_RETENTION_DAYS: '30' })).stop();
}

test('no decision is lost to retention, whichever way the clock jumps', async () => {
  const org = await govern.createOrg();
  const ids = await report(org.admin);
  await shifted(40, async () => {
    const replica = await govern.addReplica({ GOVERN_DECISION_RETENTION_DAYS: '30' });
    await eventually(() => expect(replica.log.join()).toContain('the clock has jumped'));
    ids.push(...(await report(org.admin)));
    await replica.stop();
  });
  ids.push(...(await shifted(-40, () => report(org.admin))), ...(await report(org.admin)));
  await runJobs();
  expect(await listed(org)).toEqual(ids.sort());
  expect(await store.current.read(`decisions-${org.id}-${day(40)}`, { limit: 1 })).toEqual([]);
});

test('no decision is lost to a clock that jumps to and fro, with a start at each jump', async () => {
  const org = await govern.createOrg();
  await shifted(-40, runJobs);
  await shifted(40, runJobs);
  const ids = await shifted(-40, async () => {
    const replica = await govern.addReplica();
    return report(org.as(org.admin.token, replica.url)).finally(() => replica.stop());
  });
  await runJobs();
  await shifted(40, runJobs);
  // This day expires in the same sweep, and after any earlier one.
  const old = `decisions-${org.id}-${day(35)}`;
  await direct(store, old, [{ type: 'agentpolicy.decisions.reported', data: { decisions: [] } }]);
  expect(await listed(org)).toEqual(ids);
  const replica = await govern.addReplica({ GOVERN_DECISION_RETENTION_DAYS: '30' });
  await eventually(async () => expect(await store.current.read(old, { limit: 1 })).toEqual([]));
  await replica.stop();
  expect(await listed(org)).toEqual(ids);
});

test('reports are listed even when today has been expired', async () => {
  const org = await govern.createOrg();
  const expired = { type: 'agentpolicy.decisions.expired', data: { day: day(0), retention_days: 30 } };
  await direct(store, `retention-${org.id}`, [expired]);
  const ids = await report(org.admin);
  expect(await listed(org)).toEqual(ids);
});

test('a date in the future is not handed on, and times name the right revisions', async () => {
  const org = await govern.createOrg();
  const revisionAt = async (at: string) =>
    (await ok(org.admin.post('/agent-policy/evaluate', { at, actions: [{ kind: 'shell', target: 'ls' }] }))).revision;
  const change = async (name: string) => {
    const { headers } = await org.admin.post('/teams', { name });
    return { revision: Number(headers['x-revision']), at: inDays(0) };
  };
  const before = await change('before');
  const ahead = await shifted(40, () => change('ahead'));
  expect(await revisionAt(inDays(0))).toBe(ahead.revision);
  const after = await change('after');
  const behind = await shifted(-40, () => change('behind'));
  await change('last');

  const { items } = await ok(org.admin.get('/events?type=org.team.created'));
  const days = items.map(({ metadata }) => Math.abs(Math.round((Date.parse(metadata.at) - Date.now()) / 86_400_000)));
  expect(days).toEqual([0, 40, 0, 0, 0]);
  expect(await revisionAt(before.at)).toBe(before.revision);
  expect(await revisionAt(after.at)).toBe(behind.revision);
  expect(await revisionAt(inDays(0))).toBe(behind.revision + 1);

  const env = { KEYSTONE_URL: govern.url, ORG_ID: org.id, KEYSTONE_TOKEN: org.admin.token };
  const file = `${govern.dir}/history.jsonl`;
  await cli(['audit', 'export', '--out', file], env);
  expect(
    await cli(['audit', 'verify', file, '--keys', fileWith(govern, JSON.stringify(await publicKeys(govern)))]),
  ).toMatchObject({ status: 0 });
});

test('a rule and a key that seemed to have expired are back', async () => {
  const org = await govern.createOrg();
  await org.rule('shell', 'dd *', 'deny', { expires_at: inDays(9) });
  const key = org.as((await ok(org.admin.post('/api-keys', { name: 'k', expires_at: inDays(9) }))).token);
  const state = async () => [
    (await ok(org.admin.get('/agent-policy/preview'))).rules.length,
    (await key.get('/me')).status,
  ];
  expect(await shifted(40, state)).toEqual([0, 401]);
  expect(await state()).toEqual([1, 200]);
});

test('a grant, an exception, a session and a link from the future do not last the longer for it', async () => {
  const { org, developer, granted } = await guardedMain(govern);
  const { id: rule_id } = await org.rule('shell', 'dd *', 'deny');
  const lift = async () => {
    const { id } = await ok(developer.post('/agent-policy/exceptions', { rule_id, reason: 'Why', seconds: 3600 }));
    await ok(org.admin.post(`/agent-policy/exceptions/${id}/decide`, { decision: 'approve' }));
    return async () => (await ok(org.admin.get(`/agent-policy/exceptions/${id}`))).status;
  };
  const sound = await lift();
  const browser = new Browser(govern.url);
  const [grant, misdated, link] = await shifted(40, async () => {
    await ok(browser.send('post', '/auth/key', { token: org.admin.token }));
    const printed = await cli(['sign-in'], {
      KEYSTONE_URL: govern.url,
      ORG_ID: org.id,
      KEYSTONE_TOKEN: org.admin.token,
    });
    return [await granted(), await lift(), printed.stdout.trim().split('#link=')[1]] as const;
  });
  expect((await consume(developer, grant)).status).toBe(409);
  expect((await browser.me(org.id)).status).toBe(401);
  expect((await new Browser(govern.url).send('post', '/auth/link', { code: link })).status).toBe(401);
  await eventually(async () => {
    await runJobs();
    expect([await sound(), await misdated()]).toEqual(['approved', 'revoked']);
  });
});

test('the fleet shows a contact that follows one from the future', async () => {
  const org = await govern.createOrg();
  const poll = async () => {
    await ok(org.admin.get('/agent-policy/manifest'));
    const [{ last_contact_at }] = (await ok(org.admin.get('/agent-policy/fleet'))).items;
    return last_contact_at > inDays(1);
  };
  expect([await shifted(40, poll), await poll()]).toEqual([true, false]);
});

test('sinks and webhooks do not wait for a retry that the database dated ahead', async () => {
  const { org, open } = await guardedMain(govern);
  let status = 500;
  const sink = await addSink(org, () => [status, { 'retry-after': '9000' }]);
  const inbox = receiver.inbox(() => [status, { 'retry-after': '9000' }]);
  const webhook = await shifted(40, () => ok(org.admin.post('/agent-policy/webhooks', { name: 'W', url: inbox.url })));
  await open();
  const ids = await report(org.admin);
  const AHEAD = `SET next_attempt_at = now() + interval '40 days'`;
  await eventually(async () => {
    expect(await sql('SELECT FROM sink_checkpoints WHERE id = $1 AND failures > 0', [sink.id])).toHaveLength(1);
    expect(
      await sql('SELECT FROM webhook_deliveries WHERE webhook_id = $1 AND last_error IS NOT NULL', [webhook.id]),
    ).toHaveLength(1);
  });
  status = 200;
  await sql(
    `UPDATE sink_checkpoints ${AHEAD}, leased_until = now() + interval '40 days'; UPDATE webhook_deliveries ${AHEAD}`,
  );
  await sink.takes(ids);
  await eventually(() => expect(inbox.posts().at(-1).status).toBe(200));
});
