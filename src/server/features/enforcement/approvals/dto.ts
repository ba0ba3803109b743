import { ENGINE_IDS, type EngineId } from '../../../../core/engines/ids.js';
import { INPUT_LIMITS } from '../../../../core/manifest/shown-input.js';
import {
  APPROVAL_MODES,
  KINDS,
  LIMITS as POLICY_LIMITS,
  type ApprovalMode,
  type Kind,
  RULE_KINDS,
  type RuleKind,
} from '../../../../core/policy-engine/index.js';
import { Warnings, type PolicyWarningView } from '../../../access/warnings.js';
import { EXPIRY_CAUSES, type ExpiryCause } from '../../../domain/approvals/events.js';
import { STATUSES, type Status } from '../../../domain/approvals/state.js';
import { Email, Flag, Integer, Nested, OneOf, RawText, Sha256, Text, Time, Uuid } from '../../../platform/fields.js';
import { LIMITS } from '../../../platform/limits.js';
import { PageQuery } from '../../../platform/paging.js';
import { PlaceInput } from '../../policy/rules/dto.js';
import { APPROVAL_LIMITS } from './limits.js';

const optional = true;
const nullable = true;
const DECISIONS = ['approve', 'deny'] as const;
const ASKED_KINDS = KINDS.filter((kind) => kind !== 'hook');
const HIDDEN = 'Null once purged, and for callers other than the requester and approvers.';

export class NewApproval {
  @OneOf(ASKED_KINDS) kind!: Kind;
  @Text({ max: POLICY_LIMITS.lineCharacters }) target!: string;
  @Text({ optional, nullable, min: 0, max: LIMITS.projectLength }) project?: string | null;
  @OneOf(ENGINE_IDS, { optional, nullable }) engine?: EngineId | null;
  @Nested(PlaceInput, { optional }) context?: PlaceInput;

  @Text({ optional, max: INPUT_LIMITS.characters, description: 'A tool’s arguments or a write’s content.' })
  input?: string;

  @Uuid({ optional, list: APPROVAL_LIMITS.claimedRules, description: 'Added to the rules that the server finds.' })
  rule_ids?: readonly string[];
}

export class ApprovalDecision {
  @OneOf(DECISIONS) decision!: (typeof DECISIONS)[number];
  @Text({ optional, min: 0, max: LIMITS.textLength, description: 'Kept in the log for good.' }) comment?: string;
}

export class Consumption {
  @Sha256({ description: 'Of the target that is about to run.' }) target_sha256!: string;
}

export class ApprovalWait {
  @Integer({ optional, max: LIMITS.waitSeconds, description: 'Hold the answer this many seconds while it is pending.' })
  wait?: number;
}

export class ApprovalQuery extends PageQuery {
  @OneOf(STATUSES, { optional }) status?: Status;
  @OneOf(APPROVAL_MODES, { optional }) mode?: ApprovalMode;
  @OneOf(ASKED_KINDS, { optional }) kind?: Kind;
  @Uuid({ optional }) user_id?: string;
  @Text({ optional, max: LIMITS.projectLength }) project?: string;
  @Text({ optional, min: 0, max: 64, description: 'The `digest` of the page that the caller holds.' }) have?: string;

  @Integer({ optional, max: LIMITS.waitSeconds, description: 'Hold the answer this many seconds while it is `have`.' })
  wait?: number;
}

class RuleStanding {
  @Uuid() id!: string;
  @OneOf(RULE_KINDS) kind!: RuleKind;
  @RawText({ nullable, description: 'Null once the rule is deleted.' }) pattern!: string | null;
  @RawText({ nullable }) description!: string | null;
  @RawText({ list: LIMITS.approversPerRule, description: 'Empty for any approver.' }) approvers!: readonly string[];
  @RawText({ list: LIMITS.approversPerRule }) approver_names!: readonly string[];
  @Uuid({ nullable }) approved_by!: string | null;
}

class VoteView {
  @Uuid() user_id!: string;
  @Email({ nullable }) user_email!: string | null;
  @OneOf(DECISIONS) decision!: (typeof DECISIONS)[number];
  @RawText({ nullable }) comment!: string | null;
  @Time() at!: string;

  @Flag({ optional, description: 'On a yes that does not count, because its giver is away or revoked.' })
  suspended?: boolean;
}

export class ApprovalView {
  @Uuid() id!: string;
  @OneOf(STATUSES) status!: Status;
  @OneOf(APPROVAL_MODES, { description: '`user` is confirmed by the requester.' }) mode!: ApprovalMode;
  @RawText({ description: 'Its page in the console.' }) url!: string;
  @Uuid() user_id!: string;
  @Email({ nullable }) user_email!: string | null;
  @RawText({ nullable }) project!: string | null;
  @OneOf(ENGINE_IDS, { nullable }) engine!: EngineId | null;
  @OneOf(ASKED_KINDS) kind!: Kind;
  @Sha256() target_sha256!: string;
  @RawText({ nullable, description: HIDDEN }) target!: string | null;
  @Nested(PlaceInput, { nullable, description: HIDDEN }) context!: PlaceInput | null;
  @RawText({ nullable, description: `A tool’s arguments or a write’s content, if sent. ${HIDDEN}` }) input!:
    string | null;
  @RawText({ nullable, description: HIDDEN }) reason!: string | null;
  @Uuid({ list: Infinity }) rule_ids!: readonly string[];
  @Nested(RuleStanding, { list: Infinity, description: 'Each needs a yes.' }) rules!: readonly RuleStanding[];
  @Nested(VoteView, { list: Infinity }) decisions!: readonly VoteView[];
  @Nested(VoteView, { optional, description: 'While it is pending: the denial of the last request for this action.' })
  earlier_denial?: VoteView;
  @Flag({ description: 'It is waiting for a decision that the caller can make.' }) can_decide!: boolean;
  @Time() created_at!: string;
  @Time() expires_at!: string;
  @Time({ nullable }) ended_at!: string | null;
  @OneOf(EXPIRY_CAUSES, { nullable }) expiry_cause!: ExpiryCause | null;
  @Warnings('The rules for which it waits, and for which nobody can approve.') warnings?: PolicyWarningView[];
}

export class ApprovalPage {
  @Nested(ApprovalView, { list: LIMITS.pageSize }) items!: readonly ApprovalView[];
  @RawText({ nullable }) next_cursor!: string | null;
  @Sha256({ description: 'Send it as `have`, with `wait`, to learn of the next change.' }) digest!: string;
}
