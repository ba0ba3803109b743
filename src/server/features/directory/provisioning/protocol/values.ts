import { isObject } from '../../../../../core/is-object.js';
import { isStorableText } from '../../../../platform/fields.js';
import { fault } from './errors.js';
import { SCIM_LIMITS } from './limits.js';
import { childOf, isReadOnly, type Attributes, type AttributeType } from './schemas.js';

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** A field of a protocol message, in any letter case. */
export function fieldOf(message: unknown, name: string): unknown {
  if (!isObject(message)) throw fault('invalidSyntax', `Expected a JSON object that has "${name}".`);
  return Object.entries(message).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

/** The parts that a client may write, under the schema's spelling. Entra ID sends a `manager` as a bare id. */
export function partsOf(attribute: AttributeType, value: unknown): [AttributeType, unknown][] {
  const parts = typeof value === 'string' && childOf(attribute, 'value') ? { value } : value;
  if (!isObject(parts)) throw fault('invalidValue', `"${attribute.name}" must be an object.`);
  return Object.entries(parts).flatMap(([name, part]): [AttributeType, unknown][] => {
    const child = childOf(attribute, name);
    return child && !isReadOnly(child) ? [[child, part]] : [];
  });
}

/** Entra ID wraps some single values in a list. */
export function singleOf({ name }: AttributeType, value: unknown): unknown {
  const values = listOf(value);
  if (values.length > 1) throw fault('invalidValue', `"${name}" takes one value.`);
  return values[0] ?? undefined;
}

export function readAttributes(attribute: AttributeType, value: unknown): Attributes {
  const entries = partsOf(attribute, value).map(([child, part]) => [child.name, readValue(child, part)] as const);
  return Object.fromEntries(entries.filter(([, part]) => part !== undefined));
}

/** Checks a value against its attribute. Null, and an empty text, list or object, all mean that it has none. */
export function readValue(attribute: AttributeType, value: unknown): unknown {
  if (!attribute.config.multiValued) return readOne(attribute, singleOf(attribute, value));
  const items = listOf(value).flatMap((item) => readOne(attribute, item) ?? []);
  return items.length > 0 ? items : undefined;
}

function readOne(attribute: AttributeType, value: unknown): unknown {
  const { name, type } = attribute;
  if (value === undefined || value === null || (value === '' && type !== 'boolean')) return undefined;
  if (type === 'complex') {
    const parts = readAttributes(attribute, value);
    return Object.keys(parts).length > 0 ? parts : undefined;
  }
  if (type === 'boolean') {
    // Entra ID sends "True" and "False".
    if (typeof value === 'string' && /^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
    if (typeof value === 'boolean') return value;
    throw fault('invalidValue', `"${name}" must be true or false.`);
  }
  const text = typeof value === 'number' ? String(value) : value;
  if (isStorableText(text) && text.length <= SCIM_LIMITS.textLength) return text;
  throw fault(
    'invalidValue',
    `"${name}" must be text of at most ${SCIM_LIMITS.textLength} characters, with no NUL or lone surrogate.`,
  );
}
