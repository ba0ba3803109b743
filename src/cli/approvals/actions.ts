import { call, listAll } from '../api.js';
import { escaped } from '../../core/terminal-text.js';
import type { ApprovalDecision, ApprovalView } from '../../server/features/enforcement/approvals/dto.js';

const APPROVALS = '/agent-policy/approvals';
const ID_AT_END = /(?:^|\/)([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\/?$/i;

interface Output {
  readonly json?: boolean;
}

/** An agent wrote the target. Escapes, carriage returns and invisible characters could hide part of it from an approver. */
function visible(text: string): string {
  return text.split('\n').map(escaped).join('\n  │ ');
}

function describe(request: ApprovalView): string {
  const { id, status, expiry_cause, can_decide, context } = request;
  const standing = can_decide
    ? 'waiting for you'
    : expiry_cause
      ? `expired (${expiry_cause.replace('_', ' ')})`
      : status;
  const rules = request.rules.map(({ kind, pattern, approver_names, approved_by }) => {
    const who = approved_by ? 'has its yes' : `needs ${approver_names.join(' or ') || 'any approver'}`;
    return ['rule', `${kind} ${pattern ?? '(deleted)'}: ${who}`] as const;
  });
  const decisions = request.decisions.map(
    ({ decision, user_email, user_id, comment, suspended }) =>
      [
        decision === 'approve' ? 'approved by' : 'denied by',
        `${user_email ?? user_id}${suspended ? ' (does not count: they have left or are revoked)' : ''}${comment ? `: ${comment}` : ''}`,
      ] as const,
  );
  const fields = [
    [request.kind, request.target ?? `(not shown; SHA-256 ${request.target_sha256})`],
    ['with', request.input],
    ['from', request.user_email ?? request.user_id],
    ['engine', request.engine],
    ['project', request.project],
    ['folder', context?.cwd],
    ['branch', context?.branch],
    ['why', request.reason],
    ...rules,
    ...(request.warnings ?? []).map(({ message }) => ['warning', message] as const),
    ...decisions,
    request.ended_at ? ['ended', request.ended_at] : ['expires', request.expires_at],
  ] as const;
  const lines = fields.flatMap(([label, value]) => (value ? [`  ${label.padEnd(15)} ${visible(value)}`] : []));
  return [`${id}  ${standing}`, ...lines].join('\n');
}

/** Only the id is taken from a link, so the token goes to KEYSTONE_URL wherever the link points. */
function pathOf(request: string): string {
  const [, id] = ID_AT_END.exec(request.trim()) ?? [];
  if (id === undefined) throw new Error(`${JSON.stringify(request)} is neither a request’s id nor its link.`);
  return `${APPROVALS}/${id}`;
}

function print(request: ApprovalView, { json }: Output): void {
  console.log(json ? JSON.stringify(request, null, 2) : describe(request));
}

export async function listRequests({ status, json }: Output & { readonly status: string }): Promise<void> {
  const requests = await listAll<ApprovalView>(APPROVALS, { status });
  console.log(
    json ? JSON.stringify(requests, null, 2) : requests.map(describe).join('\n\n') || `No request is ${status}.`,
  );
}

export async function showRequest(request: string, output: Output): Promise<void> {
  print(await call('GET', pathOf(request)), output);
}

export async function decideRequest(
  request: string,
  decision: ApprovalDecision['decision'],
  { comment, ...output }: Output & { readonly comment?: string },
): Promise<void> {
  print(await call('POST', `${pathOf(request)}/decide`, { decision, comment }), output);
}
