import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';

/** The built command. Tests and benchmarks run from the project's root. */
export const GOVERN = resolve('dist/src/cli/main.js');

const KEPT_LOG_LINES = 10_000;

export interface Replica {
  readonly url: string;
  readonly pid: number | undefined;
  /** The newest lines that it printed. */
  readonly log: readonly string[];
  /** Settles with the exit status, or null after a signal. */
  readonly exited: Promise<number | null>;
  readonly stop: (signal?: NodeJS.Signals) => Promise<void>;
}

/** One `govern serve` process, on a free port unless `env` names one. The cause of any 500 is passed to stderr. */
export async function startReplica(env: NodeJS.ProcessEnv, nodeOptions: readonly string[] = []): Promise<Replica> {
  const child = spawn(process.execPath, [...nodeOptions, GOVERN, 'serve'], {
    env: { PATH: process.env.PATH, PORT: '0', ...env },
  });
  const exited = once(child, 'close').then(([status]) => status as number | null);
  const log: string[] = [];
  child.stderr.on('data', (data) => log.push(String(data)));
  const url = await new Promise<string>((listening, failed) => {
    createInterface(child.stdout).on('line', (line) => {
      if (log.push(line) > 2 * KEPT_LOG_LINES) log.splice(0, KEPT_LOG_LINES);
      if (line.includes('"msg":"listening"')) listening((JSON.parse(line) as { url: string }).url);
      if (line.includes('"code":"internal"')) process.stderr.write(`${line}\n`);
    });
    exited.then(() => failed(new Error(`The server did not start:\n${log.join('\n')}`)), failed);
  });
  const stop = async (signal: NodeJS.Signals = 'SIGTERM'): Promise<void> => {
    child.kill(signal);
    await exited;
  };
  return { url, log, pid: child.pid, exited, stop };
}
