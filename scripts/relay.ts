import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

export interface Relay {
  /** The target's URL, with the relay's port. */
  readonly url: string;
  /** Where new connections go. */
  target: string;
  /** Says whether bytes are passed on or lost. */
  passes: (kind: 'request' | 'answer', bytes: Buffer) => boolean;
  /** Ends every connection. */
  cut(): void;
  /** Holds back all bytes, as a silent network does, until the returned function is called. */
  stall(): () => void;
  stop(): Promise<void>;
}

/** A TCP relay on loopback in front of the server at `url`, which can lose or delay what either side sends. */
export async function startRelay(url: string): Promise<Relay> {
  const sockets = new Set<Socket>();
  let stalled = false;
  const pass = (kind: 'request' | 'answer', from: Socket, to: Socket): void => {
    sockets.add(from.setNoDelay());
    from.on('data', (bytes) => relay.passes(kind, bytes) && to.write(bytes));
    from.on('error', () => undefined);
    from.on('close', () => sockets.delete(from) && to.destroySoon());
    if (stalled) from.pause();
  };
  const server = createServer((client) => {
    const { port, hostname } = new URL(relay.target);
    const upstream = connect(Number(port), hostname);
    pass('request', client, upstream);
    pass('answer', upstream, client);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const relay: Relay = {
    url: Object.assign(new URL(url), { port: (server.address() as AddressInfo).port }).href,
    target: url,
    passes: () => true,
    cut: () => sockets.forEach((socket) => socket.destroy()),
    stall() {
      stalled = true;
      sockets.forEach((socket) => socket.pause());
      return () => {
        stalled = false;
        sockets.forEach((socket) => socket.resume());
      };
    },
    async stop() {
      relay.cut();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return relay;
}
