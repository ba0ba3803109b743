import type { Type as Class } from '@nestjs/common';
import { Type } from 'class-transformer';
import {
  IsBoolean,
  IsEmail,
  isEmail,
  IsIn,
  isIn,
  IsInt,
  isISO8601,
  IsObject,
  IsRFC3339,
  isRFC3339,
  IsString,
  IsUrl,
  IsUUID,
  Length,
  Matches,
  Max,
  Min,
  ValidateBy,
  ValidateNested,
  type ValidationOptions,
} from 'class-validator';
import { isObject } from '../../core/is-object.js';
import { field, IN_QUERY, type FieldOptions, type FieldType } from './field.js';
import { LIMITS } from './limits.js';
import { digitsToNumber, FromText, isStorableTime, Satisfies } from './text-rules.js';

export const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

const EMAIL = { require_tld: false };
const HTTP_URL = {
  protocols: ['http', 'https'],
  require_protocol: true,
  require_tld: false,
  disallow_auth: true,
  allow_underscores: true,
};

/** Postgres text cannot hold NUL, and canonical JSON cannot hold half a surrogate pair. */
export function isStorableText(value: unknown): value is string {
  return typeof value === 'string' && value.isWellFormed() && !value.includes('\0');
}

/** `max` is in UTF-16 units, which bound the size of an event. `Length` counts an emoji of three units as one. */
function IsStorable(options: ValidationOptions, max = Infinity): PropertyDecorator {
  return Satisfies((text) => text.length <= max && isStorableText(text), options);
}

/** Only what is valid as written, since lower case would make some other text valid. */
function LowerCased(isValid: (text: string) => boolean): PropertyDecorator {
  return FromText((text) => (isValid(text) ? text.toLowerCase() : text));
}

function textField(schema: object, expected: string, rules: FieldType['rules']): FieldType {
  return { schema: { type: String, ...schema }, expected, rules };
}

/** Unless `min` is 0, it must hold more than white space. */
export function Text(options: FieldOptions & { min?: 0 | 1; max?: number } = {}): PropertyDecorator {
  const { min = 1, max = LIMITS.nameLength } = options;
  const expected = `text of ${min} to ${max} characters, with no NUL or lone surrogate`;
  const type = textField({ minLength: min, maxLength: max }, expected, (rule) => [
    IsStorable(rule, max),
    Length(min, max, rule),
    ...(min > 0 ? [Matches(/\S/, rule)] : []),
  ]);
  return field(type, options);
}

/** What people call a record. White space around it is dropped. */
export function Name(options: FieldOptions = {}): PropertyDecorator {
  return (target, key) => {
    FromText((text) => text.trim())(target, key);
    Text(options)(target, key);
  };
}

/** Any string, for content that is judged or hashed and not stored as text. The body's size is its limit. */
export function RawText(options: FieldOptions = {}): PropertyDecorator {
  const type = textField({}, 'text', (rule) => [IsString(rule)]);
  return field(type, options);
}

export function Matching(
  pattern: RegExp,
  expected: string,
  options: FieldOptions & { lowerCase?: boolean } = {},
): PropertyDecorator {
  const type = textField({ pattern: pattern.source }, expected, (rule) => [
    ...(options.lowerCase ? [LowerCased((text) => pattern.test(text))] : []),
    IsStorable(rule),
    Matches(pattern, rule),
  ]);
  return field(type, options);
}

export function Uuid(options: FieldOptions = {}): PropertyDecorator {
  const type = textField({ format: 'uuid' }, 'a UUID', (rule) => [
    LowerCased((text) => UUID.test(text)),
    IsUUID('loose', rule),
  ]);
  return field(type, options);
}

export function Sha256(options: FieldOptions = {}): PropertyDecorator {
  return Matching(/^[0-9a-fA-F]{64}$/, 'a SHA-256 digest in hex', { ...options, lowerCase: true });
}

/** The library's check throws on a lone surrogate. */
export function isEmailAddress(text: string): boolean {
  return isStorableText(text) && isEmail(text, EMAIL);
}

export function Email(options: FieldOptions = {}): PropertyDecorator {
  const type = textField({ format: 'email' }, 'an email address', (rule) => [
    LowerCased(isEmailAddress),
    IsStorable(rule),
    IsEmail(EMAIL, rule),
  ]);
  return field(type, options);
}

export function HttpUrl(options: FieldOptions = {}): PropertyDecorator {
  const type = textField({ format: 'uri' }, 'an http or https URL with no credentials in it', (rule) => [
    IsStorable(rule),
    IsUrl(HTTP_URL, rule),
    Satisfies((text) => URL.canParse(text), rule),
  ]);
  return field(type, options);
}

function inUtc(text: string): string {
  const isTime = text.length <= 40 && isRFC3339(text) && isISO8601(text, { strict: true });
  return (isTime && new Date(text).toJSON()) || text;
}

/** Normalised to UTC with milliseconds, so that times compare as text. */
export function timeField(): FieldType {
  return textField({ format: 'date-time' }, 'a time such as 2026-10-01T00:00:00Z', (rule) => [
    // An unescaped + in a query string arrives as a space.
    FromText((text) => inUtc(text.replace(/ (?=\d\d:\d\d$)/, '+')), IN_QUERY),
    FromText(inUtc),
    IsRFC3339(rule),
    Satisfies(isStorableTime, rule),
  ]);
}

export function Time(options: FieldOptions = {}): PropertyDecorator {
  return field(timeField(), options);
}

export function OneOf(values: readonly string[], options: FieldOptions = {}): PropertyDecorator {
  const type = textField({ enum: [...values] }, `one of ${values.join(', ')}`, (rule) => [IsIn(values, rule)]);
  return field(type, options);
}

export function Integer(options: FieldOptions & { min?: number; max?: number } = {}): PropertyDecorator {
  const { min = 0, max = LIMITS.revision } = options;
  return field(
    {
      schema: { type: 'integer', minimum: min, maximum: max },
      expected: `a whole number from ${min} to ${max}`,
      rules: (rule) => [FromText(digitsToNumber, IN_QUERY), IsInt(rule), Min(min, rule), Max(max, rule)],
    },
    options,
  );
}

export function Flag(options: FieldOptions = {}): PropertyDecorator {
  const toFlag = (text: string): unknown => (text === 'true' ? true : text === 'false' ? false : text);
  return field(
    {
      schema: { type: Boolean },
      expected: 'true or false',
      rules: (rule) => [FromText(toFlag, IN_QUERY), IsBoolean(rule)],
    },
    options,
  );
}

export function Nested(type: Class<object>, options: FieldOptions = {}): PropertyDecorator {
  const rules: FieldType['rules'] = (rule) => [Type(() => type), IsObject(rule), ValidateNested()];
  return field({ schema: { type }, expected: 'an object', rules }, options);
}

/** An object of no fixed shape. */
export function AnyObject(options: FieldOptions = {}): PropertyDecorator {
  const schema = { type: Object, additionalProperties: true };
  return field({ schema, expected: 'an object', rules: (rule) => [IsObject(rule)] }, options);
}

/** An object with up to `max` keys of the caller's choice, each with one of the values. */
export function MapOf(values: readonly string[], max: number, options: FieldOptions = {}): PropertyDecorator {
  const schema = { type: Object, additionalProperties: { type: 'string', enum: [...values] }, maxProperties: max };
  const validate = (map: unknown): boolean =>
    isObject(map) && Object.keys(map).length <= max && Object.values(map).every((value) => isIn(value, values));
  const expected = `an object of at most ${max} entries, each one of ${values.join(', ')}`;
  const rules: FieldType['rules'] = (rule) => [ValidateBy({ name: 'mapOf', validator: { validate } }, rule)];
  return field({ schema, expected, rules }, options);
}

/** A class with the same field under each key, such as one per action kind. */
export function recordOf<K extends string, V>(
  keys: readonly K[],
  describe: () => PropertyDecorator,
): Class<Record<K, V>> {
  class Keyed {}
  for (const key of keys) describe()(Keyed.prototype, key);
  return Keyed as Class<Record<K, V>>;
}
