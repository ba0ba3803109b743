import type { Identity } from '../../../access/actor.js';
import { approverName, ApproverReview } from '../../../access/approvers.js';
import { withWarnings, type PolicyWarningView } from '../../../access/warnings.js';
import type { EmailOf } from '../../../access/people-names.js';
import type { OrganisationState } from '../../../domain/organisation/state.js';
import type { ApprovalView } from './dto.js';
import { approverOf, canDecide, currentRules, isAway, unmetRules } from './eligibility.js';
import type { ApprovalRequest, CastVote } from '../../../domain/approvals/state.js';
import type { ApprovalText } from './tables.js';

export function approvalUrl(publicUrl: string, id: string): string {
  return `${publicUrl}/approvals/${id}`;
}

function warningsOn(state: OrganisationState, request: ApprovalRequest): PolicyWarningView[] {
  if (request.status !== 'pending') return [];
  const review = new ApproverReview(state, request.user_id);
  return unmetRules(state, request).flatMap((rule) =>
    review
      .warnings({ ...rule, approval: 'approvers', pattern: state.rules.get(rule.id)?.pattern ?? '(deleted)' })
      .flatMap((warning) => (warning.code === 'no_approver' ? { ...warning, rule_id: rule.id } : [])),
  );
}

export function viewOf(
  state: OrganisationState,
  caller: Identity,
  request: ApprovalRequest,
  { text, earlierDenial }: { text?: ApprovalText; earlierDenial?: CastVote },
  publicUrl: string,
  emailOf: EmailOf,
): ApprovalView {
  const { id, status, mode, user_id, project, engine, kind, target_sha256 } = request;
  const { created_at, expires_at, ended_at, expiry_cause } = request;
  const shown = ({ rules, ...vote }: CastVote): ApprovalView['decisions'][number] => ({
    ...vote,
    user_email: emailOf(vote.user_id),
    ...(status === 'pending' && vote.decision === 'approve' && isAway(state, vote.user_id) && { suspended: true }),
  });
  const view = {
    id,
    status,
    mode,
    url: approvalUrl(publicUrl, id),
    user_id,
    user_email: emailOf(user_id),
    project,
    engine,
    kind,
    target_sha256,
    target: text?.target ?? null,
    context: text?.context ?? null,
    input: text?.input ?? null,
    reason: text?.reason ?? null,
    rule_ids: request.rules.map((rule) => rule.id),
    rules: currentRules(state, request).map((rule) => ({
      ...rule,
      pattern: state.rules.get(rule.id)?.pattern ?? null,
      description: state.rules.get(rule.id)?.description ?? null,
      approver_names: rule.approvers.map((approver) => approverName(state, approver)),
      approved_by: approverOf(state, request, rule) ?? null,
    })),
    decisions: request.votes.map(shown),
    ...(earlierDenial && { earlier_denial: shown(earlierDenial) }),
    can_decide: canDecide(state, request, caller),
    created_at,
    expires_at,
    ended_at,
    expiry_cause,
  };
  return withWarnings(view, warningsOn(state, request));
}
