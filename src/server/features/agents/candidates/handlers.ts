import { CommandBus, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { sideStep } from '../../../access/context.js';
import { holdsCandidate } from '../../../domain/runs/state.js';
import { Agents } from '../instructions/agents.js';
import { assertMayConfigure } from '../instructions/authority.js';
import type { InstructionReceipt } from '../instructions/dto.js';
import { refusal } from '../instructions/errors.js';
import { CommitInstructionRevision, sourceOf } from '../instructions/handlers/commit.js';
import { AgentCommand } from '../instructions/messages.js';
import { CandidateCommitter } from '../runs/committer.js';
import { asSeenAt } from '../runs/decide.js';
import { addressOf, Runs } from '../runs/runs.js';
import type { ResolveRequest } from './dto.js';

/** Saves the resolver's text on the resolver's own authority, and closes the candidate. */
export class ResolveCandidate extends AgentCommand<ResolveRequest & { readonly runId: string }, InstructionReceipt> {}

@CommandHandler(ResolveCandidate)
export class ResolveCandidateHandler implements ICommandHandler<ResolveCandidate> {
  constructor(
    private readonly runs: Runs,
    private readonly committer: CandidateCommitter,
    private readonly commands: CommandBus,
  ) {}

  async execute({
    context,
    agentId,
    input: { runId, content, baseRevisionId },
  }: ResolveCandidate): Promise<InstructionReceipt> {
    const run = await this.runs.load(addressOf(context.actor, agentId, runId));
    const receipt = await this.commands.execute(
      new CommitInstructionRevision(context, agentId, {
        entryFile: run.entryFile,
        content,
        baseRevisionId,
        source: sourceOf(context.actor),
        candidate: { runId, open: holdsCandidate(run) },
      }),
    );
    const { state } = await this.committer.close(run, sideStep(context), 'resolved', receipt.revision);
    if (receipt.changed || state === 'resolved' || state === 'saved') return receipt;
    throw refusal('INSTRUCTION_CANDIDATE_CLOSED', 'This run has no preserved edit to resolve.');
  }
}

/** Takes a candidate off the list. Its bytes stay in the log. */
export class DismissCandidate extends AgentCommand<string, void> {}

@CommandHandler(DismissCandidate)
export class DismissCandidateHandler implements ICommandHandler<DismissCandidate> {
  constructor(
    private readonly agents: Agents,
    private readonly runs: Runs,
  ) {}

  async execute({ context, agentId, input: runId }: DismissCandidate): Promise<void> {
    const { agent, authority } = await this.agents.open(context.actor, agentId);
    assertMayConfigure(authority, agentId);
    await this.runs.change(addressOf(context.actor, agentId, runId), context, (run, at) => {
      const { state } = asSeenAt(run, Date.parse(at));
      if (state === 'dismissed') return [];
      // A pending commit may be landing at this moment, so it cannot be called off.
      if (!['conflict', 'pending_collection', 'unavailable'].includes(state) || agent.collected.has(runId)) {
        throw refusal('INSTRUCTION_CANDIDATE_CLOSED', 'This run has no preserved edit that can be dismissed.');
      }
      return [{ type: 'agent.run.dismissed', data: { runId, run: { state: 'dismissed' } } }];
    });
  }
}
