// What a run's supervisor and the server say to each other.

export const TASK_MODES = ['standard', 'planning', 'ask'] as const;
export type TaskMode = (typeof TASK_MODES)[number];

/** A contained agent reads its own instructions and changes none. */
export const CONTAINMENTS = ['low_trust', 'task_bridge', 'skill_test'] as const;
export type Containment = (typeof CONTAINMENTS)[number];

/** `retired` is a stop at the end of a turn that changed the copy. `unknown` follows a supervisor's crash. */
export const RUN_OUTCOMES = ['succeeded', 'failed', 'cancelled', 'retired', 'unknown'] as const;
export type RunOutcome = (typeof RUN_OUTCOMES)[number];

/** What the supervisor found. All but `stop_unconfirmed` say that the run's processes have exited. */
export const FINDINGS = [
  'captured',
  'no_copy',
  'stop_unconfirmed',
  'missing',
  'lost',
  'invalid_content',
  'invalid_path',
] as const;
export type Finding = (typeof FINDINGS)[number];

export interface CollectionReport {
  readonly finding: Finding;
  readonly outcome: RunOutcome;
  /** The copy's exact text, when it was `captured`. */
  readonly content?: string;
}

/** The states in which a run waits for recovery or for a person. */
export const CANDIDATE_STATES = ['conflict', 'pending_collection', 'pending_commit', 'unavailable'] as const;
export const RUN_STATES = ['running', ...CANDIDATE_STATES, 'saved', 'unchanged', 'resolved', 'dismissed'] as const;
export type RunState = (typeof RUN_STATES)[number];

export interface RunStatus {
  readonly id: string;
  readonly entryFile: string;
  readonly state: RunState;
  readonly baseHash: string | null;
  readonly candidateHash: string | null;
  /** The revision that holds the run's edit. */
  readonly revisionId: string | null;
  readonly errorCode: string | null;
  readonly errorMessage: string | null;
  readonly expiresAt: string;
}

export interface StartedRun extends RunStatus {
  /** For the agent's tools. */
  readonly token: string;
  /** For the supervisor. It can hand in this run's copy even after the run's key is revoked, and nothing else. */
  readonly collectorToken: string;
  /** What the working copy starts with. Null when the run has none. */
  readonly content: string | null;
  /** How far the run may change its entry, as things stand at its start. */
  readonly access: 'none' | 'suggest' | 'edit';
}

/** With a run's own save: the digest of its working copy at that moment. */
export const COPY_DIGEST_HEADER = 'x-keystone-copy-sha256';
