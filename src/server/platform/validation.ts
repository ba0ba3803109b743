import type { Type } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { validateSync, type ValidationError, type ValidatorOptions } from 'class-validator';
import { isObject } from '../../core/is-object.js';
import { invalid } from './errors.js';
import { LIMITS } from './limits.js';

export const STRICT: ValidatorOptions = {
  whitelist: true,
  forbidNonWhitelisted: true,
  forbidUnknownValues: false,
  // Also keeps the items of a list that is too long from being looked at.
  stopAtFirstError: true,
};

export interface Problem {
  /** A dotted path such as `kinds.shell.default`. */
  readonly field: string;
  readonly message: string;
}

/** Judges a value from outside a request as a body is judged. `instance` has meaning only without problems. */
export function validate<T extends object>(type: Type<T>, value: unknown): { instance: T; problems: Problem[] } {
  assertWithinLimits(value);
  const instance = plainToInstance(type, value);
  return { instance, problems: problemsOf(validateSync(instance, STRICT)) };
}

export function assertWithinLimits(body: unknown): void {
  if (!isObject(body)) throw invalid('invalid_request', 'The body must be a JSON object.');
  assertSafeToTransform(body, 1);
}

/** class-transformer recurses, takes quadratic time over an object's keys, and drops or trips on a key like `toString`. */
function assertSafeToTransform(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > LIMITS.bodyDepth) {
    throw invalid('invalid_request', `The body is nested more than ${LIMITS.bodyDepth} levels deep.`);
  }
  const keys = Array.isArray(value) ? [] : Object.keys(value);
  if (keys.length > LIMITS.fieldsPerObject) {
    throw invalid('invalid_request', `An object has more than ${LIMITS.fieldsPerObject} fields.`);
  }
  const inherited = keys.find((key) => key in Object.prototype);
  if (inherited) throw invalid('invalid_request', `${JSON.stringify(inherited)} is not a known field.`);
  for (const child of Object.values(value)) assertSafeToTransform(child, depth + 1);
}

export function problemsOf(errors: readonly ValidationError[], prefix = ''): Problem[] {
  return errors.flatMap(({ property, constraints = {}, children = [] }) => {
    const field = prefix + property.slice(0, LIMITS.nameLength);
    const [message] = 'whitelistValidation' in constraints ? ['is not a known field'] : Object.values(constraints);
    return message === undefined ? problemsOf(children, `${field}.`) : [{ field, message }];
  });
}
