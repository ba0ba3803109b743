import type {
  AgentConfig,
  AgentEvent,
  Consent,
  Revision,
  Stored,
  StoredFile,
} from '../../../domain/instructions/events.js';
import { bundleFiles, headOf, type Agent, type AgentState } from '../../../domain/instructions/state.js';
import { conflict } from '../../../platform/errors.js';
import { authorise, reachOf, type Authority } from './authority.js';
import { refusal } from './errors.js';
import { INSTRUCTION_LIMITS } from './limits.js';

export interface Draft extends Stored {
  readonly entryFile: string;
  /** Null for a new entry. Undefined when the caller gave none. */
  readonly baseRevisionId: string | null | undefined;
  readonly source: Revision['source'];
  readonly restoredFromRevisionId?: string;
  /** The preserved edit that this saves or resolves. */
  readonly candidate?: { readonly runId: string; readonly open: boolean };
}

/** What a new revision needs from outside. */
export interface RevisionStamp {
  readonly id: string;
  readonly at: string;
}

export function assertManaged({ config }: Agent): void {
  if (config.externalRoot === null) return;
  const message = 'The bundle is external. An instance administrator must migrate it first.';
  throw refusal('INSTRUCTION_MANAGED_BUNDLE_REQUIRED', message);
}

export function assertNotArchived({ config }: Agent): void {
  if (config.archived) throw refusal('INSTRUCTION_AGENT_ARCHIVED', 'The agent is archived. Bring it back first.');
}

export function assertEntry(agent: Agent, entryFile: string): void {
  assertNotArchived(agent);
  assertManaged(agent);
  const configured = agent.config.instructionsEntryFile;
  if (entryFile === configured) return;
  const message = `The entry is ${JSON.stringify(configured)}, not ${JSON.stringify(entryFile)}.`;
  throw refusal('INSTRUCTION_ENTRY_CHANGED', message, { entryFile: configured });
}

export function consentsOf({ consents }: Agent, { identity }: Authority): Consent[] {
  return [...consents.values()].filter(
    (consent) =>
      consent.suggestedByUserId === identity.userId && consent.suggestedByAgentId === (identity.agent?.id ?? null),
  );
}

/** An acceptance lapses with its giver's own authority. */
export function isInForce(agent: Agent, { org }: Authority, { status, decidedByUserId }: Consent): boolean {
  return status === 'accepted' && reachOf(org, { userId: decidedByUserId, roles: null }, agent.config.id) === 'edit';
}

/** Checks authority, then the configured entry. Returns the consent that the commit would spend, if it needs one. */
export function admit(agent: Agent, authority: Authority, draft: Draft): string | null {
  const consentId = authorise(authority, agent.config.id) === 'edit' ? null : consentFor(agent, authority, draft);
  assertEntry(agent, draft.entryFile);
  if (draft.baseRevisionId === undefined) {
    const message = 'Read the entry first, and send its revision as "baseRevisionId". Null is for a new entry.';
    throw refusal('INSTRUCTION_BASE_REQUIRED', message, { entryFile: draft.entryFile });
  }
  return consentId;
}

function consentFor(agent: Agent, authority: Authority, { entryFile, contentHash }: Draft): string {
  const asked = consentsOf(agent, authority).filter(
    (each) => each.entryFile === entryFile && each.contentHash === contentHash,
  );
  // One that the head itself spent still answers a retry, which changes nothing.
  const consent = asked.find(
    (each) => isInForce(agent, authority, each) || each.revisionId === agent.heads.get(entryFile)?.id,
  );
  if (consent) return consent.id;
  const who = authority.acting?.fromEndpoint ? 'A run that an endpoint key started' : 'This caller';
  const lack = asked.some(({ status }) => status === 'accepted')
    ? 'whoever accepted this one is no longer an active editor'
    : 'an editor has yet to accept this one';
  throw refusal('INSTRUCTION_CONSENT_REQUIRED', `${who} may only suggest changes, and ${lack}.`);
}

export function assertBase(agent: Agent, baseRevisionId: string | null): void {
  const currentRevisionId = headOf(agent)?.id ?? null;
  if (currentRevisionId === baseRevisionId) return;
  const message = 'The entry has changed since it was read. Keep the edit, read the entry again and resolve the two.';
  const entryFile = agent.config.instructionsEntryFile;
  throw refusal('INSTRUCTION_REVISION_CONFLICT', message, { baseRevisionId, currentRevisionId, entryFile });
}

/** Commit instruction revision. Identical content is no change, whatever the base. */
export function decideCommit(agent: Agent, authority: Authority, draft: Draft, stamp: RevisionStamp): AgentEvent[] {
  const consentId = admit(agent, authority, draft);
  const { contentHash, byteLength, source, baseRevisionId = null, candidate } = draft;
  if (headOf(agent)?.contentHash === contentHash) return [];
  if (candidate && (!candidate.open || agent.collected.has(candidate.runId))) {
    throw refusal('INSTRUCTION_CANDIDATE_CLOSED', 'This run has no preserved edit left to resolve.');
  }
  assertBase(agent, baseRevisionId);
  const { userId, agent: acting } = authority.identity;
  const revision: Revision = {
    ...firstRevision(agent.config, { contentHash, byteLength }, stamp),
    source,
    parentRevisionId: baseRevisionId,
    baseRevisionId,
    restoredFromRevisionId: draft.restoredFromRevisionId ?? null,
    actorAgentId: acting?.id ?? null,
    actorUserId: acting ? null : userId,
    responsibleUserId: userId,
    sourceRunId: acting?.runId ?? candidate?.runId ?? null,
  };
  return [
    { type: 'agent.instructions.committed', data: { revision, consentId, candidateRunId: candidate?.runId ?? null } },
  ];
}

/** Starts the history from bytes that were there already. Nobody is named as their author. */
export function seedEvent(config: AgentConfig, stored: Stored, stamp: RevisionStamp): AgentEvent {
  const revision = firstRevision(config, stored, stamp);
  return { type: 'agent.instructions.committed', data: { revision, consentId: null, candidateRunId: null } };
}

function firstRevision(config: AgentConfig, { contentHash, byteLength }: Stored, { id, at }: RevisionStamp): Revision {
  return {
    id,
    companyId: config.companyId,
    agentId: config.id,
    entryFile: config.instructionsEntryFile,
    contentHash,
    byteLength,
    source: 'seed',
    createdAt: at,
    parentRevisionId: null,
    baseRevisionId: null,
    restoredFromRevisionId: null,
    actorAgentId: null,
    actorUserId: null,
    responsibleUserId: null,
    sourceRunId: null,
  };
}

/** `baseHash` is null for a new file, and undefined from a caller who replaces whatever is there. */
export function assertFileBase({ files }: Agent, path: string, baseHash: string | null | undefined): void {
  const currentHash = files.get(path)?.contentHash ?? null;
  if (baseHash === undefined || baseHash === currentHash) return;
  const message = `${JSON.stringify(path)} has changed since it was read. Read it again before you replace or delete it.`;
  throw refusal('INSTRUCTION_FILE_CONFLICT', message, { baseHash, currentHash });
}

export function assertSupporting(agent: Agent, path: string): void {
  assertNotArchived(agent);
  assertManaged(agent);
  if (path !== agent.config.instructionsEntryFile && !agent.heads.has(path)) return;
  const message = `${JSON.stringify(path)} is or was the entry, so it changes only by a revision.`;
  throw refusal('INSTRUCTION_REVISION_REQUIRED', message, { entryFile: agent.config.instructionsEntryFile });
}

/** No file may stand in for another, or for a folder, even where the disk ignores letter case. */
export function assertFits(state: AgentState, entryFile: string, added: readonly StoredFile[] = []): void {
  const sizes = new Map([[entryFile, 0]]);
  for (const { path, byteLength } of [...bundleFiles(state), ...added]) sizes.set(path, byteLength);
  const { filesPerBundle, bundleBytes } = INSTRUCTION_LIMITS;
  if (sizes.size > filesPerBundle || (added.length > 0 && [...sizes.values()].reduce((a, b) => a + b) > bundleBytes)) {
    throw conflict('limit_reached', `A bundle may have ${filesPerBundle} files, of ${bundleBytes} bytes together.`);
  }
  const paths = [...sizes.keys()].map((path) => ({ path, folded: `${path.normalize().toLowerCase()}/` }));
  for (const one of paths) {
    const other = paths.find((each) => each !== one && each.folded.startsWith(one.folded));
    if (other === undefined) continue;
    const both = `${JSON.stringify(one.path)} and ${JSON.stringify(other.path)}`;
    throw refusal('INSTRUCTION_PATH_INVALID', `A bundle cannot hold both ${both}.`);
  }
}

export function decideFiles(agent: Agent, files: readonly StoredFile[]): AgentEvent[] {
  for (const { path } of files) assertSupporting(agent, path);
  assertFits(agent, agent.config.instructionsEntryFile, files);
  return files
    .filter(({ path, contentHash }) => agent.files.get(path)?.contentHash !== contentHash)
    .map((file) => ({ type: 'agent.file.written', data: { agentId: agent.config.id, file } }));
}
