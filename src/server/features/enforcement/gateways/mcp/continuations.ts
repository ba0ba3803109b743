import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import canonicalize from 'canonicalize';
import * as lossless from 'lossless-json';
import { isObject } from '../../../../../core/is-object.js';
import { forbidden, invalid } from '../../../../platform/errors.js';
import type { GrantUse } from '../../approvals/handlers/pass-gateway.js';
import type { Rewrite } from './answer-filters.js';
import { Seals } from './seals.js';

const PREFIX = 'govern-continuation.';

interface Ticket extends GrantUse {
  /** The server's own, if it sent one. */
  readonly requestState: unknown;
}

interface ToolCall {
  readonly params: Readonly<Record<string, unknown>>;
}

export function isTicket(requestState: unknown): requestState is string {
  return typeof requestState === 'string' && requestState.startsWith(PREFIX);
}

/**
 * A server that answers `input_required` has the client send the same call again, with the answer's `requestState`.
 * For a call that used a grant, the client gets a ticket in that field. It fits only that person's very same call.
 */
@Injectable()
export class Continuations {
  constructor(private readonly seals: Seals) {}

  /** Puts a ticket for the next round into an answer that asks for input. */
  issuing(call: Buffer, owner: string, { approvalId, round }: GrantUse): Rewrite {
    return (text) => {
      const answer = text.includes('input_required') ? lossless.parse(text) : undefined;
      if (!isObject(answer) || !isObject(answer.result) || answer.result.resultType !== 'input_required') return text;
      const ticket: Ticket = { approvalId, round: round + 1, requestState: answer.result.requestState };
      answer.result.requestState = PREFIX + this.seals.seal(JSON.stringify(ticket), bindingOf(parseCall(call), owner));
      return lossless.stringify(answer) ?? text;
    };
  }

  /** The grant that a call with a ticket goes on with, and the call as its server expects it. */
  redeem(body: Buffer, sealed: string, owner: string): { continues: GrantUse; body: Buffer } {
    const call = parseCall(body);
    const opened = this.seals.open(sealed.slice(PREFIX.length), bindingOf(call, owner));
    if (opened === null) {
      throw forbidden('This "requestState" belongs to another call. Make the call afresh.', 'invalid_continuation');
    }
    const { requestState, ...continues } = JSON.parse(opened) as Ticket;
    const restored = lossless.stringify({ ...call, params: { ...call.params, requestState } });
    return { continues, body: Buffer.from(restored ?? '') };
  }
}

/** Numbers keep their digits, so that two ids which round alike are two calls. */
function parseCall(body: Buffer): ToolCall {
  try {
    return lossless.parse(body.toString()) as ToolCall;
  } catch {
    throw invalid('ambiguous_json', 'A call that is continued must not repeat a key.');
  }
}

/** All of a call but what may change from round to round. */
function bindingOf({ params: { _meta, inputResponses, requestState, ...fixed } }: ToolCall, owner: string): string {
  return `continuation ${hash('sha256', canonicalize([owner, fixed]) ?? '')}`;
}
