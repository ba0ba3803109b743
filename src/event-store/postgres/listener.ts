import { once } from 'node:events';
import pg from 'pg';
import { backOff, unavailable } from '../adapter.js';
import type { LogFilter } from '../port.js';
import { parseStreamName } from '../streams.js';

/** A subscriber looks this often without being told to, in case notifications are silently lost. */
const POLL_MS = 2_000;

/** Remembers a wake-up that comes while its subscriber is busy. */
export class Alarm {
  private rung = false;
  private wake: (() => void) | undefined;

  ring(): void {
    this.rung = true;
    this.wake?.();
  }

  async wait(): Promise<void> {
    if (!this.rung) {
      const poll = setTimeout(() => this.ring(), POLL_MS);
      await new Promise<void>((resolve) => (this.wake = resolve));
      clearTimeout(poll);
    }
    this.rung = false;
  }
}

/** One LISTEN connection for all of a store's subscriptions, opened with the first of them. */
export class Listener {
  private readonly alarms = new Map<Alarm, LogFilter>();
  private listening: Promise<void> | undefined;

  constructor(
    private readonly settings: pg.ClientConfig,
    private readonly onError: (error: Error) => void,
    private readonly closed: AbortSignal,
  ) {}

  /** The alarm rings when an append may match `filter`, and a last time when `signal` aborts. */
  watch(filter: LogFilter, signal: AbortSignal): Alarm {
    const alarm = new Alarm();
    this.alarms.set(alarm, filter);
    signal.addEventListener('abort', () => {
      this.alarms.delete(alarm);
      alarm.ring();
    });
    this.listening ??= this.listen();
    return alarm;
  }

  async stopped(): Promise<void> {
    await this.listening;
  }

  private async listen(): Promise<void> {
    for (let failures = 1; !this.closed.aborted; failures++) {
      const client = new pg.Client(this.settings);
      // A lost connection emits several errors; the first is reported below.
      client.on('error', () => undefined);
      client.on('notification', ({ payload = '' }) => this.notify(payload));
      try {
        await client.connect();
        await client.query('LISTEN event_log');
        failures = 1;
        for (const alarm of this.alarms.keys()) alarm.ring();
        await once(client, 'end', { signal: this.closed });
      } catch (error) {
        if (!this.closed.aborted) this.onError(unavailable('Postgres', error));
      }
      // A silent server never answers the goodbye.
      void client.end();
      client.connection.stream.destroy();
      await backOff(failures, this.closed);
    }
  }

  private notify(stream: string): void {
    const { category, orgId } = parseStreamName(stream);
    for (const [alarm, filter] of this.alarms) {
      if ((filter.orgId ?? orgId) === orgId && (filter.categories?.includes(category) ?? true)) alarm.ring();
    }
  }
}
