import { isObject } from '../../core/is-object.js';

// What a state file must hold. A schema library would take longer to load than the hook takes to decide.

export type Check = (value: unknown) => boolean;

/** A check for every field. A field that it does not name is let through, as a later release may add one. */
export type Shape<T> = { readonly [Field in keyof T]-?: Check };

/** The last time that a `Date` can hold. */
const MAX_TIME_MS = 8.64e15;

export const isText: Check = (value) => typeof value === 'string' && value !== '';
export const isPath: Check = (value) => typeof value === 'string' && value.startsWith('/');
export const isAddress: Check = (value) => typeof value === 'string' && URL.canParse(value);
export const isAmount: Check = (value) => typeof value === 'number' && value >= 0 && value <= MAX_TIME_MS;
export const isString: Check = (value) => typeof value === 'string';

export function orNull(check: Check): Check {
  return (value) => value === null || check(value);
}

export function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

export function oneOf(values: readonly unknown[]): Check {
  return (value) => values.includes(value);
}

export function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

export function having<T>(shape: Shape<T>): Check {
  return (value) => isObject(value) && Object.entries<Check>(shape).every(([field, check]) => check(value[field]));
}
