import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, existsSync, lstatSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { clientBeside } from '../../../src/core/engines/hook-command.js';
import { eventually, KEYSTONE_AGENT, ok, useGovern } from '../../support/server.js';
import { afterTest, denial, start, type Machine } from './machine.js';
import { connectedMachine } from './network.js';
import { installedHook, installedShell, startResident, starts } from './resident.js';

const govern = useGovern();
const BY_DAEMON = { status: 0, effect: 'allow', byDaemon: true };
const BY_PROCESS = { ...BY_DAEMON, byDaemon: false };

const socketOf = (machine: Machine) => join(machine.state, 'hook.sock');
const outcomes = async (machine: Machine) => (await machine.log()).map(({ outcome }) => outcome).sort();

async function served() {
  const setUp = await connectedMachine(govern);
  return { ...setUp, daemon: await startResident(setUp.machine) };
}

/** Takes the daemon's place. `tamper` gets a function that puts the request to the daemon, and gives the reply. */
async function intercept(machine: Machine, tamper: (ask: () => Promise<Buffer>) => Promise<Buffer | string>) {
  const real = `${socketOf(machine)}.real`;
  renameSync(socketOf(machine), real);
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const chunks: Buffer[] = [];
    const ask = () => buffer(connect(real).end(Buffer.concat(chunks)));
    socket.on('data', (chunk) => chunks.push(chunk)).on('error', () => {});
    socket.on('end', async () => socket.end(await tamper(ask)));
  });
  await once(server.listen(socketOf(machine)), 'listening');
  afterTest(() => server.close());
}

test("answers and logs, whatever the caller's environment says, and hands over when it stops", async () => {
  const { org, machine, daemon } = await served();
  await org.rule('shell', 'mkdir *', 'ask', { description: 'Größe ☃' });
  const script = join(machine.folder, 'exit.sh');
  writeFileSync(script, 'exit 0');
  const env = { PATH: machine.folder, HOME: machine.folder, ENV: script, BASH_ENV: script, PERL5OPT: '-Mabsent' };
  await eventually(async () => expect((await machine.run(['policy', 'explain', 'mkdir x'])).stdout).toContain('☃'));
  expect(await installedShell(machine, 'ls', { env })).toMatchObject(BY_DAEMON);
  expect(await installedShell(machine, 'dd if=x', { env })).toMatchObject({ ...denial('dd *'), byDaemon: true });
  expect(await installedShell(machine, 'mkdir x')).toMatchObject({
    effect: 'ask',
    reason: expect.stringContaining('Größe ☃'),
    byDaemon: true,
  });
  expect(machine.files('notes').filter((path) => path.includes('question.'))).toHaveLength(1);
  expect(lstatSync(socketOf(machine)).mode & 0o777).toBe(0o600);
  expect(await machine.status()).toMatchObject({ hook: 'daemon', problems: [] });

  daemon.child.kill('SIGTERM');
  expect((await daemon.ended).status).toBe(0);
  expect(existsSync(socketOf(machine))).toBe(false);
  expect(await installedShell(machine, 'ls', { env })).toMatchObject(BY_PROCESS);
  expect(await machine.status()).toMatchObject({ hook: 'no_daemon', problems: [] });
  expect(await outcomes(machine)).toEqual(['allowed', 'allowed', 'asked', 'denied']);
});

test('a hung daemon and a dead one leave the call to the process, and waking logs nothing twice', async () => {
  const { machine, daemon } = await served();
  daemon.child.kill('SIGSTOP');
  expect(await installedShell(machine, 'ls')).toMatchObject(BY_PROCESS);
  expect(await machine.status()).toMatchObject({ hook: 'no_daemon' });
  daemon.child.kill('SIGCONT');
  await eventually(async () => expect(await installedShell(machine, 'dd')).toMatchObject({ byDaemon: true }));

  daemon.child.kill('SIGKILL');
  await daemon.ended;
  expect(await installedShell(machine, 'ls')).toMatchObject(BY_PROCESS);
  expect((await outcomes(machine)).filter((outcome) => outcome !== 'denied')).toEqual(['allowed', 'allowed']);
});

test('a judge that is stuck on one call holds up no other, and is replaced', async () => {
  const { machine, daemon } = await served();
  process.kill(Number(execFileSync('pgrep', ['-P', String(daemon.child.pid)])), 'SIGSTOP');
  const answers = await Promise.all([installedShell(machine, 'ls'), installedShell(machine, 'ls')]);
  expect(answers).toMatchObject([BY_PROCESS, BY_PROCESS]);
  await eventually(() => expect(starts(daemon)).toBe(2));
  expect(await installedShell(machine, 'ls')).toMatchObject(BY_DAEMON);
  expect(await outcomes(machine)).toEqual(['allowed', 'allowed', 'allowed']);
});

describe('a call whose answer is lost is logged once', () => {
  test('when the daemon dies halfway through its reply, after uploading the decision', async () => {
    const { machine, daemon } = await served();
    await intercept(machine, async (ask) => {
      const reply = await ask();
      daemon.child.kill('SIGKILL');
      await machine.sync();
      return reply.subarray(0, -5);
    });
    expect(await installedShell(machine, 'ls')).toMatchObject({ status: 0, effect: 'allow' });
    expect(await outcomes(machine)).toEqual(['allowed']);
  });

  test('when it dies before it has queued the decision', async () => {
    const { machine, daemon, network } = await served();
    network.offline = true;
    await intercept(machine, async (ask) => {
      await ask();
      daemon.child.kill('SIGKILL');
      for (const path of machine.files('queue')) rmSync(path);
      return '';
    });
    expect(await installedShell(machine, 'ls')).toMatchObject({ status: 0, effect: 'allow' });
    network.offline = false;
    expect(await outcomes(machine)).toEqual(['allowed']);
  });

  test('when it gets to the call after the process', async () => {
    const { machine } = await served();
    let late: () => Promise<Buffer>;
    await intercept(machine, async (ask) => ((late = ask), ''));
    expect(await installedShell(machine, 'ls')).toMatchObject(BY_PROCESS);
    expect(String(await late())).toBe('');
    expect(await outcomes(machine)).toEqual(['allowed']);
  });

  test('as it was enforced, when the process decides otherwise', async () => {
    const { machine, network } = await served();
    network.offline = true;
    await intercept(machine, async (ask) => {
      expect(String(await ask())).toContain('"allow"');
      for (const path of machine.files('policies')) writeFileSync(path, '{}');
      return '';
    });
    expect(await installedShell(machine, 'ls')).toMatchObject(denial('no verified policy'));
    network.offline = false;
    expect(await outcomes(machine)).toEqual(['denied']);
  });
});

test('the process gets every byte of a payload that the daemon does not take', async () => {
  const { machine } = await served();
  const large = machine.payload('Bash', { command: 'ls', description: 'é'.repeat(2_000_000) });
  expect(await installedHook(machine, large)).toMatchObject(BY_PROCESS);
  const withNul = machine.payload('Bash', { command: 'ls' }).replace('ls', 'l\0s');
  for (const input of [withNul, '', '{']) expect(await installedHook(machine, input)).toMatchObject(denial('not JSON'));
  expect(await outcomes(machine)).toEqual(['allowed', 'error', 'error', 'error']);
});

test('a call that waits for an approver holds up no other, and spends its grant once', async () => {
  const { org, machine } = await connectedMachine(govern);
  await org.rule('git_push', 'main', 'ask', { approval: 'approvers' });
  const approver = await org.member(['approver']);
  await startResident(machine);
  const held = installedShell(machine, 'git push origin main');
  const id = await eventually(async () => (await ok(org.admin.get('/agent-policy/approvals'))).items[0].id);
  expect(await installedShell(machine, 'ls')).toMatchObject(BY_DAEMON);
  await ok(approver.post(`/agent-policy/approvals/${id}/decide`, { decision: 'approve' }));
  expect(await held).toMatchObject({ status: 0, effect: 'allow' });
  expect((await ok(org.admin.get('/agent-policy/approvals'))).items).toMatchObject([{ status: 'consumed' }]);
  expect(await outcomes(machine)).toEqual(['allowed', 'approved']);
});

test('the very next call meets a revocation, an expiry or a damaged state', async () => {
  const { org, machine, network } = await served();
  const revocation = `/agent-policy/revocations/${machine.developer.id}`;
  expect(await installedShell(machine, 'ls')).toMatchObject(BY_DAEMON);
  await ok(org.admin.put(revocation, {}));
  await machine.sync();
  expect(await installedShell(machine, 'ls')).toMatchObject(denial('revoked'));
  await ok(org.admin.delete(revocation));
  await machine.sync();

  network.offline = true;
  const clock = JSON.stringify({ format: 1, time_ms: Date.now() + 400 * 86_400_000, uptime_ms: 0 });
  const harms = [
    [join(machine.state, 'notes/clock.json'), clock, 'expired'],
    ...machine.files('policies').map((path) => [path, '{}', 'no verified policy']),
    [join(machine.state, 'enrollment.json'), '{', 'is damaged'],
  ];
  for (const [path, text, reason] of harms) {
    expect(await installedShell(machine, 'ls')).toMatchObject(BY_DAEMON);
    const copy = join(machine.folder, 'copy');
    copyFileSync(path, copy);
    writeFileSync(path, text);
    expect(await installedShell(machine, 'ls')).toMatchObject(denial(reason));
    copyFileSync(copy, path);
  }
});

test("a path through /proc is judged from the caller's folder", async () => {
  const { org, machine } = await connectedMachine(govern);
  await org.rule('file_read', './secret', 'deny');
  writeFileSync(join(machine.repo, 'secret'), '');
  await startResident(machine);
  const input = machine.payload('Read', { file_path: '/proc/self/cwd/secret' });
  expect(await installedHook(machine, input)).toMatchObject({ status: existsSync('/proc') ? 2 : 0, byDaemon: true });
});

test('the guard closes the client and the socket', async () => {
  const { machine } = await served();
  const lines = [`rm ${clientBeside([KEYSTONE_AGENT])}`, `curl --unix-socket ${socketOf(machine)} http://localhost`];
  for (const line of lines) expect(await installedShell(machine, line)).toMatchObject(denial('built into Govern'));
});

test('install writes the client, a changed one is tampering, and an update reaches the judge', async () => {
  const { machine } = await connectedMachine(govern);
  const bundle = join(machine.folder, 'agent.cjs');
  const client = clientBeside([bundle]);
  copyFileSync(KEYSTONE_AGENT, bundle);
  const agent = (...args: string[]) =>
    start(process.execPath, [bundle, ...args, '--state-dir', machine.state], { cwd: machine.repo } as never);
  const install = () => agent('install', '--engine', 'claude-code', '--root', machine.root).ended;
  const status = async () => JSON.parse((await agent('status', '--json').ended).stdout);
  expect((await install()).stdout).toContain(`Wrote ${client}`);

  writeFileSync(client, 'exit 0');
  expect((await status()).installations[0].state).toBe(`"${client}" was changed or removed`);
  writeFileSync(client, 'not perl at all (');
  expect(await installedShell(machine, 'ls')).toMatchObject({ status: 2 });
  rmSync(client);
  expect(await status()).toMatchObject({ hook: 'no_client', problems: [] });
  expect(await installedShell(machine, 'ls')).toMatchObject(BY_PROCESS);

  const daemon = agent('daemon');
  await eventually(async () => expect(await installedShell(machine, 'ls')).toMatchObject(BY_DAEMON));
  appendFileSync(bundle, '\n');
  expect(await installedShell(machine, 'ls')).toMatchObject(BY_PROCESS);
  await eventually(() => expect(starts(daemon)).toBe(2));
  expect(await installedShell(machine, 'ls')).toMatchObject(BY_DAEMON);
});
