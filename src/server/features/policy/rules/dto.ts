import {
  APPROVAL_MODES,
  EFFECTS,
  KINDS,
  LIMITS as ENGINE_LIMITS,
  OPERATIONS,
  RULE_KINDS,
  RULE_MODES,
  SCOPES,
  type ApprovalMode,
  type Effect,
  type Kind,
  type Operation,
  type RuleKind,
  type RuleMode,
  type Scope,
} from '../../../../core/policy-engine/index.js';
import { RuleWarningView } from '../../../access/warnings.js';
import { Flag, Integer, Matching, Nested, OneOf, RawText, Text, Time, Uuid } from '../../../platform/fields.js';
import { LIMITS } from '../../../platform/limits.js';

const nullable = true;

const optional = true;

/** What a request and a policy file write alike. */
export class RuleFields {
  @Text({
    optional,
    nullable: true,
    min: 0,
    max: LIMITS.projectLength,
    description: 'A team’s id, or a repository such as `github.com/acme/fw`.',
  })
  scope_id?: string | null;

  @OneOf(RULE_KINDS) kind!: RuleKind;
  @Text({ max: 512 }) pattern!: string;

  @Text({
    optional,
    max: 512,
    list: ENGINE_LIMITS.exceptionsPerRule,
    description: 'Patterns of the same kind, to which this rule does not apply. Left out when there are none.',
  })
  except?: readonly string[];

  @OneOf(EFFECTS) effect!: Effect;
  @Flag({ optional, description: 'No lower scope may loosen this target.' }) locked?: boolean;
  @OneOf(APPROVAL_MODES, { optional, nullable: true, description: 'For ask rules; `user` by default.' })
  approval?: ApprovalMode | null;

  @Text({ optional, min: 0, max: LIMITS.textLength, description: 'Shown to the person whom the rule stops.' })
  description?: string;

  @OneOf(RULE_MODES, { optional, description: '`enforce` by default. An observed rule is logged and changes nothing.' })
  mode?: RuleMode;

  @Time({ optional, nullable, description: 'From then on it is as if it were off, on an offline machine too.' })
  expires_at?: string | null;
}

export class NewRule extends RuleFields {
  @OneOf(SCOPES) scope!: Scope;

  @Matching(/^(user|team):[0-9a-fA-F-]{36}$/, 'user:<uuid> or team:<uuid>', {
    optional,
    list: LIMITS.approversPerRule,
    lowerCase: true,
    description: 'Empty means anyone with both `agentpolicy:approve` and `approvals:approve`.',
  })
  approvers?: readonly string[];
}

export class ObjectionView {
  @Text({ description: 'Such as `locked`, `not_delegated` or `shadowed`.' }) code!: string;
  @RawText() reason!: string;
}

/** A rule as a decision or a policy document names it. */
export class RuleSummary extends NewRule {
  @Uuid() id!: string;
}

export class RuleView extends RuleSummary {
  @Integer({ min: 1 }) version!: number;
  @Time() created_at!: string;
  @Time() updated_at!: string;
  @Integer({ max: Number.MAX_SAFE_INTEGER, description: 'Logged decisions that this rule made.' }) hits!: number;
  @Time({ nullable: true }) last_hit_at!: string | null;
  @Nested(RuleWarningView, {
    optional,
    list: Infinity,
    description: 'Likely mistakes. A read leaves out an empty list.',
  })
  warnings?: RuleWarningView[];
  @Nested(ObjectionView, { optional, description: 'Set when the rule is switched on and still decides nothing.' })
  ignored?: ObjectionView;
}

const IGNORED = { optional, description: 'Ignored, so that a rule can be sent back as it was read.' };

export class RuleChange extends NewRule {
  @Integer({ min: 1, description: 'The version that was read.' }) version!: number;
  @Uuid({ optional, description: 'Must be the id in the path.' }) id?: string;
  @Time(IGNORED) created_at?: string;
  @Time(IGNORED) updated_at?: string;
  @Integer({ ...IGNORED, max: Number.MAX_SAFE_INTEGER }) hits?: number;
  @Time({ ...IGNORED, nullable: true }) last_hit_at?: string | null;
  @Nested(RuleWarningView, { ...IGNORED, list: 100 }) warnings?: RuleWarningView[];
  @Nested(ObjectionView, IGNORED) ignored?: ObjectionView;
}

export class RuleVersionQuery {
  @Integer({ optional, min: 1, description: 'Refuse if the rule has changed since this version.' }) version?: number;
}

const PATH = { optional, max: 4096 };

export class ActionInput {
  @OneOf(KINDS) kind!: Kind;
  @RawText() target!: string;
}

export class PlaceInput {
  @Text(PATH) home?: string;
  @Text(PATH) cwd?: string;
  @Text(PATH) project_root?: string;
  @Text(PATH) branch?: string;
}

export class EvaluatedAction {
  @OneOf(EFFECTS) effect!: Effect;
  @OneOf(APPROVAL_MODES, { nullable }) approval!: ApprovalMode | null;
  @Nested(RuleSummary, { nullable, description: 'Null when no rule decided.' }) rule!: RuleSummary | null;
  @RawText() reason!: string;
  @Text({ description: 'Such as `rule`, `default`, `unparsable` or `revoked`.' }) code!: string;
  @Uuid({ list: Infinity, description: 'Each of these rules needs an approver’s yes.' }) approver_rule_ids!: string[];
  @OneOf(OPERATIONS, { list: OPERATIONS.length, description: 'What the commands of a shell line do.' })
  operations!: readonly Operation[];
  @OneOf(EFFECTS, { nullable, description: 'What full enforcement would do. Null when that is `effect`.' })
  observed_effect!: Effect | null;
  @Nested(RuleSummary, { optional, nullable, description: 'With `observed_effect`: the rule that would decide.' })
  observed_rule?: RuleSummary | null;
  @RawText({ optional, description: 'With `observed_effect`: why.' }) observed_reason?: string;
}

export class OperationView {
  @OneOf(OPERATIONS) name!: Operation;
  @RawText() description!: string;
  @RawText({ list: Infinity }) examples!: readonly string[];
}

export class RuleTrial {
  @Nested(NewRule) rule!: NewRule;
  @Uuid({ optional: true, description: 'The rule that the draft would replace.' }) id?: string;
  @Nested(ActionInput, { optional: true }) action?: ActionInput;
}

export class RuleTrialResult {
  @RawText({ description: 'As it would be stored.' }) pattern!: string;
  @Nested(RuleWarningView, { list: Infinity }) warnings!: RuleWarningView[];
  @Nested(EvaluatedAction, { nullable: true, description: 'Null without an action.' }) now!: EvaluatedAction | null;
  @Nested(EvaluatedAction, { nullable: true }) with_rule!: EvaluatedAction | null;
}
