import { isObject } from '../../core/is-object.js';
import {
  batchesOf,
  inFirstReleaseShape,
  MAX_DECISIONS_PER_REPORT,
  type DecisionReport,
} from '../../core/manifest/decision-report.js';
import { EndpointError, ServerRefusal } from '../errors.js';
import type { Endpoint } from '../state/enrollment.js';
import { Journal } from '../state/journal.js';
import { Questions } from '../state/questions.js';
import { DecisionQueue, type Queued } from '../state/queue.js';
import { Client } from './client.js';

export interface Upload {
  sent: number;
  /** Damaged or refused entries, now in the `rejected` folder. */
  rejected: number;
}

const DECISIONS = '/agent-policy/decisions';

/** An entry leaves the queue only once the server has it. Sending one twice is harmless. */
export async function uploadDecisions(endpoint: Endpoint, signal?: AbortSignal): Promise<Upload> {
  const queue = new DecisionQueue(endpoint.state, endpoint.enrollment);
  const journal = new Journal(endpoint);
  const upload: Upload = { sent: 0, rejected: 0 };
  const reject = (name: string): void => {
    queue.reject(name);
    upload.rejected += 1;
  };

  /** Null when the server has them, and otherwise its complaint about them. */
  const post = async (decisions: readonly DecisionReport[]): Promise<ServerRefusal | null> => {
    try {
      const receipt = await Client.of(endpoint).json(DECISIONS, { body: { decisions }, signal });
      if (isObject(receipt) && 'accepted' in receipt) return null;
      throw new EndpointError('the server did not confirm the upload');
    } catch (error) {
      if (blamesTheBatch(error)) return error;
      throw error;
    }
  };

  /** Halves a refused batch until the entries at fault stand alone. An older server gets the fields that it knows. */
  const send = async (batch: readonly Queued[]): Promise<void> => {
    const decisions = batch.map(({ decision }) => decision);
    let refusal = await post(decisions);
    if (refusal && (batch.length === 1 || refusal.message.includes('is not a known field'))) {
      refusal = await post(decisions.map(inFirstReleaseShape));
    }
    if (refusal === null) {
      for (const { name } of batch) queue.remove(name);
      upload.sent += batch.length;
      journal.add(decisions.map((decision) => journal.entryOf(decision)));
    } else if (batch.length === 1) {
      for (const { name } of batch) reject(name);
    } else {
      await send(batch.slice(0, batch.length >> 1));
      await send(batch.slice(batch.length >> 1));
    }
  };

  // These are listed first, so that each one's decision is in the journal before it.
  const questions = new Questions(endpoint);
  const answers = questions.answers();
  for (const batch of batchesOf(queue.entries(queue.names(), reject), ({ decision }) => decision)) await send(batch);
  while (answers.length > 0) {
    const batch = answers.splice(0, MAX_DECISIONS_PER_REPORT);
    try {
      const receipt = await Client.of(endpoint).bytes(`${DECISIONS}/answers`, { body: { answers: batch }, signal });
      if (receipt.length > 0) throw new EndpointError('the server did not confirm the upload');
    } catch (error) {
      // A server of the first release has no such route. They wait for its upgrade.
      if (error instanceof ServerRefusal && error.status === 404) break;
      throw error;
    }
    for (const answer of batch) questions.remove(answer);
    journal.add(batch);
  }
  return upload;
}

/** A 400 without Govern's error code comes from something in between, and says nothing about the entries. */
function blamesTheBatch(error: unknown): error is ServerRefusal {
  return error instanceof ServerRefusal && (error.status === 413 || (error.status === 400 && error.code !== null));
}
