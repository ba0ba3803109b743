import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { inspect } from 'node:util';
import { AppendResp } from '@eventstore/db-client/generated/streams_pb.js';
import { Metadata, status } from '@grpc/grpc-js';
import { EventStoreDbStore } from '../../../src/server/platform/event-store/eventstoredb/store.js';
import {
  InvalidLogPositionError,
  NO_STREAM,
  PositionConflictError,
  StoreUnavailableError,
} from '../../../src/server/platform/event-store/port.js';
import { events, follow, ids, until } from './events.js';
import { startPeer } from './peer.js';

const stream = `org-${randomUUID()}`;
const DROPPED = { code: status.UNAVAILABLE, details: 'dropped' };

let peer: Awaited<ReturnType<typeof startPeer>>;
let store: EventStoreDbStore;
let errors: Error[];
let opened: EventStoreDbStore[];

function open(url: string, timeoutMs?: number) {
  opened.push(new EventStoreDbStore({ url, timeoutMs, onError: (error) => errors.push(error) }));
  return opened.at(-1);
}

beforeEach(async () => {
  [errors, opened] = [[], []];
  peer = await startPeer(stream);
  store = open(peer.url);
});
afterEach(async () => {
  await Promise.all(opened.map((one) => one.close()));
  peer.stop();
  jest.restoreAllMocks();
});

describe('a subscription', () => {
  it.each([
    ['dropped', (call) => call.emit('error', DROPPED), 1],
    ['dropped as too slow', (call) => call.emit('error', { code: status.ABORTED, details: 'Consumer too slow' }), 0],
    ['closed cleanly', (call) => call.end(), 0],
  ])('that is %s is opened again, and nothing is missed or repeated', async (_, end, reported) => {
    const written = events(6);
    peer.add(written.slice(0, 2));
    const follower = follow(store, { after: null });
    await until(() => peer.live.size === 1 && follower.seen.length === 2);
    peer.live.forEach(end);
    peer.live.clear();
    peer.add(written.slice(2, 4));
    await until(() => peer.live.size === 1);
    peer.add(written.slice(4));
    await follower.reach(6);
    await follower.stop();
    expect(ids(follower.seen)).toEqual(ids(written));
    expect(errors.filter(({ message }) => /dropped|slow/.test(message))).toHaveLength(reported);
  });

  it('that goes silent still delivers', async () => {
    peer.script('live', () => undefined);
    const follower = follow(store, { after: null });
    await until(() => peer.calls('live').length > 0 && peer.calls('end').length > 0);
    const written = events(2);
    peer.add(written);
    await follower.reach(2);
    await follower.stop();
    expect(ids(follower.seen)).toEqual(ids(written));
  });

  it('does not take a page that broke off for the end of the log', async () => {
    const written = events(3);
    peer.add(written);
    peer.script('log', ({ call }) => call.write(peer.log[0], () => call.emit('error', DROPPED)));
    const follower = follow(store, { after: null });
    await follower.reach(3);
    await follower.stop();
    expect(ids(follower.seen)).toEqual(ids(written));
  });

  it('gets through a search that takes longer than the timeout', async () => {
    peer.add(events(1));
    peer.script('log', ...Array(20).fill(({ proceed }) => setTimeout(proceed, 700)));
    const follower = follow(open(peer.url, 250), { after: null });
    await follower.reach(1);
    await follower.stop();
    expect(errors[0].message).toContain('no answer in 250 ms');
  });

  it.each([
    { code: status.UNKNOWN, details: 'Unexpected FilteredReadAllResult: Error' },
    { code: status.UNKNOWN, details: 'Unexpected FilteredReadAllResult: InvalidPosition' },
    { code: status.INVALID_ARGUMENT, details: 'Trying to read from an invalid position.' },
  ])('is refused, not tried again, when the server says: $details', async (answer) => {
    peer.add(events(2));
    const [{ logPosition: after }] = (await store.readLog({ after: null, limit: 1 })).events;
    peer.script('log', ({ call }) => call.emit('error', answer));
    const pages = store.subscribe({ after, signal: new AbortController().signal });
    await expect(pages[Symbol.asyncIterator]().next()).rejects.toThrow(InvalidLogPositionError);
  });

  it('ends its call when the loop is left', async () => {
    peer.add(events(1));
    for await (const page of store.subscribe({ after: null, signal: new AbortController().signal })) {
      expect(page.position).toBe('9007199254740993/9007199254740993');
      await until(() => peer.live.size === 1);
      break;
    }
    await until(() => peer.live.size === 0);
  });
});

describe('an append', () => {
  it.each([
    ['fails', ({ answer }) => answer(DROPPED)],
    ['times out on the server', ({ answer }) => answer({ code: status.ABORTED, details: 'commit timeout' })],
    ['is never answered', () => undefined],
  ])('that %s is resent with the same ids', async (_, script) => {
    const written = events(2);
    peer.script('append', script);
    expect(await open(peer.url, 2_000).append(stream, NO_STREAM, written)).toBe(1);
    expect(peer.calls('append').map((call) => call.ids)).toEqual([ids(written), ids(written)]);
  });

  it('at any position is found, not written again, when only its answer was lost', async () => {
    peer.script('append', ({ proceed, answer }) => {
      proceed();
      peer.add(events(3));
      answer(DROPPED);
    });
    expect(await store.append(stream, 'any', events(2))).toBe(1);
    expect(peer.log).toHaveLength(5);
  });

  it('at any position is written when the first try was not', async () => {
    peer.add(events(1));
    peer.script('append', ({ answer }) => answer(DROPPED));
    expect(await store.append(stream, 'any', events(2))).toBe(2);
    expect(peer.log).toHaveLength(3);
  });

  it('in conflict is not resent', async () => {
    const conflict = new AppendResp.WrongExpectedVersion().setCurrentRevision('7');
    peer.script('append', ({ answer }) => answer(null, new AppendResp().setWrongExpectedVersion(conflict)));
    await expect(store.append(stream, 3, events(1))).rejects.toThrow(PositionConflictError);
    expect(peer.calls()).toHaveLength(1);
  });

  it('that is denied is not resent', async () => {
    peer.script('append', ({ answer }) => answer({ code: status.UNAUTHENTICATED, details: 'bad password' }));
    await expect(store.append(stream, NO_STREAM, events(1))).rejects.toThrow('bad password');
    expect(peer.calls()).toHaveLength(1);
  });
});

it.each(['silent', 'gone'])('ends every call when the server is %s', async (fault) => {
  const impatient = open(peer.url, 200);
  peer.silent = true;
  if (fault === 'gone') peer.stop();
  const results = await Promise.allSettled([
    impatient.ping(),
    impatient.read(stream, { limit: 1 }),
    impatient.readLog({ after: null, limit: 1 }),
    impatient.append(stream, NO_STREAM, events(1)),
    impatient.delete(stream),
  ]);
  expect(results).toEqual(Array(5).fill({ status: 'rejected', reason: expect.any(StoreUnavailableError) }));
});

it('reads only from the leader, and follows a follower to it', async () => {
  const leader = await startPeer(stream);
  const metadata = Metadata.fromHttp2Headers({
    exception: 'not-leader',
    'leader-endpoint-host': '127.0.0.1',
    'leader-endpoint-port': String(leader.port),
  });
  peer.script('stream', ({ call }) => call.emit('error', { code: status.NOT_FOUND, metadata }));
  leader.add(events(2));
  try {
    expect(await store.read(stream, { limit: 5 })).toHaveLength(2);
    await store.readLog({ after: null, limit: 5 });
    const calls = [...peer.calls(), ...leader.calls()];
    expect(calls.map((call) => call.metadata['requires-leader'])).toEqual(Array(4).fill('true'));
  } finally {
    leader.stop();
  }
});

it('accepts no compressed answers', async () => {
  const accepted = [];
  const server = createServer().on('stream', (call, headers) => {
    accepted.push(headers['grpc-accept-encoding']);
    call.respond({ 'content-type': 'application/grpc', 'grpc-status': status.OK }, { endStream: true });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await open(`esdb://127.0.0.1:${(server.address() as AddressInfo).port}?tls=false`).read(stream, { limit: 1 });
    expect(accepted).toEqual(['identity']);
  } finally {
    server.close();
  }
});

describe('the connection string', () => {
  it.each([
    ['http://admin:s3cret@127.0.0.1', 'must look like esdb://'],
    ['esdb://admin:s3cret@', 'must look like esdb://'],
    ['esdb://admin:s3cret', 'should be port number'],
    ['esdb://admin:s3cret%@127.0.0.1', 'cannot be used'],
    ['esdb://admin:s3cret@127.0.0.1?tsl=false', 'unknown option "tsl"'],
    ['esdb://admin:s3cret@127.0.0.1?tls=no', 'should be true or false'],
    ['esdb://admin:s3cret@127.0.0.1?tlsVerifyCert=false', 'may only set tlsVerifyCert to true'],
    ['esdb://admin:s3cret@127.0.0.1?nodePreference=follower', 'may only set nodePreference to leader'],
    ['esdb://admin:s3cret@127.0.0.1?throwOnAppendFailure=false', 'may only set throwOnAppendFailure to true'],
    ['esdb://admin:s3cret@127.0.0.1?tlsCAFile=missing.pem', 'certificate file'],
  ])('%s is refused in one line without the password', (url, message) => {
    const warn = jest.spyOn(console, 'warn');
    expect(() => open(url)).toThrow(message);
    try {
      open(url);
    } catch (error) {
      expect(error.message).toMatch(/^EVENTSTORE_URL .*\.$/);
      expect(inspect(error)).not.toContain('s3cret');
    }
    expect(warn).not.toHaveBeenCalled();
  });

  it.each(['esdb://admin:p%40ss:w/rd@HOST/?TLS=false', ' kurrentdb://HOST?tls=false&nodePreference=Leader\r\n'])(
    '%j connects',
    async (url) => {
      await open(url.replace('HOST', `127.0.0.1:${peer.port}`)).ping();
      expect(peer.calls()).toHaveLength(1);
    },
  );
});
