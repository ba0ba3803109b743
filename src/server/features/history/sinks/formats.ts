import { v5 as uuidFromName } from 'uuid';
import type { Sink } from '../../../domain/destinations/events.js';
import { DAY_MS } from '../../../platform/clock.js';
import type { Post } from '../../enforcement/destinations/send.js';
import { signatureHeaders } from '../../enforcement/destinations/signing.js';
import type { Receiver } from '../../enforcement/destinations/tables.js';
import type { OcsfRecord } from './ocsf/record.js';

/** How one type of sink takes records. */
interface Format {
  /** Where it listens when its URL has no path. */
  readonly path: string;
  readonly scheme: string;
  entry(record: OcsfRecord): object;
  body(entries: readonly object[], records: readonly OcsfRecord[]): string;
  headers?(receiver: Receiver, body: string, records: readonly OcsfRecord[]): Record<string, string>;
  /** How many records an answer says were thrown away. Sending them again would not help. */
  discarded?(answer: string): number;
}

/** A machine's clock may say anything, and a receiver refuses a whole batch for one time that it cannot store. */
function indexTime({ time, metadata: { logged_time } }: OcsfRecord): number {
  return time > 0 && time < logged_time + DAY_MS ? time : logged_time;
}

const attribute = (key: string, stringValue: string): object => ({ key, value: { stringValue } });

export const FORMATS: Record<Sink['type'], Format> = {
  splunk_hec: {
    path: '/services/collector/event',
    scheme: 'Splunk',
    entry: (event) => ({ time: indexTime(event) / 1000, source: 'govern', sourcetype: 'ocsf:govern', event }),
    body: (entries) => entries.map((entry) => JSON.stringify(entry)).join('\n'),
  },
  otlp: {
    path: '/v1/logs',
    scheme: 'Bearer',
    entry: (record) => ({
      timeUnixNano: `${indexTime(record)}000000`,
      observedTimeUnixNano: `${record.metadata.logged_time}000000`,
      ...(record.severity_id > 2
        ? { severityNumber: 13, severityText: 'WARN' }
        : { severityNumber: 9, severityText: 'INFO' }),
      eventName: record.metadata.event_code,
      attributes: [attribute('log.record.uid', record.metadata.uid)],
      body: { stringValue: JSON.stringify(record) },
    }),
    body(logRecords) {
      const resource = { attributes: [attribute('service.name', 'govern')] };
      return JSON.stringify({ resourceLogs: [{ resource, scopeLogs: [{ scope: { name: 'govern' }, logRecords }] }] });
    },
    discarded: (answer) => Number(/"rejectedLogRecords"\s*:\s*"?(\d{1,9})/.exec(answer)?.[1] ?? 0),
  },
  webhook: {
    path: '/',
    scheme: 'Bearer',
    entry: (record) => record,
    body(events, records) {
      const timestamp = new Date(Math.max(...records.map(({ metadata }) => metadata.logged_time)));
      return JSON.stringify({ type: 'agentpolicy.events', timestamp, data: { events } });
    },
    headers(receiver, body, records) {
      const id = uuidFromName(records.map(({ metadata }) => metadata.uid).join(), receiver.id);
      return signatureHeaders(receiver, id, body);
    },
  },
};

export function postOf(format: Format, receiver: Receiver, records: readonly OcsfRecord[]): Post {
  const url = new URL(receiver.url);
  if (url.pathname === '/') url.pathname = format.path;
  const body = format.body(
    records.map((record) => format.entry(record)),
    records,
  );
  const headers = { ...format.headers?.(receiver, body, records) };
  const { token } = receiver;
  if (token !== null) headers.authorization = token.includes(' ') ? token : `${format.scheme} ${token}`;
  return { url: url.href, headers, body };
}
