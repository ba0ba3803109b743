import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import autocannon from 'autocannon';
import { request } from 'undici';
import { call, Rig } from './rig.js';
import { figure, medians, type Row } from './row.js';

const CONNECTIONS = 100;
const ROUNDS = 3;
const FIRST_BYTES = 500;
const TARGET = 0.7;

/** Source code, so that it has as many quotes and escapes as an agent's prompt. */
const SOURCE = readFileSync(new URL(import.meta.url), 'utf8')
  .replaceAll("'", '"')
  .slice(0, 2048);
const prompt = (messages: number, content: string, stream: boolean): string =>
  JSON.stringify({ model: 'm', stream, messages: Array(messages).fill({ role: 'user', content }) });

interface Load {
  readonly name: string;
  readonly path: string;
  readonly body: string;
  /** A round is a number of calls and not a time, so that none is cut off or left over for the next. */
  readonly calls: number;
}

const TURN: Load = {
  name: 'a 64 KiB prompt and 100 streamed events',
  path: '/v1/messages',
  body: prompt(32, SOURCE, true),
  calls: 2_000,
};
const TINY: Load = {
  name: 'a one-word prompt and a one-line answer',
  path: '/v1/messages/count_tokens',
  body: prompt(1, 'hi', false),
  calls: 10_000,
};

const headersOf = (token = ''): Record<string, string> => ({ 'x-api-key': token, 'content-type': 'application/json' });

/** Each connection is another person. */
async function perSecond(base: string, { path, body, calls }: Load, tokens: readonly string[]): Promise<number> {
  let next = 0;
  const result = await autocannon({
    url: base + path,
    method: 'POST',
    body,
    connections: CONNECTIONS,
    amount: calls,
    timeout: 60,
    // A run ends only at a sample.
    sampleInt: 50,
    setupClient: (client) => client.setHeaders(headersOf(tokens[next++])),
  });
  if (result.non2xx + result.errors > 0) throw new Error(`${result.non2xx + result.errors} calls failed.`);
  return calls / result.duration;
}

async function firstByteMs(base: string, token: string | undefined): Promise<number> {
  const start = performance.now();
  const answer = await request(base + TURN.path, { method: 'POST', headers: headersOf(token), body: TURN.body });
  if (answer.statusCode !== 200) throw new Error(await answer.body.text());
  let ms = NaN;
  await once(
    answer.body.once('data', () => (ms = performance.now() - start)),
    'end',
  );
  return ms;
}

async function measure(rig: Rig, provider: string, bare: string): Promise<Row[]> {
  const tenant = await rig.addTenant(1_000);
  const tokens = await rig.addPeople(tenant, CONNECTIONS);
  const organisation = rig.server.url + tenant.base;
  await call(`${organisation}/catalog/models/m`, tenant.token, 'PUT', { url: provider, secret: 'bench' });
  await rig.settle(tenant);
  const gateway = `${organisation}/gateway`;

  const rows: Row[] = [];
  for (const load of [TURN, TINY]) {
    const through = (base: string) => async (): Promise<number> => {
      const rate = await perSecond(base, load, tokens);
      // What is left of projecting the decisions must not slow the baseline's next round.
      await call(`${organisation}/agent-policy/decisions?limit=1`, tenant.token);
      return rate;
    };
    await medians(1, [bare, gateway].map(through));
    const [baseline = NaN, rate = NaN] = await medians(ROUNDS, [bare, gateway].map(through));
    rows.push({
      work: `Model gateway calls by ${CONNECTIONS} people, with ${load.name}`,
      beside: 'a bare Node reverse proxy',
      measured: `${figure((100 * rate) / baseline)}% (${figure(rate)} and ${figure(baseline)} a second)`,
      target: `at least ${100 * TARGET}%`,
      met: rate >= baseline * TARGET,
    });
  }

  const timings = [provider, bare, gateway].map((base) => () => firstByteMs(base, tokens[0]));
  const [direct = NaN, proxied = NaN, gated = NaN] = await medians(FIRST_BYTES, timings);
  rows.push({
    work: 'Time that the model gateway adds before the first byte, one call at a time',
    beside: 'a bare Node reverse proxy',
    measured: `${figure(gated - direct)} ms and ${figure(proxied - direct)} ms (${figure(direct)} ms with neither)`,
    target: 'none',
    met: true,
  });
  return rows;
}

export async function benchGateway(): Promise<Row[]> {
  const peers: ChildProcess[] = [];
  const start = async (...args: string[]): Promise<string> => {
    const peer = fork(new URL('gateway-peers.ts', import.meta.url), args);
    peers.push(peer);
    return ((await once(peer, 'message')) as [string])[0];
  };
  try {
    const provider = await start();
    const bare = await start(provider);
    return await Rig.run((rig) => measure(rig, provider, bare), {
      GATEWAY_HOSTS: new URL(provider).host,
      GATEWAY_SECRET_BENCH: 'made-up-provider-secret-0123456789',
      GATEWAY_SECRET_BENCH_URLS: provider,
      GATEWAY_SECRET_BENCH_ORGS: '*',
    });
  } finally {
    for (const peer of peers) peer.kill();
  }
}
