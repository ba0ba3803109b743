import type { Type } from '@nestjs/common';
import { isObject } from '../../../../core/is-object.js';
import {
  APPROVAL_MODES,
  EFFECTS,
  SCOPES,
  type ApprovalMode,
  type Effect,
  type Scope,
} from '../../../../core/policy-engine/index.js';
import { Nested, OneOf, Text } from '../../../platform/fields.js';
import { LIMITS } from '../../../platform/limits.js';
import { validate } from '../../../platform/validation.js';
import { ActionInput, PlaceInput, RuleFields } from '../rules/dto.js';
import { attempt } from './decide.js';
import type { Remark } from './dto.js';

const optional = true;

export const FILE_VERSION = 1;

export class FileRule extends RuleFields {
  @OneOf(SCOPES, { optional }) scope?: Scope;
  @Text({ optional, list: LIMITS.approversPerRule, max: LIMITS.projectLength }) approvers?: readonly string[];
}

export class FileTest extends ActionInput {
  @Text({ optional }) name?: string;
  @OneOf(EFFECTS) expect!: Effect;
  @OneOf(APPROVAL_MODES, { optional }) approval?: ApprovalMode;
  @Text({ optional, max: LIMITS.projectLength }) user?: string;
  @Text({ optional, list: LIMITS.teamsPerMember }) teams?: readonly string[];
  @Text({ optional, max: LIMITS.projectLength }) project?: string;
  @Nested(PlaceInput, { optional }) context?: PlaceInput;
}

const SHOWN_CHARACTERS = 80;

function valueAt(value: unknown, path: string): unknown {
  return path.split('.').reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), value);
}

/** Undefined when the part has problems, which are then all on the list. */
export function readPart<T extends object>(
  type: Type<T>,
  value: unknown,
  at: string,
  problems: Remark[],
): T | undefined {
  if (!isObject(value)) {
    problems.push({ field: at, message: 'This must be a set of "name: value" lines.' });
    return undefined;
  }
  const result = attempt(problems, at, () => validate(type, value));
  for (const { field, message } of result?.problems ?? []) {
    const given = message.startsWith('must') ? JSON.stringify(valueAt(value, field)) : undefined;
    const instead = given === undefined ? '' : `, not ${given.slice(0, SHOWN_CHARACTERS)}`;
    const text = /^suspended(_reason)?$/.test(field)
      ? 'is not part of a policy file: suspend and resume through the settings'
      : message + instead;
    problems.push({ field: `${at}.${field}`, message: `${JSON.stringify(field)} ${text}.` });
  }
  return result?.problems.length === 0 ? result.instance : undefined;
}

export function readList(value: unknown, name: string, limit: number, problems: Remark[]): unknown[] {
  if (Array.isArray(value) && value.length <= limit) return value;
  problems.push({
    field: name,
    message: `"${name}" must be a list of at most ${limit}. Write "${name}: []" for none.`,
  });
  return [];
}
