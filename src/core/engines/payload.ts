import { isObject } from '../is-object.js';

export type Fields = Readonly<Record<string, unknown>>;

export function fields(value: unknown, what: string): Fields {
  if (!isObject(value)) throw new Error(`The hook's ${what} is not a JSON object.`);
  return value;
}

export function optionalText(from: Fields, name: string): string | undefined {
  const value = from[name] ?? '';
  if (typeof value !== 'string') throw new Error(`"${name}" in the hook's payload is not text.`);
  return value || undefined;
}

export function text(from: Fields, name: string): string {
  const value = optionalText(from, name);
  if (value === undefined) throw new Error(`The hook's payload has no "${name}".`);
  return value;
}

/** A field that holds one text or a list of them. */
export function texts(from: Fields, name: string): string[] {
  return [from[name]].flat().flatMap((value) => optionalText({ [name]: value }, name) ?? []);
}

/** Every text in a value whose shape is not known. */
export function textsWithin(value: unknown): string[] {
  if (typeof value === 'string') return value === '' ? [] : [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsWithin) : [];
}

export function directory(from: Fields, name: string): string {
  const path = text(from, name);
  if (!path.startsWith('/')) throw new Error(`"${name}" in the hook's payload is not an absolute path: "${path}".`);
  return path;
}

export function eventOf<Name extends string>(payload: Fields, ...handled: Name[]): Name {
  const name = text(payload, 'hook_event_name');
  const event = handled.find((candidate) => candidate === name);
  if (!event) throw new Error(`The enforcement hook does not handle the event "${name}".`);
  return event;
}
