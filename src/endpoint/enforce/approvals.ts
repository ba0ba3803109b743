import { setTimeout as sleep } from 'node:timers/promises';
import type { Outcome } from '../../core/manifest/decision-report.js';
import { denialComment, warningsOf, type Decided } from '../../core/manifest/denial-comment.js';
import { shownInput } from '../../core/manifest/shown-input.js';
import { PolicyInputError, type Kind, type Place } from '../../core/policy-engine/index.js';
import { sha256 } from '../digest.js';
import { EndpointError, isFinalRefusal, messageOf, ServerRefusal } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Endpoint } from '../state/enrollment.js';
import { Client } from '../sync/client.js';
import type { ManifestSlot } from '../trust/verify.js';
import type { JudgedAction } from './judge.js';
import type { RecordedDecision } from './decision-recorder.js';

interface ApprovalRequest extends Decided {
  readonly id: string;
  readonly status: 'pending' | 'approved' | 'denied' | 'consumed' | 'expired';
  readonly mode: 'user' | 'approvers';
  readonly url: string;
}

interface Asked extends JudgedAction {
  request?: ApprovalRequest;
}

export interface ApprovalContext {
  readonly endpoint: Endpoint;
  readonly slot: ManifestSlot;
  readonly place: Place;
  /** The tool's arguments. */
  readonly input: unknown;
  readonly waitMs: number;
  /** Throws when the policy, which may have changed during the wait, now denies the call. */
  readonly recheck: () => Promise<void>;
}

export interface ApprovalOutcome {
  /** Null when every action was granted. */
  readonly refusal: string | null;
  readonly entries: readonly RecordedDecision[];
}

const APPROVALS = '/agent-policy/approvals';
const HELD_SECONDS = 30;
const RETRY_MS = 1000;
/** Their targets do not say all that they do. */
const WITH_INPUT: readonly Kind[] = ['file_write', 'mcp_tool'];

/** Opens a request for each action, waits for all of them, and only then uses the grants, so that none is wasted. */
export async function obtainGrants(
  context: ApprovalContext,
  actions: readonly JudgedAction[],
): Promise<ApprovalOutcome> {
  const asked: Asked[] = actions.map((judged) => ({ ...judged }));
  const settle = (refusal: string | null, outcomeOf: (request?: ApprovalRequest) => Outcome): ApprovalOutcome => ({
    refusal,
    entries: asked.map(({ request, ...judged }) => ({
      ...judged,
      outcome: outcomeOf(request),
      approvalId: request?.id,
    })),
  });
  try {
    if (asked.length > LIMITS.approvalsPerCall) {
      throw new EndpointError(`one call may need ${LIMITS.approvalsPerCall} approvals, and this needs ${asked.length}`);
    }
    const client = Client.of(context.endpoint);
    const deadline = performance.now() + context.waitMs;
    for (const each of asked) each.request = await open(client, context, each);
    // The person learns of a request for their own confirmation from the denial, so waiting would only delay it.
    const isSettled = ({ request }: Asked): boolean =>
      request?.status === 'denied' || (request?.status === 'pending' && request.mode === 'user');
    if (!asked.some(isSettled)) {
      for (const each of asked) {
        each.request &&= await awaitDecision(client, each.request, deadline);
        if (each.request?.status !== 'approved') break;
      }
    }
    const unmet = asked.flatMap(({ request }) => (request && request.status !== 'approved' ? [request] : []));
    if (unmet.length > 0)
      return settle(explain(unmet), (request) => (request?.status === 'denied' ? 'rejected' : 'asked'));

    await context.recheck();
    for (const each of asked) await consume(client, each);
    return settle(null, () => 'approved');
  } catch (error) {
    if (!(error instanceof EndpointError || error instanceof PolicyInputError)) throw error;
    return settle(`It is denied, because no approval could be obtained: ${messageOf(error)}`, () => 'denied');
  }
}

/** The server hands back this person's open request for the same action, or its recent denial. */
async function open(
  client: Client,
  { slot, place, input }: ApprovalContext,
  { action, decision }: JudgedAction,
): Promise<ApprovalRequest> {
  const rules =
    decision.approverRules.length > 0 || decision.rule?.effect !== 'ask' ? decision.approverRules : [decision.rule];
  const body = {
    kind: action.kind,
    target: action.target,
    project: slot.project ?? undefined,
    engine: slot.engine,
    context: place,
    rule_ids: rules.map(({ id }) => id),
  };
  const send = (more = {}): Promise<ApprovalRequest> =>
    client.json(APPROVALS, { body: { ...body, ...more }, timeoutMs: LIMITS.hookFetchMs });
  if (!WITH_INPUT.includes(action.kind)) return send();
  return send({ input: shownInput(input) }).catch((error: unknown) => {
    // A 0.1.0 server.
    if (error instanceof ServerRefusal && error.message.includes('"input" is not a known field')) return send();
    throw error;
  });
}

/** Outlasts a restart of the server. */
async function awaitDecision(client: Client, opened: ApprovalRequest, deadline: number): Promise<ApprovalRequest> {
  let request = opened;
  while (request.status === 'pending' && performance.now() < deadline) {
    const started = performance.now();
    const seconds = Math.min(HELD_SECONDS, Math.ceil((deadline - started) / 1000));
    try {
      const path = `${APPROVALS}/${encodeURIComponent(opened.id)}?wait=${seconds}`;
      request = {
        ...opened,
        ...(await client.json<ApprovalRequest>(path, { timeoutMs: seconds * 1000 + LIMITS.hookFetchMs })),
      };
    } catch (error) {
      if (isFinalRefusal(error)) throw error;
    }
    if (request.status === 'pending') await sleep(Math.max(0, started + RETRY_MS - performance.now()));
  }
  return request;
}

/** The server only checks a model's grant, which lasts its time to live because every turn calls the model. */
async function consume(client: Client, { action, request }: Asked): Promise<void> {
  if (!request) return;
  const body = { target_sha256: sha256(action.target) };
  await client.bytes(`${APPROVALS}/${encodeURIComponent(request.id)}/consume`, { body, timeoutMs: LIMITS.hookFetchMs });
}

function explain(unmet: readonly ApprovalRequest[]): string {
  const links = (requests: readonly ApprovalRequest[]): string => requests.map(({ url }) => url).join(' and ');
  const rejected = unmet.filter(({ status }) => status === 'denied');
  if (rejected.length > 0)
    return `The request was denied: ${links(rejected)} Do not retry it.${rejected.map(denialComment).join('')}`;
  const pending = unmet.filter(({ status }) => status === 'pending');
  if (pending.length === 0)
    return `The request expired or was used elsewhere: ${links(unmet)} A retry opens a new one.`;
  const whom = pending.some(({ mode }) => mode === 'approvers') ? 'an approver' : "the user's own confirmation";
  return `It is waiting for ${whom}: ${links(pending)} Give the user this link. Once it is approved, retry exactly the same action.${pending.map(warningsOf).join('')}`;
}
