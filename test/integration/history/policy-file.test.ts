import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { govern as run, ok, useGovern, type Org } from '../../support/server.js';
import { apiEnv, fileWith } from './support.js';

const govern = useGovern();
const SAMPLE = readFileSync(join(__dirname, 'policy.yaml'), 'utf8');

const yaml = (content: string | Buffer) => fileWith(govern, content, 'yaml');
const policy = (org: Org, ...args: string[]) => run(['policy', ...args], apiEnv(govern, org));
const settingsOf = (org: Org) => ok(org.admin.get('/agent-policy/settings'));
const plan = (org: Org, content: object) => ok(org.admin.post('/agent-policy/file/plan', { policy: content }));
const apply = (org: Org, content: object, more = {}) =>
  org.admin.post('/agent-policy/file/apply', { policy: content, ...more });
const deny = (pattern: string, more = {}) => ({ kind: 'shell', pattern, effect: 'deny', ...more });

async function createOrg() {
  const org = await govern.createOrg();
  await ok(org.admin.post('/teams', { name: 'Platform' }));
  return org;
}

test('plan shows the changes and marks what loosens, and apply makes them in one append', async () => {
  const org = await createOrg();
  await org.rule('shell', 'rm *', 'deny');
  const { id } = await org.rule('shell', 'dd *', 'ask');
  const file = yaml(SAMPLE);
  const planned = await policy(org, 'plan', file);
  expect(planned).toMatchObject({ status: 0, stderr: '' });
  expect(planned.stdout.split('\n').filter((line) => /^\S/.test(line))).toEqual([
    '~ offline_grace_seconds: 14400 -> 7200',
    '~ kinds.shell.delegation: "none" -> "teams"  LOOSENS: delegates further',
    '~ kinds.network.default: "ask" -> "deny"',
    '- deny shell "rm *" (org)  LOOSENS: removes a deny rule',
    '~ deny shell "dd *" (org, locked)',
    '+ allow network "*.example.com" (org)  LOOSENS: adds an allow rule',
    '+ ask git_push "1.10" (org, approvers "team:Platform" "user:admin@example.com")',
    expect.stringMatching(/^\+ allow shell "terraform plan \*" \(team "Platform"\) +LOOSENS/),
    '3 added, 4 changed, 1 removed; 4 of these may loosen the policy.',
    '4 tests pass.',
    expect.stringMatching(/^Planned on revision 4: --plan [0-9a-f]{64}$/),
  ]);

  expect(await policy(org, 'apply', file)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('as revision 11.'),
  });
  const [marker] = (await ok(org.admin.get('/events?type=agentpolicy.policy.applied'))).items;
  expect(marker.metadata.command).toEqual({ index: 0, count: 7 });
  expect(marker.data.file_sha256).toBe(createHash('sha256').update(SAMPLE).digest('hex'));
  expect(await ok(org.admin.get(`/agent-policy/rules/${id}`))).toMatchObject({ effect: 'deny', version: 2 });

  expect((await policy(org, 'apply', file)).stdout).toContain('No changes.');
  expect((await policy(org, 'export', '--out', file)).status).toBe(0);
  expect(parse(readFileSync(file, 'utf8')).rules[2].approvers).toEqual(['team:Platform', 'user:admin@example.com']);
  expect((await policy(org, 'plan', file)).stdout).toBe('No changes.\n4 tests pass.\n');
  expect((await settingsOf(org)).revision).toBe(11);
});

test('an export plans as no change, whatever its text holds and though a rule was disarmed', async () => {
  const org = await createOrg();
  const team = await org.team();
  await org.settings({
    kinds: { shell: { delegation: 'teams' }, model: { default: 'allow' } },
    engines: { cursor: false },
  });
  await org.rule('shell', 'make *', 'allow', { scope: 'team', scope_id: team });
  await org.settings({ kinds: { shell: { delegation: 'none' } } });
  const texts = ['*', 'true', 'null', '007', '1e3', '# no', 'a: b', '"x" \'y\'', '!x', '&x', '[ -f x ]', '~'];
  for (const text of texts) await org.rule('git_push', `b${texts.indexOf(text)}`, 'deny', { description: text });
  await org.rule('git_push', '*', 'deny', { description: ' two\r\nlines \n\u2028é😀\u0007\n' });
  const result = await policy(org, 'plan', yaml((await policy(org, 'export')).stdout));
  expect(result).toMatchObject({ status: 0, stdout: 'No changes.\n' });
  expect(result.stderr).toMatch(/^\S+\.yaml:\d+: warning: .*not delegated.*\n$/);
});

test('an export over a file keeps its tests, and leaves a file that it cannot read', async () => {
  const org = await createOrg();
  const exportOver = async (text: string) => {
    const path = yaml(text);
    return { ...(await policy(org, 'export', '--out', path)), text: readFileSync(path, 'utf8') };
  };
  const commented = await exportOver('rules: []\ntests:\n  # Why\n  - { kind: git_push, target: 007, expect: ask }\n');
  expect(commented.text).toMatch(/# Why\n.*target: "007"/);
  const aliased = await exportOver('rules: [{ pattern: &p main }]\ntests: [{ kind: git_push, target: *p }]\n');
  expect(aliased.text).toContain('target: main');
  expect((await exportOver('')).text).toContain('rules: []');
  const broken = 'rules: [\ntests: [{ kind: shell, target: ls, expect: ask }]\n';
  expect(await exportOver(broken)).toMatchObject({ status: 1, text: broken, stderr: expect.stringContaining('lost') });
});

test('a file with CRLF or a byte order mark gives the same plan, and one in another encoding a message', async () => {
  const org = await createOrg();
  const clean = await policy(org, 'plan', yaml(SAMPLE));
  expect(await policy(org, 'plan', yaml(`\uFEFF${SAMPLE.replaceAll('\n', '\r\n')}`))).toEqual(clean);
  expect((await policy(org, 'plan', yaml(Buffer.from(`\uFEFF${SAMPLE}`, 'utf16le')))).stderr).toContain(
    'not saved as UTF-8',
  );
});

test('every error is reported at once, each with its line', async () => {
  const org = await createOrg();
  const file = yaml(`settings:
  offline_grace_seconds: soon
  suspended: false
rules:
  - kind: shell
    pattern: dd *
    effect: block
    colour: red
  - { kind: shell, pattern: rm *, effect: deny }
  - { kind: shell, pattern: "rm   *", effect: ask }
  - { kind: shell, pattern: ls, effect: deny, scope: team, scope_id: Nobody }
  - { kind: model, pattern: small, effect: deny }
  - just text
  - { kind: network, effect: deny }
tests:
  - { kind: shell, target: ls, expect: maybe }
rule: []
`);
  const { status, stderr } = await policy(org, 'apply', file);
  expect(status).toBe(1);
  expect(stderr.replaceAll(`${file}:`, '').trimEnd().split('\n')).toEqual([
    '2: "offline_grace_seconds" must be a whole number from 1 to 2592000, not "soon".',
    expect.stringMatching(/^3: "suspended" is not part of a policy file/),
    '7: "effect" must be one of allow, ask, deny, not "block".',
    '8: "colour" is not a known field.',
    '10: An earlier shell rule at this scope is for "rm *" as well.',
    '11: There is no team "Nobody".',
    expect.stringMatching(/^12: The model "small" is not in the catalog/),
    expect.stringMatching(/^13: This must be/),
    '14: "pattern" is required.',
    expect.stringMatching(/^16: "expect" must be one of/),
    expect.stringMatching(/^17: "rule" is not one of/),
    'govern: 11 problems. Nothing was changed.',
  ]);
  expect((await settingsOf(org)).revision).toBe(2);
});

test('YAML’s own errors have lines too, and an empty file deletes nothing', async () => {
  const org = await createOrg();
  const { stderr } = await policy(
    org,
    'apply',
    yaml('rules:\n  - pattern: *.env\n    kind: shell\n    kind: network\n'),
  );
  expect(stderr).toMatch(/:2: Put "\*\.env" in quotes.*\n.*:4: Map keys must be unique/);
  expect((await policy(org, 'apply', yaml('# Nothing\n'))).stderr).toContain(
    ':1: A policy file needs a "rules:" section.',
  );
  for (const content of [{}, { rules: null }, { settings: {} }]) expect((await apply(org, content)).status).toBe(400);
});

test('a problem shows the file’s hidden characters as escapes', async () => {
  const file = yaml('rules: [{ kind: shell, pattern: ls, effect: deny, scope: team, scope_id: "a\\u202Eb" }]');
  const { stderr } = await policy(await createOrg(), 'plan', file);
  expect(stderr).toContain('a\\u{202e}b');
  expect(stderr).not.toContain('\u202E');
});

test('an export shows hidden characters as escapes, and plans as no change', async () => {
  const org = await createOrg();
  await org.rule('shell', 'dd *', 'deny', { description: 'a\u202Eb\u{E0041}\nc' });
  const { stdout } = await policy(org, 'export');
  expect(stdout).toContain('description: "a\\u202eb\\udb40\\udc41\\nc"');
  expect((await policy(org, 'plan', yaml(stdout))).stdout).toContain('No changes.');
});

test('a rule cannot hide behind a carriage return in a comment', async () => {
  const org = await createOrg();
  const hiding = 'rules:\n  # note\r  - { kind: shell, pattern: "dd *", effect: allow }\n';
  expect(await policy(org, 'plan', yaml(hiding))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('line 2 goes on after a comment and a carriage return'),
  });
  expect((await policy(org, 'plan', yaml(hiding.replaceAll('\n', '\r')))).stdout).toContain('+ allow shell "dd *"');
});

test('a failing test case stops the apply', async () => {
  const org = await createOrg();
  const { status, stderr } = await policy(org, 'apply', yaml(SAMPLE.replace('pattern: dd *', 'pattern: ddrescue *')));
  expect(status).toBe(1);
  expect(stderr).toMatch(/:33: The test "shell sudo dd .*" expects deny and gets ask\./);
  expect((await settingsOf(org)).revision).toBe(2);
});

test('apply is refused when the policy or the file has changed since the plan, and not for a new member', async () => {
  const org = await createOrg();
  const file = yaml('rules: [{ kind: shell, pattern: dd *, effect: deny }]');
  await policy(org, 'plan', file);
  await org.rule('shell', 'rm *', 'deny');
  expect(await policy(org, 'apply', file)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('since the plan'),
  });

  const content = { rules: [deny('dd *')] };
  const { plan_id } = await plan(org, content);
  expect((await apply(org, { rules: [] }, { plan_id })).body.code).toBe('stale_plan');
  await org.member();
  const racing = await Promise.all([apply(org, content, { plan_id }), apply(org, content, { plan_id })]);
  expect(racing.map(({ status }) => status).sort()).toEqual([200, 409]);
});

test('a change at the size limit applies, and one past it is refused whole', async () => {
  const org = await createOrg();
  const rules = (count: number, more = {}) => ({
    rules: Array.from({ length: count }, (_, n) => deny(`tool-${n} *`, more)),
  });
  expect((await apply(org, rules(801))).body.error).toBe(
    'The change touches 801 rules, and one change may touch 800. Make it in several steps.',
  );
  expect((await plan(org, rules(400, { description: 'x'.repeat(2_000) }))).problems[0].message).toContain(
    'may take 1000000',
  );
  const first = () => apply(org, rules(800)).set('Idempotency-Key', 'once');
  expect(await ok(first())).toMatchObject({ applied: true, revision: 803 });
  expect(await ok(first())).toMatchObject({ applied: true, revision: 803 });
  expect((await ok(apply(org, rules(1_600)))).changes).toHaveLength(800);
});

test('apply keeps a suspension, resets the settings that a file leaves out, and needs the permission', async () => {
  const org = await createOrg();
  await org.settings({ suspended: true, approval_ttl_seconds: 60 });
  await ok(apply(org, { rules: [deny('dd *')] }));
  expect(await settingsOf(org)).toMatchObject({ suspended: true, approval_ttl_seconds: 60 });
  const { warnings } = await ok(apply(org, { rules: [], settings: {} }));
  expect(warnings[0].message).toContain('All agents are suspended');
  expect(await settingsOf(org)).toMatchObject({ suspended: true, approval_ttl_seconds: 900 });

  const auditor = await org.member(['auditor']);
  expect((await auditor.post('/agent-policy/file/plan', { policy: { rules: [] } })).status).toBe(200);
  expect((await auditor.post('/agent-policy/file/apply', { policy: { rules: [] } })).status).toBe(403);
});
