import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { withinTime } from '../../../src/endpoint/enforce/time-limit.js';
import { KEYSTONE_AGENT, ok, useGovern } from '../../support/server.js';
import { answerOf, denial, git, Machine, PROJECT, sha256, start } from './machine.js';
import { connectedMachine } from './network.js';

const govern = useGovern();

test('allows, asks and denies, names the rule, and logs only hashes', async () => {
  const { org, machine } = await connectedMachine(govern);
  const rule = await org.rule('file_read', '**/.env', 'deny', { description: 'Credentials stay out.' });
  const session = { session_id: 'one' };
  expect(await machine.shell('ls -la', session)).toMatchObject({ status: 0, effect: 'allow' });
  expect(await machine.shell('make private-target', session)).toMatchObject({ status: 0, effect: 'ask' });
  expect(await machine.shell('sudo dd if=/dev/zero', session)).toMatchObject(denial('dd *'));
  const read = await machine.tool('Read', { file_path: '.env' }, session);
  for (const part of ['**/.env', 'org', 'Credentials stay out.']) expect(read).toMatchObject(denial(part));
  for (const path of machine.files('queue')) expect(readFileSync(path, 'utf8')).not.toMatch(/private-target|\.env/);

  const log = await machine.log();
  expect(log.map(({ outcome }) => outcome).sort()).toEqual(['allowed', 'asked', 'denied', 'denied']);
  expect(log.find(({ outcome }) => outcome === 'asked').target_sha256).toBe(sha256('make private-target'));
  expect(log.find(({ kind }) => kind === 'file_read')).toMatchObject({
    rule_id: rule.id,
    user_id: machine.developer.id,
    project: PROJECT,
    engine: 'claude-code',
    session: 'one',
    enforcer: 'endpoint',
  });
});

test("leaves the engine's own prompt on unless the organisation chose to allow", async () => {
  const { org, machine } = await connectedMachine(govern);
  expect(await machine.tool('Read', { file_path: 'a.c' })).toMatchObject({ status: 0, stdout: '' });
  await org.settings({ kinds: { file_read: { default: 'allow' } } });
  await machine.sync();
  expect((await machine.tool('Read', { file_path: 'a.c' })).effect).toBe('allow');
});

test("fixes the project at a session's first action, and uses org rules outside a repository", async () => {
  const { org, machine, network } = await connectedMachine(govern);
  await org.rule('shell', 'ls secret', 'deny', { scope: 'project', scope_id: PROJECT });
  expect((await machine.shell('ls secret', { session_id: 'one' })).effect).toBe('deny');
  expect((await machine.shell('ls secret', { cwd: machine.folder })).effect).toBe('allow');
  expect((await machine.shell('dd if=x', { cwd: machine.folder })).effect).toBe('deny');
  git(machine.repo, 'remote', 'set-url', 'origin', 'https://name:password@github.com/acme/lax');
  expect((await machine.shell('ls secret', { session_id: 'one', cwd: machine.folder })).effect).toBe('deny');
  expect((await machine.shell('ls secret')).effect).toBe('allow');
  expect(network.requests.join()).not.toContain('password');
});

test('follows symlinks, globs, the current branch and the real home', async () => {
  const { org, machine } = await connectedMachine(govern);
  await org.rule('shell', 'cat *', 'allow');
  await org.rule('file_read', '**/.env', 'deny');
  await org.rule('file_read', '~/private/**', 'deny');
  await org.rule('git_push', 'work', 'deny');
  writeFileSync(join(machine.repo, '.env'), '');
  symlinkSync('.env', join(machine.repo, 'notes.txt'));
  for (const line of ['cat notes.txt', 'cat .e*', 'cat *.txt']) {
    expect(await machine.shell(line)).toMatchObject(denial('**/.env'));
  }
  expect(await machine.shell('git push')).toMatchObject(denial('work'));
  const input = machine.payload('Read', { file_path: join(userInfo().homedir, 'private/a') });
  const env = { HOME: machine.folder };
  expect((await machine.run(['policy', 'enforce', '--engine', 'claude-code'], { input, env })).status).toBe(2);
});

test('closes its own state and the managed settings, even to a policy that allows everything', async () => {
  const { org, machine } = await connectedMachine(govern);
  await org.settings({ kinds: { shell: { default: 'allow' }, file_write: { default: 'allow' } } });
  await machine.install();
  symlinkSync(machine.state, join(machine.repo, 'link'));
  for (const [tool, input] of [
    ['Read', { file_path: machine.files('credentials')[0] }],
    ['Write', { file_path: 'link/enrollment.json', content: '' }],
    ['Write', { file_path: join(machine.root, 'etc/claude-code/managed-settings.json'), content: '' }],
    ['Write', { file_path: KEYSTONE_AGENT, content: '' }],
    ['Write', { file_path: `${KEYSTONE_AGENT}.cache`, content: '' }],
    ['Read', { file_path: join(machine.root, 'etc/claude-code/managed-settings.d/50-govern.json') }],
    ['Read', { file_path: join(machine.root, 'etc/claude-code/managed-settings.json.govern-receipt') }],
    ['Read', { file_path: join(machine.root, 'etc/codex/requirements.toml.broken-20260101T000000000Z') }],
    ['Bash', { command: 'govern approvals approve 1234' }],
    ['Bash', { command: 'node dist/src/cli/main.js approvals approve 1234' }],
    ['Bash', { command: './dist/src/cli/main.js approvals approve 1234' }],
    ['Bash', { command: 'npx govern approvals approve 1234' }],
    ['Bash', { command: 'govern approvals -- approve 1234' }],
    ['Bash', { command: 'node dist/src/cli/main -- approvals -- approve 1234' }],
    ['Bash', { command: 'npx tsx src/cli/main.ts approvals approve 1234' }],
    ['Bash', { command: 'node /usr/bin/keystone-agent -- uninstall --engine codex' }],
    ['Bash', { command: `${KEYSTONE_AGENT} uninstall --engine codex` }],
    ['Bash', { command: `node ${KEYSTONE_AGENT} uninstall --engine codex` }],
    ['Bash', { command: 'rm -r ../state' }],
    ['Bash', { command: 'cat ../state/cred*/*' }],
    ['Bash', { command: `unknown-program ${machine.state}/queue` }],
    ['Bash', { command: 'sudo keystone-agent uninstall --engine claude-code' }],
    ['Bash', { command: 'keystone-agent login --url https://govern.example.com --org other' }],
  ] as const) {
    expect({ input, ...(await machine.tool(tool, input)) }).toMatchObject({ input, ...denial('built into Govern') });
  }
  expect((await machine.shell('cp -r .. /tmp/copy')).effect).toBe('ask');
  for (const line of [
    'cat "$file"',
    'echo $word',
    'keystone-agent status',
    'govern approvals list --status approved',
    `node ${KEYSTONE_AGENT} sandbox -- npm install`,
  ]) {
    expect({ line, ...(await machine.shell(line)) }).toMatchObject({
      line,
      status: 0,
      effect: expect.stringMatching(/allow|silent/),
    });
  }
});

test('a rule’s description cannot hide the answer on a terminal', async () => {
  const { org, machine } = await connectedMachine(govern);
  const description = 'no\u001b[2K\rallow\u202e 👩‍💻\r\nAsk first.';
  await org.rule('shell', 'shred *', 'deny', { description });
  const shown = 'no\\u{1b}[2K\\u{d}allow\\u{202e} 👩‍💻\nAsk first.';
  expect(await machine.shell('shred x')).toMatchObject(denial(shown));
  expect((await machine.run(['policy', 'explain', 'shred x'])).stdout).toContain(shown);
});

test('answers each engine in its own protocol, and denies one that is switched off', async () => {
  const { org, machine } = await connectedMachine(govern);
  const { repo: cwd } = machine;
  const payloads = (command: string) => ({
    codex: machine.payload('Bash', { command }),
    'gemini-cli': machine.payload('run_shell_command', { command }, { hook_event_name: 'BeforeTool' }),
    'copilot-cli': JSON.stringify({ sessionId: 's', cwd, toolName: 'bash', toolArgs: { command } }),
    cursor: JSON.stringify({ hook_event_name: 'beforeShellExecution', conversation_id: 's', cwd, command }),
  });
  for (const [command, status] of [
    ['ls', 0],
    ['dd if=x', 2],
  ] as const) {
    for (const [engine, input] of Object.entries(payloads(command))) {
      const result = await machine.run(['policy', 'enforce', '--engine', engine], { input });
      expect({ engine, status: result.status, denies: result.stdout.includes('"deny"') }).toEqual({
        engine,
        status,
        denies: status === 2,
      });
    }
  }
  await org.settings({ engines: { codex: false } });
  await machine.sync(cwd, 'codex');
  expect(await machine.shell('ls', { engine: 'codex' })).toMatchObject(denial('switched codex off'));
  expect((await machine.shell('ls')).effect).toBe('allow');
});

test('a denied model stops a prompt and a tool call', async () => {
  const { org, machine } = await connectedMachine(govern);
  await org.rule('model', '*opus*', 'deny');
  expect(await machine.shell('ls', { model: 'claude-opus-5' })).toMatchObject(denial('*opus*'));
  expect((await machine.shell('ls', { model: 'claude-haiku-5' })).effect).toBe('allow');
  const prompt = { engine: 'codex', hook_event_name: 'UserPromptSubmit' };
  expect((await machine.shell('', { ...prompt, model: 'an-opus' })).status).toBe(2);
  expect((await machine.shell('', { ...prompt, model: 'gpt-5' })).status).toBe(0);
});

describe('every failure is a denial with status 2', () => {
  const enforce = ['policy', 'enforce', '--engine', 'claude-code'];

  test('a broken payload, which is logged as an error', async () => {
    const { machine } = await connectedMachine(govern);
    const broken = ['', '{"secret', '[]', machine.payload('Bash', { command: 7 }), ' '.repeat(33 << 20)];
    for (const input of broken) {
      expect(answerOf(await machine.run(enforce, { input }))).toMatchObject(denial(/payload/));
    }
    expect((await machine.log()).map(({ outcome }) => outcome)).toEqual(broken.map(() => 'error'));
  });

  test('wrong options, and no enrolment', async () => {
    const org = await govern.createOrg();
    const machine = new Machine(org, await org.member(), govern.url);
    expect(await machine.shell('ls')).toMatchObject(denial('not enrolled'));
    expect(await machine.shell('ls', { engine: 'vim' })).toMatchObject(denial('"vim"'));
    expect(await machine.shell('ls', { wait: '9999' })).toMatchObject(denial('"9999"'));
    const bare = await start(process.execPath, [KEYSTONE_AGENT, 'policy', 'enforce', '--typo']).ended;
    expect(answerOf(bare)).toMatchObject(denial('"--typo"'));
  });

  test('a decision that cannot be queued', async () => {
    const { machine } = await connectedMachine(govern);
    await machine.sync();
    rmSync(join(machine.state, 'queue'), { recursive: true });
    writeFileSync(join(machine.state, 'queue'), '');
    expect(await machine.shell('ls')).toMatchObject(denial('could not decide'));
    expect(await machine.run(['status'])).toMatchObject({ status: 1 });
  });

  test('whatever never ends: the input, a file, the server, a computation', async () => {
    const { machine, network } = await connectedMachine(govern);
    const cwd = machine.repository('https://github.com/acme/pipe');
    rmSync(join(cwd, '.git/config'));
    execFileSync('mkfifo', [join(cwd, '.git/config')]);
    network.stalled = true;
    const [input, file, server] = await Promise.all([
      machine.run(enforce, { input: null }).then(answerOf),
      machine.shell('ls', { cwd }),
      machine.shell('ls'),
    ]);
    expect(input).toMatchObject(denial('did not end'));
    expect(file).toMatchObject(denial('not a regular file'));
    expect(server).toMatchObject(denial('no answer within'));
    expect(() =>
      withinTime(50, () => {
        for (;;);
      }),
    ).toThrow('took longer than 50 ms');
  });
});

test('policy explain shows each step and logs nothing', async () => {
  const { org, machine } = await connectedMachine(govern);
  await org.rule('file_read', '**/.env', 'deny');
  mkdirSync(join(machine.repo, 'sub'));
  const line = 'ls && cat .env';
  const { stdout } = await machine.run(['policy', 'explain', line, '--project-dir', 'sub']);
  expect(stdout).toMatch(/^deny: [^]*allow +shell +ls[^]*deny +file_read +\S*\.env[^]*github.com\/acme\/fw/);
  const explained = JSON.parse(
    (await machine.run(['policy', 'explain', '--json', '--kind', 'network', 'a.example'])).stdout,
  );
  const evaluated = await ok(
    org.admin.post('/agent-policy/evaluate', { actions: [{ kind: 'network', target: 'a.example' }] }),
  );
  const { approver_rule_ids, observed_effect, ...decision } = evaluated.decisions[0];
  expect(explained.decision).toMatchObject({ ...decision, approverRules: approver_rule_ids });
  expect(machine.files('queue')).toEqual([]);
});
