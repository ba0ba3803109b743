import { isObject } from '../../src/core/is-object.js';
import type { DomainEvent } from '../../src/server/platform/event-store/schemas.js';

/** Something that an event is about. */
export interface Mention {
  /** A type and an id, as in `rule:ID`. */
  readonly subject: string;
  /** Only where the event states it. */
  readonly name?: string;
  readonly email?: string;
}

type Fields = Readonly<Record<string, unknown>>;

/**
 * For each type, the fields that hold a whole one, its id, or a list of either. What an event is mainly about comes
 * first, so a key stands before its holder.
 */
const FIELDS: Readonly<Record<string, readonly string[]>> = {
  rule: ['rule', 'rule_id', 'rules'],
  hook: ['hook'],
  webhook: ['webhook'],
  sink: ['sink'],
  key: ['key', 'key_id', 'successor_key_id'],
  enrollment_token: ['enrollment_token', 'enrollment_token_id'],
  workload_identity: ['workload_identity', 'workload_identity_id'],
  agent: ['agent', 'agentId', 'agent_id'],
  template: ['template_id'],
  preset: ['preset_id'],
  organisation: ['organisation'],
  team: ['team', 'team_id'],
  member: ['member', 'member_id', 'user_id', 'user_ids'],
};

const KNOWN_BY_NAME = ['template', 'preset', 'role', 'catalog_entry'];

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

function mentionOf(type: string, value: unknown): Mention[] {
  const { id, pattern, name = pattern, email } = isObject(value) ? value : ({ id: value } as Fields);
  if (typeof id !== 'string') return [];
  return [{ subject: `${type}:${id}`, name: KNOWN_BY_NAME.includes(type) ? id : textOf(name), email: textOf(email) }];
}

export function mentionsOf({ type: action, data }: DomainEvent): Mention[] {
  const holders = [data as Fields, ...Object.values(data).filter(isObject)];
  const mentions = Object.entries(FIELDS).flatMap(([type, fields]) =>
    holders.flatMap((holder) => {
      const scoped = holder.scope === type ? [holder.scope_id] : [];
      return [...fields.flatMap((field) => holder[field]), ...scoped].flatMap((value) => mentionOf(type, value));
    }),
  );
  const name = holders.find((holder) => 'name' in holder)?.name;
  if (action.startsWith('org.role.')) mentions.unshift(...mentionOf('role', name));
  if (action.startsWith('org.catalog.')) mentions.unshift(...mentionOf('catalog_entry', name));
  const first = new Map<string, Mention>();
  for (const mention of mentions) if (!first.has(mention.subject)) first.set(mention.subject, mention);
  return [...first.values()];
}
