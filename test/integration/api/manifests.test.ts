import { decodeJwt } from 'jose';
import { ok, useGovern } from '../../support/server.js';

const govern = useGovern();

async function fetchManifest(client, query = '') {
  const { manifest, policy } = await ok(client.get(`/agent-policy/manifest?${query}`));
  return { claims: decodeJwt(manifest), policy };
}

it('leaves out a policy that the caller has, which changes only when theirs does', async () => {
  const org = await govern.createOrg();
  const member = await org.member();
  const { claims } = await fetchManifest(member, 'project=https://github.com/Acme/fw.git');
  expect(claims.project).toBe('github.com/acme/fw');
  const query = `project=github.com/acme/fw&have=${claims.policy_sha256}`;

  await org.rule('shell', 'dd *', 'deny', { scope: 'team', scope_id: await org.team() });
  await org.rule('shell', 'dd *', 'deny', { scope: 'project', scope_id: 'github.com/acme/other' });
  await org.settings({ offline_grace_seconds: 60 });
  const renewed = await fetchManifest(member, `${query}&wait=1`);
  expect(renewed).toMatchObject({
    policy: undefined,
    claims: { revision: Number(claims.revision) + 4, exp: renewed.claims.iat + 60 },
  });

  const rule = await org.rule('shell', 'dd *', 'deny', { scope: 'project', scope_id: 'github.com/acme/fw' });
  expect(JSON.parse((await fetchManifest(member, `${query}&wait=120`)).policy).rules).toMatchObject([{ id: rule.id }]);
});

it('lets a person act again once the revocation is cleared', async () => {
  const org = await govern.createOrg();
  const [member, other] = [await org.member(), await org.member()];
  const path = `/agent-policy/revocations/${member.id}`;
  expect((await org.admin.put(path, { warnings: [] })).status).toBe(400);
  await ok(org.admin.put(path, { reason: 'Lost laptop' }));
  expect((await ok(org.admin.get('/agent-policy/revocations'))).items).toMatchObject([
    { user_id: member.id, reason: 'Lost laptop' },
  ]);
  expect((await fetchManifest(member, 'engine=codex&project=example.com/any')).claims.revoked).toBe(true);
  expect((await fetchManifest(other)).claims.revoked).toBe(false);
  await ok(org.admin.delete(path));
  expect((await fetchManifest(member)).claims.revoked).toBe(false);
  const { items } = await ok(org.admin.get('/audit?action=agentpolicy.revocation.'));
  expect(items.map(({ action }) => action)).toEqual(['agentpolicy.revocation.cleared', 'agentpolicy.revocation.set']);
});

it('shows each endpoint’s revision and whether it is behind, with no event for a poll', async () => {
  const org = await govern.createOrg();
  const member = await org.member();
  const trail = await ok(org.admin.get('/audit'));
  const { claims } = await fetchManifest(member, 'engine=codex');
  const fleet = async () => (await ok(org.admin.get('/agent-policy/fleet'))).items;
  expect(await fleet()).toMatchObject([
    { user_id: member.id, email: member.email, engine: 'codex', revision: claims.revision, behind: false },
  ]);
  expect(await ok(org.admin.get('/audit'))).toEqual(trail);
  await org.rule('shell', 'dd *', 'deny');
  expect(await fleet()).toMatchObject([{ revision: claims.revision, behind: true }]);
});

it('switches an engine off', async () => {
  const org = await govern.createOrg();
  await org.settings({ engines: { codex: false } });
  const { items } = await ok(org.admin.get('/agent-policy/engines'));
  expect(items.filter(({ enabled }) => !enabled)).toMatchObject([
    { engine: 'codex', kinds: { shell: { enforced_by: expect.any(Array) } } },
  ]);
  expect(JSON.parse((await fetchManifest(org.admin, 'engine=codex')).policy).engine_enabled).toBe(false);
  expect(JSON.parse((await fetchManifest(org.admin, 'engine=cursor')).policy).engine_enabled).toBe(true);
});
