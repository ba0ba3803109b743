import SCIMMY from 'scimmy';
import { isObject } from '../../../../../core/is-object.js';
import { fault } from './errors.js';
import { SCIM_LIMITS } from './limits.js';
import { trailOf, type Attributes, type ResourceType } from './schemas.js';
import { fieldOf, listOf } from './values.js';

/** From a query string, or the body of `POST .search`. */
export interface Search {
  readonly filter?: string;
  readonly startIndex: number;
  readonly count: number;
  readonly attributes: readonly string[];
  readonly excludedAttributes: readonly string[];
}

type Names = readonly (readonly string[])[];

export function readSearch(parameters: unknown): Search {
  const filter = fieldOf(parameters, 'filter') ?? undefined;
  if (filter !== undefined && typeof filter !== 'string') throw fault('invalidFilter', 'Give one "filter", as text.');
  const count = wholeNumber(parameters, 'count') ?? SCIM_LIMITS.defaultPageSize;
  return {
    filter,
    startIndex: Math.max(wholeNumber(parameters, 'startIndex') ?? 1, 1),
    count: Math.min(Math.max(count, 0), SCIM_LIMITS.pageSize),
    attributes: paths(parameters, 'attributes'),
    excludedAttributes: paths(parameters, 'excludedAttributes'),
  };
}

function wholeNumber(parameters: unknown, name: string): number | undefined {
  const value = fieldOf(parameters, name) ?? undefined;
  if (value === undefined) return undefined;
  if ((typeof value === 'string' || typeof value === 'number') && /^-?\d{1,15}$/.test(`${value}`)) return Number(value);
  throw fault('invalidValue', `"${name}" must be a whole number.`);
}

function paths(parameters: unknown, name: string): string[] {
  const given = listOf(fieldOf(parameters, name));
  if (!given.every((each) => typeof each === 'string') || given.join().length > SCIM_LIMITS.filterLength) {
    throw fault('invalidValue', `"${name}" must name attributes, in at most ${SCIM_LIMITS.filterLength} characters.`);
  }
  return given.join().match(/[^,\s]+/g) ?? [];
}

/** Leaves the attributes that were asked for. `schemas` and `id` are always returned. */
export function selected(type: ResourceType, resource: Attributes, search: Search): Attributes {
  const keep = search.attributes.length > 0;
  const names = (keep ? search.attributes : search.excludedAttributes)
    .map((path) => trailOf(type, path)?.map(({ name }) => name))
    .filter((trail) => trail !== undefined);
  const rest = narrowed(resource, names, keep) as Attributes;
  const extensions = type.extensions.map(({ id }) => id).filter((id) => rest[id] !== undefined);
  return { schemas: [type.schema.id, ...extensions], id: resource.id, ...rest };
}

function narrowed(value: unknown, names: Names, keep: boolean): unknown {
  if (names.some((trail) => trail.length === 0)) return keep ? value : undefined;
  if (Array.isArray(value)) return value.map((item) => narrowed(item, names, keep));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, part]) => {
    const below = names.filter(([name]) => name === key).map((trail) => trail.slice(1));
    return [key, below.length > 0 ? narrowed(part, below, keep) : keep ? undefined : part] as const;
  });
  return Object.fromEntries(entries.filter(([, part]) => part !== undefined));
}

export function listResponse(Resources: readonly object[], totalResults = Resources.length, startIndex = 1): object {
  const schemas = [SCIMMY.Messages.ListResponse.id];
  return { schemas, totalResults, startIndex, itemsPerPage: Resources.length, Resources };
}
