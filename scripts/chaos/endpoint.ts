import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from './client.js';
import type { Ledger } from './ledger.js';

const KEYSTONE_AGENT = resolve('dist/keystone-agent.cjs');
const DISK_BYTES = 16 * 1024 * 1024;
const CALL_PAUSE_MS = 400;

/** A developer's machine: the hook and the daemon, with their state on a small disk. */
export class Endpoint {
  private disk: string;
  private readonly processes: ChildProcess[] = [];
  /** Whether the disk is a file system of its own, which takes Linux namespaces. */
  canFill = false;

  constructor(
    private readonly dir: string,
    private readonly ledger: Ledger,
  ) {
    mkdirSync((this.disk = join(dir, 'disk')));
  }

  async start(client: Client): Promise<void> {
    await this.mountDisk();
    for (const [pattern, effect] of [
      ['echo *', 'allow'],
      ['dd *', 'deny'],
    ]) {
      await client.succeed('POST', '/agent-policy/rules', { scope: 'org', kind: 'shell', pattern, effect });
    }
    await this.succeed(['enroll', '--url', client.urls[0] ?? '', '--org', client.orgId], {
      KEYSTONE_TOKEN: client.token,
    });
    await this.sync();
    const daemon = spawn(process.execPath, this.commandLine(['daemon']), { cwd: this.dir, env: {}, stdio: 'ignore' });
    daemon.once('exit', () => daemon.killed || this.ledger.fail('The endpoint’s daemon ended by itself.'));
    this.processes.push(daemon);
  }

  /** One round of hook calls. It ends when an allowed command has run. */
  readonly work = async (): Promise<void> => {
    await this.callDenied();
    do await sleep(CALL_PAUSE_MS);
    while (!(await this.callAllowed()));
  };

  /** Keeps the disk full for that long, and for at least one whole call of each kind. */
  async fillDisk(ms: number): Promise<void> {
    const filler = join(this.disk, 'filler');
    try {
      writeFileSync(filler, Buffer.alloc(DISK_BYTES));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    }
    await Promise.all([sleep(ms), this.callDenied(), this.callAllowed()]);
    rmSync(filler);
  }

  sync(): Promise<void> {
    return this.succeed(['sync', '--engine', 'claude-code']);
  }

  stop(): void {
    for (const child of this.processes.toReversed()) child.kill('SIGKILL');
  }

  /** The mount is private to a process that waits on its input, and is reached through that process's root. */
  private async mountDisk(): Promise<void> {
    const script = `mount -t tmpfs -o size=${DISK_BYTES} tmpfs "$0" && echo mounted && exec cat`;
    const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, this.disk]);
    this.processes.push(holder);
    const outcomes = [once(holder.stdout, 'data').then(() => true), once(holder, 'close').then(() => false)];
    this.canFill = await Promise.race(outcomes).catch(() => false);
    if (this.canFill) this.disk = `/proc/${holder.pid}/root${this.disk}`;
  }

  private async callDenied(): Promise<void> {
    if (await this.allows('dd if=a of=b')) throw new Error('The hook allowed a denied command.');
  }

  /** It may be denied for a fault, but a call that runs has to be logged. */
  private async callAllowed(): Promise<boolean> {
    const command = `echo ${randomUUID()}`;
    const allowed = await this.allows(command);
    this.ledger.count(allowed ? 'hook calls allowed' : 'hook calls denied for a fault');
    if (allowed) this.ledger.decisions.push(hash('sha256', command));
    return allowed;
  }

  private async allows(command: string): Promise<boolean> {
    const payload = {
      session_id: 'chaos',
      cwd: this.dir,
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: { command },
    };
    const { status, output } = await this.run(
      ['policy', 'enforce', '--engine', 'claude-code'],
      {},
      JSON.stringify(payload),
    );
    const decision = /"permissionDecision":"(\w+)"/.exec(output)?.[1];
    if (status === 2 || (status === 0 && decision === 'deny')) return false;
    if (status === 0 && decision === 'allow') return true;
    throw new Error(`The hook neither allowed nor denied. It ended with ${status}: ${output}`);
  }

  private async succeed(args: readonly string[], env = {}): Promise<void> {
    const { status, output } = await this.run(args, env, '');
    if (status !== 0) throw new Error(`keystone-agent ${args[0]} failed: ${output}`);
  }

  private run(
    args: readonly string[],
    env: NodeJS.ProcessEnv,
    input: string,
  ): Promise<{ status: number | null; output: string }> {
    return new Promise((ended) => {
      const child = execFile(process.execPath, this.commandLine(args), { cwd: this.dir, env }, (_, stdout, stderr) =>
        ended({ status: child.exitCode, output: stdout + stderr }),
      );
      child.stdin?.on('error', () => undefined).end(input);
    });
  }

  private commandLine(args: readonly string[]): string[] {
    return [KEYSTONE_AGENT, ...args, '--state-dir', join(this.disk, 'state')];
  }
}
