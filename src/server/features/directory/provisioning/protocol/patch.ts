import type { Filter } from 'scim2-parse-filter';
import { isObject } from '../../../../../core/is-object.js';
import { fault, quoted } from './errors.js';
import { itemOf, parseFilter, termsIn, testOf } from './filter.js';
import { SCIM_LIMITS } from './limits.js';
import {
  isPassedOver,
  isReadOnly,
  trailOf,
  type Attributes,
  type AttributeType,
  type ResourceType,
} from './schemas.js';
import { fieldOf, listOf, partsOf, readAttributes, readValue, singleOf } from './values.js';

const OPS = ['add', 'replace', 'remove'] as const;
const SELECTION = /^([^[]*)\[(.*)\]([^\]]*)$/s;

export interface Operation {
  readonly op: (typeof OPS)[number];
  readonly trail: readonly AttributeType[];
  /** Picks items of the one list on the trail. */
  readonly filter?: Filter;
  readonly value: unknown;
}

/** One operation for each attribute that the body changes. */
export function readPatch(type: ResourceType, body: unknown): Operation[] {
  const operations = fieldOf(body, 'Operations');
  if (!Array.isArray(operations) || operations.length === 0 || operations.length > SCIM_LIMITS.operations) {
    throw fault('invalidSyntax', `"Operations" must be a list of 1 to ${SCIM_LIMITS.operations} operations.`);
  }
  return operations.flatMap((operation) => readOperation(type, operation));
}

function readOperation(type: ResourceType, operation: unknown): Operation[] {
  const [name, path, value] = ['op', 'path', 'value'].map((field) => fieldOf(operation, field));
  const op = OPS.find((known) => typeof name === 'string' && known === name.toLowerCase());
  if (op === undefined) throw fault('invalidSyntax', `"op" must be one of ${OPS.join(', ')}.`);
  if (op !== 'remove' && value === undefined) throw fault('invalidValue', `"${op}" needs a "value".`);
  if (path === undefined || path === null || path === '') {
    if (op === 'remove') throw fault('noTarget', '"remove" needs a "path".');
    if (!isObject(value)) throw fault('invalidValue', 'Without a "path", the "value" must be an object.');
    // Entra ID's keys are paths, and Okta repeats the `id`.
    return Object.entries(value)
      .map(([key, part]) => ({ op, ...targetOf(type, key), value: part }))
      .filter(({ trail }) => trail.length > 0 && !trail.some(isReadOnly));
  }
  if (typeof path !== 'string') throw fault('invalidPath', '"path" must be text.');
  const { trail, filter } = targetOf(type, path);
  if (trail.some(isReadOnly)) throw fault('mutability', `${quoted(path)} cannot be changed.`);
  if (trail.length > 0) return [{ op, trail, filter, value }];
  if (isPassedOver(type, path.replace(SELECTION, '$1$3'))) return [];
  throw fault('invalidPath', `There is no attribute ${quoted(path)}.`);
}

function targetOf(type: ResourceType, path: string): Pick<Operation, 'trail' | 'filter'> {
  const [, list = path, selection, part = ''] = SELECTION.exec(path) ?? [];
  const trail = trailOf(type, list + part) ?? [];
  if (selection === undefined || trail.length === 0) return { trail };
  if (!trailOf(type, list)?.at(-1)?.config.multiValued) throw fault('invalidPath', `${quoted(list)} is not a list.`);
  return { trail, filter: parseFilter(selection) };
}

/** The attributes after all of the operations. `before` is left as it is. */
export function patched(type: ResourceType, before: Attributes, operations: readonly Operation[]): Attributes {
  const draft = readAttributes(type, before);
  let comparisons = 0;
  for (const operation of operations) {
    const { trail, filter } = operation;
    comparisons += listOf(draft[trail[0]?.name ?? '']).length * (filter ? termsIn(filter) : 1);
    if (comparisons > SCIM_LIMITS.comparisons) {
      throw fault('tooMany', 'These are too many operations on so long a list. Send fewer, each with more values.');
    }
    apply(draft, operation);
  }
  return readAttributes(type, draft);
}

function apply(holder: Attributes, operation: Operation): void {
  const { op, value, trail } = operation;
  const [attribute, ...rest] = trail;
  if (attribute === undefined) return;
  const { name, type, config } = attribute;
  if (config.multiValued) {
    holder[name] = changedList(attribute, listOf(holder[name]) as Attributes[], { ...operation, trail: rest });
  } else if (rest.length > 0) {
    apply((holder[name] ??= {}) as Attributes, { ...operation, trail: rest });
  } else {
    const single = op === 'remove' ? undefined : singleOf(attribute, value);
    if (type === 'complex' && single) merge((holder[name] ??= {}) as Attributes, attribute, op, single);
    else holder[name] = readValue(attribute, single);
  }
}

/** Parts that the value leaves out stay. */
function merge(holder: Attributes, attribute: AttributeType, op: Operation['op'], value: unknown): void {
  for (const [child, part] of partsOf(attribute, value)) apply(holder, { op, trail: [child], value: part });
}

/** The operation's trail starts inside the items. */
function changedList(attribute: AttributeType, items: Attributes[], operation: Operation): Attributes[] {
  const { op, trail, filter, value } = operation;
  if (filter === undefined && trail.length === 0) return changedWhole(attribute, items, operation);
  const isPicked = filter ? testOf(attribute, filter) : () => true;
  if (op === 'remove' && trail.length === 0) return items.filter((item) => !isPicked(item));
  const picked = items.filter(isPicked);
  if (picked.length === 0 && op !== 'remove') {
    // Entra ID replaces `emails[type eq "work"].value` whether there is such an address or not.
    const described = filter ? itemOf(filter) : {};
    if (described === undefined || (op === 'replace' && trail.length === 0)) {
      throw fault('noTarget', `The filter matches none of the "${attribute.name}".`);
    }
    picked.push(readAttributes(attribute, described));
    items.push(...picked);
  }
  for (const item of picked) {
    if (trail.length > 0) apply(item, operation);
    else merge(item, attribute, op, singleOf(attribute, value));
  }
  return withOnePrimary(items, picked);
}

function changedWhole(attribute: AttributeType, items: Attributes[], { op, value }: Operation): Attributes[] {
  const given = listOf(readValue(attribute, value)) as Attributes[];
  if (op === 'replace') return given;
  if (op === 'remove' && value === undefined) return [];
  // Entra ID removes members by listing them as the value.
  const keyOf = (item: Attributes): string => String(item.value).toLowerCase();
  const byValue = new Map(given.map((item) => [keyOf(item), item]));
  const others = items.filter((item) => {
    const match = byValue.get(keyOf(item));
    return !match || (match.type !== item.type && match.type !== undefined && item.type !== undefined);
  });
  return op === 'remove' ? others : withOnePrimary([...others, ...given], given);
}

function withOnePrimary(items: Attributes[], changed: readonly Attributes[]): Attributes[] {
  const primary = changed.find((item) => item.primary === true);
  return primary ? items.map((item) => (item !== primary && item.primary ? { ...item, primary: false } : item)) : items;
}
