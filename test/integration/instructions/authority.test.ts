import { randomUUID } from 'node:crypto';
import supertest from 'supertest';
import { ok, useGovern, type Org } from '../../support/server.js';
import { createAgent, outcome, type TestAgent } from './support.js';

const govern = useGovern();
let org: Org;
let agent: TestAgent;
let other: TestAgent;
beforeEach(async () => {
  org = await govern.createOrg();
  [agent, other] = [await createAgent(govern, org, 'one'), await createAgent(govern, org, 'other')];
});

async function agentKey(user: { id: string }, more = {}) {
  const key = await ok(org.admin.post('/api-keys', { name: 'Agent', user_id: user.id, agent_id: agent.id, ...more }));
  return { ...org.as(key.token), keyId: key.id };
}

async function memberWith(narrowing: object) {
  await ok(org.admin.post('/roles', { name: 'narrow', permissions: ['agents:configure'], ...narrowing }));
  return org.member(['narrow']);
}

const attempt = (target: TestAgent, as) => outcome(target.save(randomUUID(), target.first, as));

test('any member reads, and only an editor saves, even identical content', async () => {
  const developer = await org.member();
  expect(await ok(developer.get(agent.bundle))).toMatchObject({ access: 'none', rootPath: null });
  expect((await ok(developer.get(`${agent.bundle}/file`))).content).toBe('one');
  expect(await outcome(agent.save('one', agent.first, developer))).toBe('403 RESPONSIBLE_USER_UNAUTHORIZED');
  const scoped = await memberWith({ agent_ids: [agent.id] });
  expect([await attempt(other, scoped), await attempt(agent, scoped)]).toEqual([
    '403 RESPONSIBLE_USER_UNAUTHORIZED',
    '200',
  ]);
  expect(await outcome(scoped.post('/agents', { name: 'Mine' }))).toBe('403 forbidden');
});

test.each(['endpoint', 'gateway'])('an admin’s %s key neither reads nor saves', async (scope) => {
  const key = org.as((await ok(org.admin.post('/api-keys', { name: 'k', scope }))).token);
  expect([await outcome(key.get(`${agent.bundle}/file`)), await attempt(agent, key)]).toEqual(
    Array(2).fill('403 INSTRUCTION_ACCESS_DENIED'),
  );
});

test('an agent’s key inherits its responsible user’s access to content, and nothing else', async () => {
  const key = await agentKey(org.admin);
  expect((await ok(other.save('two', other.first, key))).revision).toMatchObject({
    source: 'api',
    actorAgentId: agent.id,
    actorUserId: null,
    responsibleUserId: org.admin.id,
  });
  expect(await outcome(key.put(`${agent.bundle}/file`, { path: 'notes.md', content: '' }))).toBe(
    '403 INSTRUCTION_ACCESS_DENIED',
  );
  expect(await outcome(key.patch(`/agents/${agent.id}`, { instructionsEntryFile: 'B.md' }))).toBe('403 forbidden');
  expect(await outcome(key.post(other.runs))).toBe('403 INSTRUCTION_ACCESS_DENIED');
  expect(await attempt(agent, await agentKey(await org.member()))).toBe('403 RESPONSIBLE_USER_UNAUTHORIZED');
});

test('an agent’s key needs an agent, a person and a scope that fit', async () => {
  const bodies = [
    { agent_id: randomUUID() },
    { scope: 'agent' },
    { agent_id: agent.id, scope: 'endpoint' },
    { agent_id: agent.id, scope: null },
    { agent_id: agent.id, user_id: null, roles: ['editor'] },
  ];
  for (const body of bodies) expect((await org.admin.post('/api-keys', { name: 'k', ...body })).status).toBe(400);
  const borrowed = { name: 'k', agent_id: agent.id, user_id: org.admin.id };
  expect((await (await org.member()).post('/api-keys', borrowed)).status).toBe(403);
});

test('an admin’s agent key, run token and collector token open no other route', async () => {
  const run = await agent.start();
  const { paths } = await ok(supertest(govern.url).get('/openapi.json'));
  const routes = Object.entries(paths)
    .filter(([path]) => path.startsWith('/api/') && !/^\/api\/agents\/|\/me$|\{org\}\/agents/.test(path))
    .flatMap(([path, item]) =>
      Object.keys(item).map((method) => [method, path.replace('{org}', org.id).replace(/\{\w+\}/g, run.id)]),
    );
  const statuses = new Set();
  for (const client of [await agentKey(org.admin), run.client, org.as(run.collectorToken)]) {
    for (const [method, path] of routes) statuses.add((await client[method](path)).status);
  }
  expect([routes.length > 20, ...statuses]).toEqual([true, 403]);
  const collector = org.as(run.collectorToken);
  expect([await outcome(collector.get(`${agent.bundle}/file`)), await attempt(agent, collector)]).toEqual([
    '401 unauthenticated',
    '403 INSTRUCTION_IDENTITY_INVALID',
  ]);
});

test.each([
  ['the key is revoked', (_, keyId) => org.admin.delete(`/api-keys/${keyId}`), 'INSTRUCTION_IDENTITY_INVALID'],
  ['the user is removed', (id) => org.admin.delete(`/members/${id}`), 'RESPONSIBLE_USER_UNAVAILABLE'],
  ['the user is revoked', (id) => org.admin.put(`/agent-policy/revocations/${id}`, {}), 'RESPONSIBLE_USER_UNAVAILABLE'],
  [
    'agents are suspended',
    () => org.admin.put('/agent-policy/settings', { suspended: true, suspended_reason: 'Incident' }),
    'RESPONSIBLE_USER_UNAVAILABLE',
  ],
  ['the user loses the role', (id) => org.admin.put(`/members/${id}`, { roles: [] }), 'RESPONSIBLE_USER_UNAUTHORIZED'],
  [
    'the agent becomes low-trust',
    () => org.admin.patch(`/agents/${agent.id}`, { trust: 'low' }),
    'INSTRUCTION_ACCESS_DENIED',
  ],
  [
    'the grant is narrowed',
    () => org.admin.patch(`/agents/${agent.id}`, { grant: { agentIds: [other.id] } }),
    'INSTRUCTION_ACCESS_DENIED',
  ],
])('once %s, no commit succeeds, and a run’s edit is kept', async (_, change, code) => {
  const editor = await org.member(['editor']);
  const key = await agentKey(editor);
  const run = await agent.start(key);
  expect(run.access).toBe('edit');
  await ok(change(editor.id, key.keyId));
  expect([await attempt(agent, key), await attempt(agent, run.client)]).toEqual(Array(2).fill(`403 ${code}`));
  expect(await run.collect('edited')).toMatchObject({ state: 'conflict', errorCode: code });
  expect(await agent.candidates()).toMatchObject([
    { content: 'edited', errorCode: code, responsibleUserId: editor.id },
  ]);
  expect(await agent.history()).toHaveLength(1);
});

test.each(['low_trust', 'task_bridge', 'skill_test'])(
  '%s containment reads its own instructions and no more',
  async (kind) => {
    const key = await agentKey(org.admin, { scope: kind });
    for (const client of [
      key,
      (await agent.start(key)).client,
      (await agent.start(org.admin, { containment: kind })).client,
    ]) {
      expect(await outcome(client.get(`${agent.bundle}/file`))).toBe('200');
      expect(await outcome(client.get(`${other.bundle}/file`))).toBe('403 INSTRUCTION_ACCESS_DENIED');
      expect((await agent.save('two', agent.first, client)).body.details).toEqual({
        code: 'INSTRUCTION_ACCESS_DENIED',
        reason: kind,
      });
    }
  },
);

test('an editor cannot lift what restrains an agent', async () => {
  const editor = await org.member(['editor']);
  for (const change of [{ trust: 'standard' }, { grant: null }]) {
    expect(await outcome(editor.patch(`/agents/${agent.id}`, change))).toBe('403 forbidden');
  }
});

describe.each([
  ['a suggest-only role', () => memberWith({ suggest_only: true })],
  [
    'a suggest-only grant',
    () => ok(org.admin.patch(`/agents/${agent.id}`, { grant: { suggestOnly: true } })).then(() => agentKey(org.admin)),
  ],
])('%s', (_, makeSuggester) => {
  const suggest = (as, content: string) => ok(as.post(`${agent.bundle}/consents`, { path: agent.path, content }));
  const decide = (id: string, decision: string, as = org.admin) =>
    as.post(`${agent.bundle}/consents/${id}/decide`, { decision });
  const REQUIRED = '403 INSTRUCTION_CONSENT_REQUIRED';

  test('needs a consent to those bytes, which survives a 409 and is spent by the one commit that succeeds', async () => {
    const suggester = await makeSuggester();
    const consent = await suggest(suggester, 'two');
    expect(await outcome(agent.save('two', agent.first, suggester))).toBe(REQUIRED);
    expect((await decide(consent.id, 'accept', suggester)).status).toBe(403);
    await ok(decide(consent.id, 'accept'));
    expect(await outcome(agent.save('other bytes', agent.first, suggester))).toBe(REQUIRED);

    const moved = (await agent.edit('meanwhile')).revision.id;
    expect(await outcome(agent.save('two', agent.first, suggester))).toBe('409 INSTRUCTION_REVISION_CONFLICT');
    const saves = await Promise.all([1, 2, 3].map(() => ok(agent.save('two', moved, suggester))));
    expect(saves.filter(({ receipt }) => receipt.changed)).toHaveLength(1);
    expect(await ok(org.admin.get(`${agent.bundle}/consents/${consent.id}`))).toMatchObject({
      status: 'spent',
      revisionId: saves[0].revision.id,
      content: 'two',
    });
    const reverted = (await agent.edit('reverted')).revision.id;
    expect(await outcome(agent.save('two', reverted, suggester))).toBe(REQUIRED);
    expect(await outcome(decide(consent.id, 'accept'))).toBe('409 INSTRUCTION_CONSENT_CLOSED');
  });

  test('loses a consent that is withdrawn, or whose giver is no longer an editor', async () => {
    const [suggester, editor] = [await makeSuggester(), await org.member(['editor'])];
    const [withdrawn, lapsed] = [await suggest(suggester, 'a'), await suggest(suggester, 'b')];
    for (const { id } of [withdrawn, lapsed]) await ok(decide(id, 'accept', editor));
    await ok(decide(withdrawn.id, 'reject'));
    expect(await outcome(agent.save('a', agent.first, suggester))).toBe(REQUIRED);
    await ok(org.admin.put(`/members/${editor.id}`, { roles: [] }));
    expect(await outcome(agent.save('b', agent.first, suggester))).toBe(REQUIRED);
  });

  test('cannot use a consent while its giver is deactivated', async () => {
    const [suggester, editor] = [await makeSuggester(), await org.member(['editor'])];
    const scim = org.as((await ok(org.admin.post('/api-keys', { name: 'Provider', scope: 'scim' }))).token);
    const setActive = (value: boolean) =>
      ok(scim.patch(`/scim/v2/Users/${editor.id}`, { Operations: [{ op: 'replace', path: 'active', value }] }));
    await ok(decide((await suggest(suggester, 'two')).id, 'accept', editor));
    await setActive(false);
    expect(await outcome(agent.save('two', agent.first, suggester))).toBe(REQUIRED);
    expect((await agent.save('two', agent.first, suggester)).body.error).toContain('no longer an active editor');
    await setActive(true);
    expect(await outcome(agent.save('two', agent.first, suggester))).toBe('200');
  });
});
