import { createHash } from 'node:crypto';
import * as toml from 'smol-toml';
import { isObject } from '../is-object.js';
import type { ManagedFile, Settings } from './engine.js';

/** The engines refuse or warn about keys of ours, so what Govern wrote is recorded in a file beside theirs. */
export const RECEIPT_SUFFIX = '.govern-receipt';

type Table = Record<string, unknown>;

/** What Govern did at one key: added list items, set a value, or changed keys of a table. */
interface Change {
  readonly created?: true;
  readonly items?: unknown[];
  readonly set?: { readonly value: unknown; readonly over?: unknown };
  readonly keys?: Changes;
}

type Changes = Readonly<Record<string, Change>>;

interface Receipt {
  readonly changes: Changes;
  /** The file as it was. While it still is, a crash came between the two writes and these changes are the true ones. */
  readonly before?: { readonly sha256: string; readonly changes: Changes };
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex');
const own = (table: Settings, key: string): unknown => (Object.hasOwn(table, key) ? table[key] : undefined);

/** Equal for equal values, in whatever order a tool has saved their keys. */
function identity(value: unknown): string {
  const sorted = (table: Settings): Table =>
    Object.fromEntries(Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1)));
  return JSON.stringify(value, (_, inner: unknown) => (isObject(inner) ? sorted(inner) : inner));
}

function without(list: readonly unknown[], others: readonly unknown[]): unknown[] {
  const unwanted = new Set(others.map(identity));
  return list.filter((item) => !unwanted.has(identity(item)));
}

function undo(table: Settings, changes: Changes): Table {
  const kept = Object.entries(table).flatMap(([key, value]): [string, unknown][] => {
    const { created, items, set, keys } = (own(changes, key) ?? {}) as Change;
    if (set) return identity(value) !== identity(set.value) ? [[key, value]] : 'over' in set ? [[key, set.over]] : [];
    const rest =
      items && Array.isArray(value) ? without(value, items) : keys && isObject(value) ? undo(value, keys) : null;
    return rest && created && Object.keys(rest).length === 0 ? [] : [[key, rest ?? value]];
  });
  return Object.fromEntries(kept);
}

function applyOne(key: string, theirs: unknown, ours: unknown): [value: unknown, change: Change] {
  const created = theirs === undefined ? ({ created: true } as const) : {};
  const replacing = (value: unknown): [unknown, Change] => [value, { set: { value, over: theirs } }];
  if (isObject(ours) && (theirs === undefined || isObject(theirs))) {
    const { table, changes } = apply(theirs ?? {}, ours);
    return [table, { ...created, keys: changes }];
  }
  if (!Array.isArray(ours) || (theirs !== undefined && !Array.isArray(theirs))) return replacing(ours);
  const list: readonly unknown[] = theirs ?? [];
  // Adding to a list of what is allowed would loosen whichever side was stricter.
  if (/^allowed(_|McpServers$)/.test(key)) {
    const shared = without(list, without(list, ours));
    return replacing(shared.length > 0 ? shared : ours);
  }
  const items = without(ours, list);
  return [[...list, ...items], { ...created, items }];
}

function apply(theirs: Settings, ours: Settings): { table: Table; changes: Changes } {
  const applied = Object.entries(ours).map(([key, value]) => [key, ...applyOne(key, own(theirs, key), value)] as const);
  return {
    table: { ...theirs, ...Object.fromEntries(applied.map(([key, value]) => [key, value])) },
    changes: Object.fromEntries(applied.map(([key, , change]) => [key, change])),
  };
}

export class UnreadableSettings extends Error {}

export function parseSettings(path: string, format: ManagedFile['format'], text: string | null): Settings {
  // Trimming also drops a byte order mark.
  const source = text?.trim();
  if (!source) return {};
  let parsed: unknown;
  try {
    parsed = format === 'toml' ? toml.parse(source) : JSON.parse(source);
  } catch (cause) {
    const detail = (cause as Error).message.split('\n', 1)[0];
    throw new UnreadableSettings(`"${path}" is not valid ${format.toUpperCase()}, so it was left as it is: ${detail}`, {
      cause,
    });
  }
  if (!isObject(parsed))
    throw new UnreadableSettings(`"${path}" does not hold a JSON object, so it was left as it is.`);
  return parsed;
}

/**
 * Takes out what Govern wrote last time, puts in `file.content`, and keeps everything else. Write the receipt before
 * the file. A null text means that the file must not exist: even an empty one changes what some engines do.
 */
export function mergeManagedFile(
  file: ManagedFile,
  existing: string | null,
  receipt: string | null,
): { text: string | null; receipt: string } {
  const last = parseSettings(file.path + RECEIPT_SUFFIX, 'json', receipt) as Partial<Receipt>;
  const sha256 = digest(existing ?? '');
  const written = (last.before?.sha256 === sha256 ? last.before.changes : last.changes) ?? {};
  const current = parseSettings(file.path, file.format, existing);
  const { table, changes } = apply(undo(current, written), file.content);
  if (identity(table) === identity(current)) return { text: existing, receipt: JSON.stringify({ changes }) };
  const text = file.format === 'toml' ? toml.stringify(table) : `${JSON.stringify(table, null, 2)}\n`;
  const next: Receipt = { changes, before: { sha256, changes: written } };
  return { text: Object.keys(table).length === 0 ? null : text, receipt: JSON.stringify(next) };
}

/** Whether the file still has all that its receipt says Govern wrote. Without a receipt, that is not known. */
export function keepsWhatWasWritten(file: ManagedFile, existing: string | null, receipt: string | null): boolean {
  const { changes } = parseSettings(file.path + RECEIPT_SUFFIX, 'json', receipt) as Partial<Receipt>;
  return changes !== undefined && keeps(parseSettings(file.path, file.format, existing), changes);
}

function keeps(table: Settings, changes: Changes): boolean {
  return Object.entries(changes).every(([key, { items = [], set, keys }]) => {
    const value = own(table, key);
    if (set) return identity(value) === identity(set.value);
    return keys ? isObject(value) && keeps(value, keys) : Array.isArray(value) && without(items, value).length === 0;
  });
}

/** The keys of ours to which a file that is read later gives another value. Lists are joined, so they lose nothing. */
export function overriddenKeys(ours: Settings, later: Settings): string[] {
  return Object.entries(ours).flatMap(([key, value]) => {
    const theirs = own(later, key);
    if (theirs === undefined || (Array.isArray(value) && Array.isArray(theirs))) return [];
    if (isObject(value) && isObject(theirs)) return overriddenKeys(value, theirs).map((inner) => `${key}.${inner}`);
    return identity(value) === identity(theirs) ? [] : [key];
  });
}

/** The `openings` to which a later file adds. One counts only where Govern writes its outermost key. */
export function widenedKeys({ content, openings = [] }: ManagedFile, later: Settings): string[] {
  return openings.filter((opening) => {
    const keys = opening.split('.');
    const listIn = (table: Settings): unknown[] =>
      [keys.reduce<unknown>((inner, key) => (isObject(inner) ? own(inner, key) : undefined), table) ?? []].flat();
    return own(content, keys[0] ?? '') !== undefined && without(listIn(later), listIn(content)).length > 0;
  });
}
