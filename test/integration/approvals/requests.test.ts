import { hash, randomUUID } from 'node:crypto';
import { query } from '../../support/database.js';
import { govern as run, ok, useGovern } from '../../support/server.js';
import { APPROVALS, consume, decide, guardedMain, PUSH, refusal } from './support.js';

const govern = useGovern();

it('is opened, reused by a retry, approved and used once', async () => {
  const { developer, lead, rule, open, trail } = await guardedMain(govern);
  const { status, body: request } = await developer.post(APPROVALS, PUSH);
  expect(status).toBe(201);
  expect(request).toMatchObject({
    ...PUSH,
    status: 'pending',
    mode: 'approvers',
    rule_ids: [rule.id],
    target_sha256: hash('sha256', PUSH.target),
    url: `${govern.url}/approvals/${request.id}`,
    can_decide: false,
  });
  expect(refusal(await consume(developer, request))).toBe('409 not_approved');

  const waiting = ok(developer.get(`${APPROVALS}/${request.id}?wait=100`));
  await ok(decide(lead, request, 'approve', 'Go on.'));
  expect(await waiting).toMatchObject({ status: 'approved', decisions: [{ user_id: lead.id, comment: 'Go on.' }] });
  const retry = await developer.post(APPROVALS, { ...PUSH, project: 'git@github.com:Acme/fw.git' });
  expect([retry.status, retry.body.id]).toEqual([200, request.id]);

  expect(refusal(await consume(lead, request))).toBe('403 not_requester');
  expect(refusal(await consume(developer, { ...request, target_sha256: '0'.repeat(64) }))).toBe('409 target_mismatch');
  expect(await ok(consume(developer, request))).toMatchObject({ status: 'consumed' });
  expect(refusal(await consume(developer, request))).toBe('409 not_approved');
  expect(await trail(request)).toEqual(['requested', 'approved', 'consumed']);
  expect(await open()).toMatchObject({ id: expect.not.stringMatching(request.id), status: 'pending' });
});

it('covers an operation, however the command spells it', async () => {
  const { developer, lead, leads, guard, open } = await guardedMain(govern);
  const rule = await guard('operation', 'git.discard', `team:${leads}`);
  const request = await open({ target: 'git checkout -f' });
  expect(request).toMatchObject({ kind: 'shell', mode: 'approvers', rule_ids: [rule.id] });
  expect(refusal(await consume(developer, request))).toBe('409 not_approved');
  await ok(decide(lead, request));
  expect(await ok(consume(developer, request))).toMatchObject({ status: 'consumed' });
});

it('stays denied', async () => {
  const { developer, lead, open } = await guardedMain(govern);
  const request = await ok(decide(lead, await open(), 'deny'));
  expect(request.status).toBe('denied');
  expect(refusal(await decide(lead, request))).toBe('409 not_pending');
  expect(refusal(await consume(developer, request))).toBe('409 not_approved');
});

it('is bound to its person, project and target', async () => {
  const { org, open, granted } = await guardedMain(govern);
  await granted();
  const others = [
    await open({}, await org.member()),
    await open({ project: 'github.com/acme/web' }),
    await open({ project: null }),
    await open({ target: 'git push --force origin main' }),
  ];
  expect(others.map(({ status }) => status)).toEqual(Array(4).fill('pending'));
});

it('does not stretch to another branch that the same words mean', async () => {
  const { leads, guard, open, granted, read } = await guardedMain(govern);
  await guard('git_push', 'release/*', `team:${leads}`);
  const on = (branch: string) => ({ target: 'git push', context: { branch } });
  const grant = await granted(on('release/1'));
  expect((await open(on('release/1'))).id).toBe(grant.id);
  expect(await open(on('release/2'))).toMatchObject({ status: 'pending' });
  expect(await read(grant)).toMatchObject({ status: 'expired', expiry_cause: 'superseded' });
});

it('does not stretch to another folder that the same words mean', async () => {
  const { guard, open, granted } = await guardedMain(govern);
  await guard('shell', 'rm *');
  const within = (cwd: string) => ({ target: 'rm -r data', context: { cwd, project_root: '/srv' } });
  await granted(within('/srv/test'));
  expect(await open(within('/srv/live'))).toMatchObject({ status: 'pending' });
});

it('is bound to the folder and the arguments that were shown', async () => {
  const { guard, open, granted } = await guardedMain(govern);
  await guard('shell', 'terraform apply *');
  const apply = (cwd: string) => ({ target: 'terraform apply', context: { cwd, project_root: '/srv' } });
  const staging = await granted(apply('/srv/staging'));
  expect(await open(apply('/srv/prod'))).toMatchObject({ status: 'pending', context: { cwd: '/srv/prod' } });
  expect(await open(apply('/srv/staging'))).toMatchObject({ id: staging.id, status: 'approved' });

  await guard('mcp_tool', '*/query');
  const sql = (input?: string) => ({ kind: 'mcp_tool', target: 'db/query', input });
  const select = await granted(sql('SELECT 1'));
  for (const input of ['DROP TABLE users', undefined]) {
    expect(await open(sql(input))).toMatchObject({ status: 'pending', input: input ?? null });
  }
  expect(await open(sql('SELECT 1'))).toMatchObject({ id: select.id, status: 'approved', input: 'SELECT 1' });
});

it('keeps arguments from the log, and from those who do not judge them', async () => {
  const { org, guard, open } = await guardedMain(govern);
  await guard('file_write', '**/*.tf');
  await open({ kind: 'file_write', target: '/srv/main.tf', input: 'password = "swordfish"' });
  const auditor = await org.member(['auditor']);
  const read = await Promise.all([APPROVALS, '/events', '/audit'].map((path) => ok(auditor.get(path))));
  expect(JSON.stringify(read)).not.toContain('swordfish');
});

describe('a denial', () => {
  const age = ({ id }) =>
    query(
      govern.env.DATABASE_URL,
      `UPDATE approval_texts SET denial_heard_at = denial_heard_at - interval '61 seconds' WHERE approval_id = $1`,
      [id],
    );

  it('answers retries until a minute after the agent has heard it', async () => {
    const { lead, open } = await guardedMain(govern);
    const retry = () => open({ engine: 'codex' });
    const request = await ok(decide(lead, await retry(), 'deny', 'Not today.'));
    await age(request);
    const denied = { id: request.id, status: 'denied', decisions: [{ comment: 'Not today.' }] };
    expect([await retry(), await retry()]).toMatchObject([denied, denied]);
    await age(request);
    expect(await retry()).toMatchObject({ status: 'pending', decisions: [] });
  });

  it('is shown with the next request, which a caller that is no engine may open at once', async () => {
    const { lead, open } = await guardedMain(govern);
    await ok(decide(lead, await open(), 'deny', 'Not today.'));
    const earlier_denial = { user_email: lead.email, comment: 'Not today.' };
    expect(await open()).toMatchObject({ status: 'pending', earlier_denial });
  });

  it('is told to the approver who comes second, with who made it', async () => {
    const { org, lead, leads, open } = await guardedMain(govern);
    const second = await org.member(['approver']);
    await ok(org.admin.put(`/teams/${leads}/members/${second.id}`));
    const request = await ok(decide(lead, await open(), 'deny'));
    expect((await decide(second, request)).body).toMatchObject({
      error: expect.stringContaining(`${lead.email} denied it`),
      details: { decided_by: lead.id },
    });
  });
});

it('is refused, as a dry run is, for a line that takes too much work to judge', async () => {
  const { org, developer } = await guardedMain(govern);
  const action = { kind: 'shell', target: 'cat {1..19000}' };
  const reason = expect.stringContaining('past the limit of 1000000 steps');
  expect(await developer.post(APPROVALS, action)).toMatchObject({ status: 403, body: { error: reason } });
  const { decisions } = await ok(org.admin.post('/agent-policy/evaluate', { actions: [action] }));
  expect(decisions).toMatchObject([{ effect: 'deny', code: 'limit_exceeded', reason }]);
});

it('cannot be opened for what the policy denies, nor shed a rule', async () => {
  const { org, developer, rule, guard, open } = await guardedMain(govern);
  await org.rule('shell', 'dd *', 'deny');
  const [weaker, extra] = [await org.rule('shell', 'git *', 'ask'), await guard('file_read', '/etc/shadow')];
  expect(refusal(await developer.post(APPROVALS, { ...PUSH, target: 'dd if=a' }))).toBe('403 policy_denied');
  expect(refusal(await developer.post(APPROVALS, { ...PUSH, target: 'echo "' }))).toBe('403 policy_denied');
  expect(refusal(await developer.post(APPROVALS, { ...PUSH, rule_ids: [randomUUID()] }))).toBe('400 unknown_rule');
  expect(await open({ rule_ids: [weaker.id] })).toMatchObject({ mode: 'approvers', rule_ids: [rule.id] });
  expect(await open({ rule_ids: [extra.id] })).toMatchObject({ rule_ids: [rule.id, extra.id] });
});

describe('who decides', () => {
  it('is a named approver with agentpolicy:approve, as things stand at the decision', async () => {
    const { org, lead, leads, open } = await guardedMain(govern);
    const request = await open();
    const [outsider, named] = [await org.member(['approver']), await org.member()];
    await ok(org.admin.put(`/teams/${leads}/members/${named.id}`));
    await ok(org.admin.delete(`/teams/${leads}/members/${lead.id}`));
    for (const decision of ['approve', 'deny']) {
      for (const each of [outsider, lead, org.admin]) {
        expect(refusal(await decide(each, request, decision))).toBe('403 not_an_approver');
      }
      expect(refusal(await decide(named, request, decision))).toBe('403 forbidden');
    }
    await ok(org.admin.post('/roles', { name: 'reviewer', permissions: ['agentpolicy:approve'] }));
    await ok(org.admin.put(`/members/${named.id}`, { roles: ['reviewer'] }));
    expect(await ok(decide(named, request))).toMatchObject({ status: 'approved' });
  });

  it('needs both permissions when the rule names nobody', async () => {
    const { org, lead, guard, open } = await guardedMain(govern);
    await guard('shell', 'npm publish *');
    const request = await open({ target: 'npm publish' });
    for (const [name, permission] of Object.entries({ one: 'agentpolicy:approve', other: 'approvals:approve' })) {
      await ok(org.admin.post('/roles', { name, permissions: [permission] }));
      expect((await decide(await org.member([name]), request)).status).toBe(403);
    }
    expect(await ok(decide(lead, request))).toMatchObject({ status: 'approved' });
  });

  it('is never the requester, a revoked person, or a key without a person or with a scope', async () => {
    const { org, lead, open } = await guardedMain(govern);
    const key = async (body) => org.as((await ok(org.admin.post('/api-keys', { name: 'k', ...body }))).token);
    expect(refusal(await decide(lead, await open({}, lead)))).toBe('403 self_approval');
    const request = await open();
    expect(refusal(await decide(await key({ roles: ['admin'] }), request))).toBe('403 person_required');
    expect(refusal(await decide(await key({ user_id: lead.id, scope: 'endpoint' }), request))).toBe(
      '403 person_required',
    );
    await ok(org.admin.put(`/agent-policy/revocations/${lead.id}`, {}));
    expect(refusal(await decide(lead, request))).toBe('403 revoked');
  });

  it('is one approver for each rule that the line trips', async () => {
    const { org, developer, lead, guard, open, trail } = await guardedMain(govern);
    const releaser = await org.member(['approver']);
    await guard('shell', 'npm publish *', `user:${releaser.id}`);
    const request = await open({ target: 'git push origin main && npm publish' });
    expect(await ok(decide(lead, request))).toMatchObject({ status: 'pending', can_decide: false });
    expect(refusal(await decide(lead, request))).toBe('409 already_approved');
    expect(refusal(await consume(developer, request))).toBe('409 not_approved');
    expect(await ok(decide(releaser, request))).toMatchObject({ status: 'approved' });
    expect(await trail(request)).toEqual(['requested', 'endorsed', 'approved']);
  });

  it.each([
    ['revoked', ({ org, lead }) => org.admin.put(`/agent-policy/revocations/${lead.id}`, {})],
    ['removed', ({ org, lead }) => org.admin.delete(`/members/${lead.id}`)],
  ])('is not someone who said yes and was %s before the others answered', async (_, stop) => {
    const world = await guardedMain(govern);
    const { org, developer, lead, guard, open } = world;
    const [releaser, deputy] = [await org.member(['approver']), await org.member(['approver'])];
    await ok(org.admin.put(`/teams/${world.leads}/members/${deputy.id}`, {}));
    await guard('shell', 'npm publish *', `user:${releaser.id}`);
    const request = await open({ target: 'git push origin main && npm publish' });
    await ok(decide(lead, request));
    await ok(stop(world));
    const waiting = await ok(decide(releaser, request));
    expect(waiting.status).toBe('pending');
    expect(waiting.decisions.map(({ suspended }) => suspended)).toEqual([true, undefined]);
    expect(refusal(await consume(developer, request))).toBe('409 not_approved');
    const { status, rules } = await ok(decide(deputy, request));
    expect(status).toBe('approved');
    expect(rules.map(({ approved_by }) => approved_by).sort()).toEqual([deputy.id, releaser.id].sort());
  });

  it('is the requester alone for a confirmation, and not through their endpoint’s key', async () => {
    const { org, developer, lead, open } = await guardedMain(govern);
    await org.rule('shell', 'mkdir *', 'ask');
    const endpoint = org.as((await ok(developer.post('/api-keys', { name: 'laptop', scope: 'endpoint' }))).token);
    const request = await open({ target: 'mkdir out' }, endpoint);
    expect(request).toMatchObject({ mode: 'user', rules: [] });
    expect(refusal(await decide(endpoint, request))).toBe('403 person_required');
    expect(refusal(await decide(lead, request))).toBe('403 not_requester');
    await ok(decide(developer, request));
    await ok(consume(endpoint, request));
  });
});

describe('a grant is void', () => {
  it.each([
    ['revoked', ({ org, developer }) => org.admin.put(`/agent-policy/revocations/${developer.id}`, {})],
    ['suspended', ({ org }) => org.admin.put('/agent-policy/settings', { suspended: true })],
  ])('once its person has been %s, even if that is lifted', async (cause, stop) => {
    const world = await guardedMain(govern);
    const { org, developer } = world;
    const grant = await world.granted();
    await ok(stop(world));
    expect(refusal(await developer.post(APPROVALS, { ...PUSH, project: null }))).toBe(`403 ${cause}`);
    await org.admin.delete(`/agent-policy/revocations/${developer.id}`);
    await org.settings({ suspended: false });
    expect(refusal(await consume(developer, grant))).toBe('409 not_approved');
    expect(await world.read(grant)).toMatchObject({ status: 'expired', expiry_cause: cause });
  });

  it.each([
    ['denies the action', ({ org }) => org.rule('shell', 'git push *', 'deny')],
    ['wants another yes', ({ guard }) => guard('shell', 'git push *')],
    [
      'names other approvers',
      ({ org, rule }) =>
        ok(org.admin.put(`/agent-policy/rules/${rule.id}`, { ...rule, approvers: [`user:${org.admin.id}`] })),
    ],
  ])('when the policy now %s', async (_, tighten) => {
    const world = await guardedMain(govern);
    const grant = await world.granted();
    await tighten(world);
    expect(refusal(await consume(world.developer, grant))).toBe('409 not_approved');
    expect(await world.read(grant)).toMatchObject({ status: 'expired', expiry_cause: 'policy_changed' });
  });
});

it('grants a model for its whole time to live', async () => {
  const { developer, guard, granted } = await guardedMain(govern);
  await guard('model', 'big-*');
  const grant = await granted({ kind: 'model', target: 'big-1' });
  for (const turn of [1, 2]) expect([turn, (await ok(consume(developer, grant))).status]).toEqual([turn, 'approved']);
});

it('shows a request to its requester and to readers, and its target only to those who judge it', async () => {
  const { org, developer, lead, open } = await guardedMain(govern);
  const [colleague, auditor] = [await org.member(), await org.member(['auditor'])];
  const { id } = await open();
  const listed = async (by) =>
    (await ok(by.get(APPROVALS))).items.map(({ target, reason }) => [target, Boolean(reason)]);
  expect(await listed(developer)).toEqual([[PUSH.target, true]]);
  expect(await listed(lead)).toEqual([[PUSH.target, true]]);
  expect(await listed(auditor)).toEqual([[null, false]]);
  expect(await listed(colleague)).toEqual([]);
  expect((await colleague.get(`${APPROVALS}/${id}`)).status).toBe(404);
  expect((await govern.operator.admin.get(`${APPROVALS}/${id}`)).status).toBe(404);
});

it('pages, filters and waits on the list', async () => {
  const { lead, open, granted } = await guardedMain(govern);
  const ids = [(await granted()).id, (await open({ project: 'a/b' })).id, (await open({ project: 'a/c' })).id];
  const list = (filter: string) => ok(lead.get(`${APPROVALS}?${filter}`));
  const first = await list('limit=2');
  const second = await list(`limit=2&cursor=${first.next_cursor}`);
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(ids.toReversed());
  expect((await list('project=A/B.git')).items).toMatchObject([{ id: ids[1] }]);

  const { digest, items } = await list('status=pending');
  const changed = list(`status=pending&have=${digest}&wait=100`);
  await ok(decide(lead, items[0], 'deny'));
  expect((await changed).items).toMatchObject([{ id: ids[1] }]);
});

describe('govern approvals', () => {
  const approvals = (org, { token }, ...args: string[]) =>
    run(['approvals', ...args], { KEYSTONE_URL: govern.url, ORG_ID: org.id, KEYSTONE_TOKEN: token });

  it('lists what waits, and decides it by id or by link', async () => {
    const { org, developer, lead, open, read } = await guardedMain(govern);
    const [first, second] = [await open(), await open({ project: null })];
    const { stdout } = await approvals(org, lead);
    for (const text of [`${first.id}  waiting for you`, first.target, developer.email]) expect(stdout).toContain(text);

    expect(await approvals(org, developer, 'approve', first.id)).toMatchObject({
      status: 1,
      stderr: 'govern: Someone else must decide your request.\n',
    });
    expect((await approvals(org, lead, 'approve', first.url)).stdout).toContain(`${first.id}  approved`);
    const denied = await approvals(org, lead, 'deny', second.id, '--comment', 'Not on a Friday.', '--json');
    expect(JSON.parse(denied.stdout)).toMatchObject({ status: 'denied', decisions: [{ comment: 'Not on a Friday.' }] });
    expect((await read(first)).status).toBe('approved');
    expect(await approvals(org, lead, 'list')).toMatchObject({ status: 0, stdout: 'No request is pending.\n' });
    expect((await approvals(org, lead, 'show', 'latest')).stderr).toContain('neither a request’s id nor its link');
    const mistyped = await approvals(org, lead, 'reject', first.id);
    expect(mistyped.status).toBe(1);
    expect(mistyped.stderr).toContain("unexpected 'reject'");
  });

  it('shows every character of a target', async () => {
    const { org, lead, open } = await guardedMain(govern);
    const { id } = await open({ target: "git push origin main; echo '\x1b[2K\r\u202e'\necho done" });
    expect((await approvals(org, lead, 'show', id)).stdout).toContain(
      "git push origin main; echo '\\u{1b}[2K\\u{d}\\u{202e}'\n  │ echo done",
    );
  });
});
