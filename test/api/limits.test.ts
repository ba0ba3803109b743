import { decodeJwt } from 'jose';
import supertest from 'supertest';
import { eventually, ok, useGovern } from '../support/server.js';

const METRICS_TOKEN = 'for-the-scraper-only';
const govern = useGovern({
  MAX_REQUESTS_PER_MINUTE: '40',
  MAX_FAILED_SIGN_INS_PER_MINUTE: '3',
  MAX_WAITING_POLLS_PER_KEY: '2',
  METRICS_TOKEN,
});
const scrape = async () => (await supertest(govern.url).get('/metrics').auth(METRICS_TOKEN, { type: 'bearer' })).text;

it('refuses a key past its request rate, and no other key', async () => {
  const org = await govern.createOrg();
  const member = await org.member();
  const answers = await Promise.all(Array.from({ length: 41 }, () => member.get('/me')));
  expect(answers.filter(({ status }) => status !== 200)).toMatchObject([
    {
      status: 429,
      headers: { 'retry-after': expect.any(String) },
      body: { error: expect.stringContaining('40 requests') },
    },
  ]);
  expect((await org.admin.get('/me')).status).toBe(200);
});

it('refuses an address past its failed sign-ins, but not a good key from there', async () => {
  const org = await govern.createOrg();
  const answers = await Promise.all(
    [1, 2, 3, 4].map((n) => org.as('wrong').get('/me').set('X-Forwarded-For', `192.0.2.${n}`)),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([401, 401, 401, 429]);
  expect((await org.admin.get('/me')).status).toBe(200);
});

it('refuses a key past its waiting polls, until they end', async () => {
  const org = await govern.createOrg();
  const have = decodeJwt((await ok(org.admin.get('/agent-policy/manifest'))).manifest).policy_sha256;
  const poll = () => org.admin.get(`/agent-policy/manifest?have=${have}&wait=120`);
  const waiting = [ok(poll()), ok(poll())];
  await eventually(async () => expect(await scrape()).toContain('govern_waiting_polls 2'));
  expect((await poll()).body.code).toBe('rate_limited');
  await org.rule('shell', 'dd *', 'deny');
  await Promise.all(waiting);
  await eventually(async () => expect(await scrape()).toContain('govern_waiting_polls 0'));
  expect((await poll()).status).toBe(200);
});

it('reports appends, polls, outcomes and lag to the holder of the metrics token', async () => {
  const org = await govern.createOrg();
  const decision = {
    id: 'one',
    at: new Date().toISOString(),
    effect: 'deny',
    outcome: 'denied',
    target_sha256: 'a'.repeat(64),
  };
  await ok(org.admin.post('/agent-policy/decisions', { decisions: [decision] }));
  await ok(org.admin.get('/agent-policy/manifest'));
  const text = await eventually(async () => {
    const scraped = await scrape();
    expect(scraped).toContain('govern_projection_lag_seconds{projection="decisions"} 0\n');
    return scraped;
  });
  expect(text).toContain('govern_decisions_total{enforcer="endpoint",outcome="denied"} 1\n');
  expect(text).toContain('govern_append_seconds_count{category="decisions"} 1\n');
  expect(text).toMatch(/govern_manifest_polls_total\{answer="changed"\} [1-9]/);
  expect(text).not.toContain(org.id);
  expect((await supertest(govern.url).get('/metrics')).status).toBe(401);
});
