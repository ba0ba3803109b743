import type { Containment, TaskMode } from '../../../../working-copy/run.js';
import { assertPermitted, permissionsOf, type Identity } from '../../../access/actor.js';
import type { AgentConfig } from '../../../domain/instructions/events.js';
import {
  isActiveMember,
  roleNamed,
  revocationCauseOf,
  type OrganisationState,
} from '../../../domain/organisation/state.js';
import { ApiError, forbidden } from '../../../platform/errors.js';
import { refusal } from './errors.js';

/** Everything that a caller's authority depends on, as the log has it now. */
export interface Authority {
  readonly org: OrganisationState;
  readonly revision: number;
  /** `ended` is the credential's own state. Membership is in `org`. */
  readonly identity: Identity;
  /** Set when an agent acts. */
  readonly acting?: {
    readonly config: AgentConfig | null;
    readonly containment: Containment | null;
    readonly mode: TaskMode;
    /** An endpoint key lies on a laptop, so the runs that it starts only suggest. */
    readonly fromEndpoint: boolean;
  };
}

const REACHES = ['none', 'suggest', 'edit'] as const;
export type Reach = (typeof REACHES)[number];

/** A null `agentId` asks about every agent at once. */
function rankOfRoles(org: OrganisationState, names: readonly string[], agentId: string | null): number {
  const ranks = names.map((name) => {
    const role = roleNamed(org, name);
    if (!role?.permissions.includes('agents:configure')) return 0;
    if (role.agent_ids !== null && !role.agent_ids.some((id) => id === agentId)) return 0;
    return role.suggest_only ? 1 : 2;
  });
  return Math.max(0, ...ranks);
}

/** The lesser of what the person's roles and the key's roles give. A deactivated person's give nothing. */
export function reachOf(
  org: OrganisationState,
  { userId, roles }: Pick<Identity, 'userId' | 'roles'>,
  agentId: string | null,
): Reach {
  if (userId !== null && !isActiveMember(org, userId)) return 'none';
  const ceilings = [userId === null ? null : (org.members.get(userId)?.roles ?? []), roles];
  const ranks = ceilings.filter((names) => names !== null).map((names) => rankOfRoles(org, names, agentId));
  return REACHES[Math.min(...ranks)] ?? 'none';
}

export function assertIdentity({ org, identity, acting }: Authority): void {
  if (identity.ended || acting?.config === null) {
    throw refusal('INSTRUCTION_IDENTITY_INVALID', 'The key was revoked or has expired, or the run has ended.');
  }
  if (acting?.config.archived) throw refusal('INSTRUCTION_IDENTITY_INVALID', 'The calling agent is archived.');
  const revocation = revocationCauseOf(org, identity.userId);
  if (revocation === 'removed') {
    throw refusal('RESPONSIBLE_USER_UNAVAILABLE', 'The responsible user is no longer a member.', {
      reason: revocation,
    });
  }
  if (acting && revocation) {
    throw refusal('RESPONSIBLE_USER_UNAVAILABLE', `The responsible user's agents are ${revocation}.`, {
      reason: revocation,
    });
  }
}

function assertScope(authority: Authority): void {
  assertIdentity(authority);
  const { scope } = authority.identity;
  if (!authority.acting && scope !== null) {
    const message = `A key with the scope "${scope}" has no access to instructions.`;
    throw refusal('INSTRUCTION_ACCESS_DENIED', message, { reason: 'key_scope' });
  }
}

function containmentOf({ acting }: Authority): Containment | null {
  return acting?.containment ?? (acting?.config?.trust === 'low' ? 'low_trust' : null);
}

/** Reading needs no permission to edit. A null `agentId` is the list of agents. */
export function assertMayRead(authority: Authority, agentId: string | null): void {
  assertScope(authority);
  const reason = containmentOf(authority) ?? (authority.acting?.fromEndpoint ? 'key_scope' : null);
  if (reason !== null && authority.identity.agent?.id !== agentId) {
    throw refusal('INSTRUCTION_ACCESS_DENIED', 'This agent may read only its own instructions.', { reason });
  }
}

/** How far the caller may change the agent's entry. It throws when that is not at all. */
export function authorise(authority: Authority, agentId: string): Exclude<Reach, 'none'> {
  assertMayRead(authority, agentId);
  const { org, identity, acting } = authority;
  const containment = containmentOf(authority);
  if (containment !== null) {
    const message = `An agent that is contained as "${containment}" cannot change instructions.`;
    throw refusal('INSTRUCTION_ACCESS_DENIED', message, { reason: containment });
  }
  if (acting?.mode === 'ask') {
    throw refusal('INSTRUCTION_ACCESS_DENIED', 'A run in "ask" mode cannot change instructions.', {
      reason: 'task_mode',
    });
  }
  const reach = reachOf(org, identity, agentId);
  if (reach === 'none') {
    const who = acting ? 'The responsible user needs' : 'This needs';
    throw refusal('RESPONSIBLE_USER_UNAUTHORIZED', `${who} the permission agents:configure for this agent.`);
  }
  const grant = acting?.config?.grant;
  if (grant?.agentIds?.includes(agentId) === false) {
    throw refusal('INSTRUCTION_ACCESS_DENIED', "The calling agent's grant does not cover this agent.", {
      reason: 'grant',
    });
  }
  return grant?.suggestOnly || acting?.fromEndpoint ? 'suggest' : reach;
}

export function accessOf(authority: Authority, agentId: string): Reach {
  try {
    return authorise(authority, agentId);
  } catch (error) {
    if (error instanceof ApiError) return 'none';
    throw error;
  }
}

/** For configuration, supporting files and consents. An agent inherits access to the entry's content alone. */
export function assertMayConfigure(authority: Authority, agentId: string): void {
  if (authorise(authority, agentId) === 'edit' && !authority.acting) return;
  throw authority.acting
    ? refusal('INSTRUCTION_ACCESS_DENIED', "An agent may change only an entry's content.", { reason: 'content_only' })
    : refusal('INSTRUCTION_ACCESS_DENIED', 'A suggest-only role may only suggest changes.', { reason: 'suggest_only' });
}

export function mayCreate({ org, identity }: Authority): boolean {
  const held = permissionsOf(org, identity);
  return held.has('org:manage') || (held.has('agents:configure') && reachOf(org, identity, null) === 'edit');
}

export function assertMayCreate(authority: Authority): void {
  if (mayCreate(authority)) return;
  throw forbidden('This needs the permission org:manage, or agents:configure for every agent.');
}

export function isInstanceAdmin({ org, identity }: Authority): boolean {
  return permissionsOf(org, identity).has('instance:manage');
}

export function assertHolds({ org, identity }: Authority, permission: 'org:manage' | 'instance:manage'): void {
  assertPermitted(permissionsOf(org, identity), permission);
}
