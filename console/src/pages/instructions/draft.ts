import type { Schemas } from '../../api/types';

export const BUNDLE = '/api/agents/{id}/instructions-bundle';

/** A file as the server has it now. One that does not exist yet is empty and has no hash. */
export interface Head {
  readonly agentId: string;
  readonly path: string;
  readonly isEntry: boolean;
  readonly content: string;
  readonly contentHash?: string;
  readonly revision: Schemas['InstructionRevision'] | null;
}

export interface Draft {
  /** The head when the draft began. Only the person moves it. */
  readonly base: Head;
  /** The exact text that the edit started from, whose line endings it keeps. */
  readonly source: string;
  /** As the editor holds it. */
  readonly text: string;
  /** The run whose preserved edit a save resolves. */
  readonly runId?: string;
}

/** Starts a draft from a text other than the head's. Undefined while a draft is open, or for a reader. */
export type LoadDraft = ((source: string, runId?: string) => void) | undefined;

export function hasMoved({ base }: Draft, head: Head): boolean {
  return base.revision?.id !== head.revision?.id || base.contentHash !== head.contentHash;
}
