import {
  convertToCommandError,
  ErrorType,
  isCommandError,
  UnavailableError,
  type BaseOptions,
  type Credentials,
  type EventStoreDBClient,
} from '@eventstore/db-client';
import { StreamsClient } from '@eventstore/db-client/generated/streams_grpc_pb.js';
import type { AppendReq, AppendResp, ReadReq, ReadResp } from '@eventstore/db-client/generated/streams_pb.js';
import { asError, unavailable, within } from '../adapter.js';
import { parseConnectionString } from './connection-string.js';

/** Answers that a second try would only repeat. */
const REFUSALS: readonly string[] = [
  ErrorType.ACCESS_DENIED,
  ErrorType.MAXIMUM_APPEND_SIZE_EXCEEDED,
  ErrorType.STREAM_DELETED,
];

/** The server's deadline is a little later than ours, so that it is always ours that ends a silent call. */
const DEADLINE_MARGIN_MS = 500;

export interface ReadLimits {
  /** Infinity for a subscription. */
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

type CallArguments = ReturnType<EventStoreDBClient['callArguments']>;
type CallHeaders = CallArguments[0];

/**
 * KurrentDB gzips each event by itself for a client that accepts it. Unpacking one takes several turns of the event
 * loop, so a busy server would read its log more slowly than it writes. gRPC has no option for this: it sets the header
 * on a copy of the call's own.
 */
function refusingCompression(headers: CallHeaders): CallHeaders {
  const [set, clone] = [headers.set.bind(headers), headers.clone.bind(headers)];
  headers.set = (name, value) => set(name, name === 'grpc-accept-encoding' ? 'identity' : value);
  headers.clone = () => refusingCompression(clone());
  return headers;
}

/**
 * The client's discovery, channel and credentials, with deadlines. Its own reads have neither a deadline nor a filter,
 * and its appends take every event through base64, so both are sent on its channel directly. That needs its protected
 * members, which only this file touches.
 */
export class Connection {
  private readonly client: EventStoreDBClient;
  private readonly credentials: Credentials | undefined;
  private channel: { close(): void } | undefined;

  constructor(url: string) {
    ({ client: this.client, credentials: this.credentials } = parseConnectionString(url));
    // Without BatchAppend, whose calls fail together process-wide, and without the feature query, which can hang.
    this.client['supports'] = () => Promise.resolve(false);
    // Nothing awaits this one, and it rejects when a discovery fails meanwhile. That would end the process.
    const reconnect = this.client['handleError'];
    this.client['handleError'] = (...failure) => reconnect(...failure).catch(() => undefined);
  }

  write<T>(timeoutMs: number, send: (client: EventStoreDBClient, options: BaseOptions) => Promise<T>): Promise<T> {
    return this.call(timeoutMs, () => send(this.client, this.options(timeoutMs)));
  }

  append(requests: readonly AppendReq[], timeoutMs: number): Promise<AppendResp> {
    const send = (streams: StreamsClient): Promise<AppendResp> =>
      new Promise((answered, failed) => {
        const call = streams.append(...this.callArguments(timeoutMs), (error, response) =>
          error ? failed(error) : answered(response),
        );
        call.on('error', failed);
        for (const request of requests) call.write(request);
        call.end();
      });
    return this.call(timeoutMs, send);
  }

  /** Hands over each response in order, until the server ends the call or `take` returns false. */
  read(request: ReadReq, { timeoutMs, signal }: ReadLimits, take: (response: ReadResp) => boolean): Promise<void> {
    return this.call(timeoutMs, async (streams) => {
      signal.throwIfAborted();
      const call = streams.read(request, ...this.callArguments(timeoutMs));
      const cancel = () => call.cancel();
      // Cancelling emits an error after the loop has stopped listening.
      call.on('error', () => undefined);
      signal.addEventListener('abort', cancel);
      try {
        for await (const response of call) if (!take(response as ReadResp)) break;
      } finally {
        signal.removeEventListener('abort', cancel);
        cancel();
      }
    });
  }

  close(): void {
    this.channel?.close();
  }

  private options(timeoutMs: number): BaseOptions {
    return { credentials: this.credentials, requiresLeader: true, deadline: timeoutMs + DEADLINE_MARGIN_MS };
  }

  private callArguments(timeoutMs: number): CallArguments {
    const endless = timeoutMs === Infinity ? { deadline: Infinity } : {};
    const [headers, options] = this.client['callArguments'](this.options(timeoutMs), endless);
    return [refusingCompression(headers), options];
  }

  private async call<T>(timeoutMs: number, send: (streams: StreamsClient) => Promise<T>): Promise<T> {
    // Thrown inside `execute`, this error makes the client drop its channel and look for the leader again.
    const silence = () => new UnavailableError(undefined, `no answer in ${timeoutMs} ms`);
    try {
      return await within(timeoutMs, silence, (late) =>
        this.client['execute'](StreamsClient, 'govern', (streams) => {
          this.channel = streams.getChannel();
          return Promise.race([send(streams), late]);
        }),
      );
    } catch (thrown) {
      const error = asError(thrown);
      const answer = 'metadata' in error ? convertToCommandError(error) : error;
      throw isCommandError(answer) && REFUSALS.includes(answer.type) ? answer : unavailable('EventStoreDB', answer);
    }
  }
}
