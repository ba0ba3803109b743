import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** A TCP relay in front of the server at `url`, which can lose what either side sends. */
export async function startRelay(url: string) {
  const target = new URL(url);
  const sockets = new Set<Socket>();
  const server = createServer((client) => {
    const upstream = connect(Number(target.port), target.hostname);
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on('data', (bytes) => relay.passes(from === client ? 'request' : 'answer', bytes) && to.write(bytes));
      from.on('error', () => undefined);
      from.on('close', () => sockets.delete(from) && to.destroy());
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const relay = {
    url: Object.assign(new URL(url), { port: (server.address() as AddressInfo).port }).href,
    passes: (_kind: 'request' | 'answer', _bytes: Buffer): boolean => true,
    cut: () => sockets.forEach((socket) => socket.destroy()),
    async stop() {
      relay.cut();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return relay;
}
