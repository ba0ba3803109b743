import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { getMetadataStorage, validateSync, type ValidationError } from 'class-validator';
import { invalid } from './errors.js';
import { isObject } from './fields.js';
import { LIMITS } from './limits.js';

const MAX_PROBLEMS_SHOWN = 20;

// class-validator searches the rules of every class anew for each object, which was a tenth of the cost of a batch of
// decisions. The other arguments are the same in every call, since `validate` below is the only caller.
const storage = getMetadataStorage();
const searchRules = storage.getTargetValidationMetadatas.bind(storage);
const rulesByClass = new WeakMap<object, ReturnType<typeof searchRules>>();
storage.getTargetValidationMetadatas = (type, ...options) => {
  const rules = rulesByClass.get(type) ?? searchRules(type, ...options);
  rulesByClass.set(type, rules);
  return rules;
};

export interface Problem {
  /** A dotted path such as `kinds.shell.default`. */
  readonly field: string;
  readonly message: string;
}

/** Turns bodies and query strings into their DTO classes, and refuses what those do not describe. */
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { type, metatype, data }: ArgumentMetadata): unknown {
    if ((type !== 'body' && type !== 'query') || data !== undefined || !metatype || metatype === Buffer) return value;
    const { instance, problems } = validate(metatype as Type<object>, value === undefined ? {} : value, type);
    const [first] = problems;
    if (first === undefined) return instance;
    throw invalid('invalid_request', `${JSON.stringify(first.field)} ${first.message}.`, {
      problems: problems.slice(0, MAX_PROBLEMS_SHOWN),
    });
  }
}

/** `instance` is meaningful only when there are no problems. */
export function validate<T extends object>(
  type: Type<T>,
  value: unknown,
  source: 'body' | 'query' = 'body',
): { instance: T; problems: Problem[] } {
  if (!isObject(value)) throw invalid('invalid_request', 'The body must be a JSON object.');
  assertPlain(value, 1);
  const instance = plainToInstance(type, value, { groups: [source] });
  const errors = validateSync(instance, { whitelist: true, forbidNonWhitelisted: true, forbidUnknownValues: false });
  return { instance, problems: problemsOf(errors, '') };
}

/** class-transformer recurses without a limit, and silently drops a key such as `toString`. */
function assertPlain(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > LIMITS.bodyDepth) {
    throw invalid('invalid_request', `The body is nested more than ${LIMITS.bodyDepth} levels deep.`);
  }
  for (const [key, child] of Object.entries(value)) {
    if (key in Object.prototype) throw invalid('invalid_request', `${JSON.stringify(key)} is not a known field.`);
    assertPlain(child, depth + 1);
  }
}

function problemsOf(errors: readonly ValidationError[], prefix: string): Problem[] {
  return errors.flatMap(({ property, constraints, children = [] }) => {
    const field = prefix + property.slice(0, LIMITS.nameLength);
    if (constraints === undefined) return problemsOf(children, `${field}.`);
    return [
      {
        field,
        message: constraints.field ?? (constraints.whitelistValidation ? 'is not a known field' : 'must be an object'),
      },
    ];
  });
}
