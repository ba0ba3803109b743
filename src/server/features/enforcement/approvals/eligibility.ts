import { isDeepStrictEqual } from 'node:util';
import { permissionsOf, type Identity } from '../../../access/actor.js';
import type { ApproverRule } from '../../../domain/approvals/events.js';
import type { ApprovalRequest } from '../../../domain/approvals/state.js';
import { isActiveMember, teamsOf, type OrganisationState } from '../../../domain/organisation/state.js';
import { forbidden, type ApiError } from '../../../platform/errors.js';

export function approverRule({ id, kind, approvers }: ApproverRule): ApproverRule {
  return { id, kind, approvers };
}

/** The request's rules with the approvers that they name now. A rule that no longer names any keeps those it had. */
export function currentRules(state: OrganisationState, request: ApprovalRequest): ApproverRule[] {
  return request.rules.map((opened) => {
    const rule = state.rules.get(opened.id);
    return rule?.approval === 'approvers' ? approverRule(rule) : opened;
  });
}

function names(state: OrganisationState, { approvers }: ApproverRule, userId: string): boolean {
  return approvers.includes(`user:${userId}`) || teamsOf(state, userId).some((id) => approvers.includes(`team:${id}`));
}

export function isAway(state: OrganisationState, userId: string): boolean {
  return !isActiveMember(state, userId) || state.revocations.has(userId);
}

/**
 * Who said yes to the rule. A yes stops counting when the rule is changed to name other approvers, and helps no request
 * to approval while its giver is away or revoked.
 */
export function approverOf(state: OrganisationState, request: ApprovalRequest, rule: ApproverRule): string | undefined {
  const givers = request.votes
    .filter(({ decision, rules, user_id }) => {
      const then = decision === 'approve' && rules.find(({ id }) => id === rule.id);
      if (!then) return false;
      return isDeepStrictEqual(then.approvers, rule.approvers) || !rule.approvers.length || names(state, rule, user_id);
    })
    .map(({ user_id }) => user_id);
  const present = givers.find((id) => !isAway(state, id));
  return request.status === 'pending' ? present : (present ?? givers[0]);
}

export function unmetRules(state: OrganisationState, request: ApprovalRequest): ApproverRule[] {
  return currentRules(state, request).filter((rule) => approverOf(state, request, rule) === undefined);
}

/** The rules that the caller may decide (none, for a self-confirmation), or why they may not decide at all. */
export function authorityOver(
  state: OrganisationState,
  request: ApprovalRequest,
  caller: Identity,
): ApproverRule[] | ApiError {
  if (request.mode === 'approvers')
    return authorityAsApprover(state, request.user_id, currentRules(state, request), caller);
  const userId = deciderOf(state, caller);
  if (typeof userId !== 'string') return userId;
  const own = userId === request.user_id && permissionsOf(state, caller).has('agentpolicy:use');
  return own ? [] : forbidden('Only the person who made this request confirms it.', 'not_requester');
}

function deciderOf(state: OrganisationState, { userId, scope, agent }: Identity): string | ApiError {
  if (userId === null) return forbidden('Only a person decides a request.', 'person_required');
  // Agents can read the keys that they run with.
  if (scope !== null || agent) {
    return forbidden('An agent’s or endpoint’s key cannot decide a request. Use a personal key.', 'person_required');
  }
  return state.revocations.has(userId) ? forbidden('A revoked person cannot decide a request.', 'revoked') : userId;
}

/** Those of the rules that the caller may decide for someone else, or why they may decide none. */
export function authorityAsApprover(
  state: OrganisationState,
  requester: string,
  asked: readonly ApproverRule[],
  caller: Identity,
): ApproverRule[] | ApiError {
  const userId = deciderOf(state, caller);
  if (typeof userId !== 'string') return userId;
  const held = permissionsOf(state, caller);
  if (userId === requester) return forbidden('Someone else must decide your request.', 'self_approval');
  if (!held.has('agentpolicy:approve')) return forbidden('This needs the permission agentpolicy:approve.');
  const rules = asked.filter((rule) =>
    rule.approvers.length === 0 ? held.has('approvals:approve') : names(state, rule, userId),
  );
  if (rules.length > 0) return rules;
  return forbidden(
    'You are not an approver of this request: its rules must name you or your team, or name nobody while you have approvals:approve.',
    'not_an_approver',
  );
}

/** Whether the caller's yes would bring the request nearer to approval. */
export function canDecide(state: OrganisationState, request: ApprovalRequest, caller: Identity): boolean {
  if (request.status !== 'pending') return false;
  const rules = authorityOver(state, request, caller);
  if (!Array.isArray(rules)) return false;
  const unmet = unmetRules(state, request);
  return unmet.length === 0 || unmet.some(({ id }) => rules.some((rule) => rule.id === id));
}

export function readsAll(state: OrganisationState, caller: Identity): boolean {
  const held = permissionsOf(state, caller);
  return held.has('agentpolicy:read') || held.has('agentpolicy:approve');
}

/** A target may hold a secret, so it is shown only to its requester and to those whose job is to judge it. */
export function readsText(state: OrganisationState, request: ApprovalRequest, caller: Identity): boolean {
  if (caller.userId === request.user_id) return true;
  return request.mode === 'approvers' && permissionsOf(state, caller).has('agentpolicy:approve');
}
