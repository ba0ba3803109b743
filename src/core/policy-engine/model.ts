import type { Operation } from './operations/names.js';

/** The kinds of action. */
export const KINDS = [
  'shell',
  'file_read',
  'file_write',
  'network',
  'git_push',
  'package_install',
  'hook',
  'mcp_tool',
  'model',
] as const;
/** A rule can also be about what a command does. That kind has no default, and no action is of it. */
export const RULE_KINDS = [...KINDS, 'operation'] as const;
export const EFFECTS = ['allow', 'ask', 'deny'] as const;
export const SCOPES = ['org', 'team', 'project'] as const;
export const DELEGATIONS = ['none', 'teams', 'teams_and_projects'] as const;
export const APPROVAL_MODES = ['user', 'approvers'] as const;
export const MODES = ['enforce', 'observe'] as const;
export const RULE_MODES = [...MODES, 'off'] as const;

export type Kind = (typeof KINDS)[number];
export type RuleKind = (typeof RULE_KINDS)[number];
export type Effect = (typeof EFFECTS)[number];
export type Scope = (typeof SCOPES)[number];
export type Delegation = (typeof DELEGATIONS)[number];
export type ApprovalMode = (typeof APPROVAL_MODES)[number];
export type Mode = (typeof MODES)[number];
export type RuleMode = (typeof RULE_MODES)[number];

export const BUILT_IN_DEFAULTS: Readonly<Record<Kind, Effect>> = {
  shell: 'ask',
  file_read: 'allow',
  file_write: 'ask',
  network: 'ask',
  git_push: 'ask',
  package_install: 'ask',
  hook: 'allow',
  mcp_tool: 'ask',
  model: 'allow',
};

/** With these, only rules stop anything. */
export const OPEN_DEFAULTS: Readonly<Record<Kind, Effect>> = Object.fromEntries(
  KINDS.map((kind) => [kind, 'allow']),
) as Record<Kind, Effect>;

export interface Rule {
  readonly id: string;
  readonly scope: Scope;
  /** A team's id, a normalised project, or null for the organisation. */
  readonly scope_id: string | null;
  readonly kind: RuleKind;
  /** Normalised, so that equal targets have equal text. */
  readonly pattern: string;
  /** Normalised patterns of the same kind. The rule does not apply to what one of them matches. */
  readonly except?: readonly string[];
  readonly effect: Effect;
  readonly locked: boolean;
  /** Null unless the effect is ask. */
  readonly approval: ApprovalMode | null;
  /** `user:<uuid>` and `team:<uuid>` entries. */
  readonly approvers: readonly string[];
  readonly description: string;
  /** Left out, it is enforced. */
  readonly mode?: RuleMode;
  /** From this time on, it is as if it were off. */
  readonly expires_at?: string;
}

/** Which shapes of line need a confirmation even when all their parts are allowed. One that is left out does. */
export interface Confirmations {
  readonly confirm_compound_commands: boolean;
  readonly confirm_redirects?: boolean;
  readonly confirm_substitutions?: boolean;
}

/** The part of an organisation's settings that decisions depend on. */
export interface PolicySettings extends Confirmations {
  readonly kinds: Readonly<Record<Kind, { readonly default: Effect; readonly delegation: Delegation }>> & {
    /** Left out, it is not delegated. */
    readonly operation?: { readonly delegation: Delegation };
  };
  /** The kinds whose default the organisation chose itself. */
  readonly configured_defaults: readonly Kind[];
  /** Left out, it is `enforce`. */
  readonly mode?: Mode;
  /** By a team's id. A team that is left out has `mode`. */
  readonly team_modes?: Readonly<Record<string, Mode>>;
}

/** What a granted exception does for its person. */
export interface Lift {
  readonly rule_id: string;
  /** Null or left out for every project. */
  readonly project?: string | null;
  readonly expires_at: string;
}

/** Whom a policy is for. */
export interface Subject {
  readonly teams: readonly string[];
  readonly project: string | null;
  readonly lifts?: readonly Lift[];
}

export interface EffectiveRule extends Rule {
  /** An undelegated rule that may only tighten: it raises an allow to ask, and never opens what the default denies. */
  readonly raises_only?: true;
  /** On a deny: the approver rules that it replaced. They still decide a target that cannot be known. */
  readonly replaced_approver_rules?: readonly Rule[];
  /** What is left of a lifted rule: it stands in for a deny default where no other rule does, and restricts nothing. */
  readonly last_resort?: true;
}

export interface RuleList {
  /** Higher scope first, then older first. */
  readonly rules: readonly EffectiveRule[];
  /** Spares a short-lived process from reading all of `rules`. */
  readonly find?: RuleFinder;
}

/** All that deciding needs, for one person in one project. Plain JSON. */
export interface EffectivePolicy extends Confirmations, RuleList {
  readonly defaults: Readonly<Record<Kind, Effect>>;
  readonly configured_defaults: readonly Kind[];
  /** The person is only observed: `rules` are locked denies, and no default or confirmation stops anything. */
  readonly observing?: true;
  /** The rules of full enforcement. Left out when nothing is observed. */
  readonly observed?: RuleList;
}

/**
 * One kind's rules in the policy's order, with ranks that rise in that order. With `program`, it may leave out the
 * shell rules whose first word is literal text other than that.
 */
export type RuleFinder = (kind: RuleKind, program?: string) => readonly { rule: EffectiveRule; rank: number }[];

export interface Action {
  readonly kind: Kind;
  readonly target: string;
  /** For a file kind: the target may be a folder whose whole content is read or written. */
  readonly recursive?: boolean;
  /** The target cannot be known; `target` only describes it. */
  readonly unknown?: boolean;
  /** It only might happen, so a rule can stop it and no default does. */
  readonly tentative?: boolean;
}

/** Where an action happens. */
export interface Place {
  readonly home?: string;
  readonly cwd?: string;
  readonly project_root?: string;
  readonly branch?: string;
}

/** A folder that git takes for the top of a checkout. */
export interface WorkTree {
  readonly root: string;
  readonly branch?: string;
  /** The folder that all work trees of one repository share. Left out unless the repository itself lists this one. */
  readonly repository?: string;
}

/** What the endpoint lets a decision see of the disk. Paths are absolute. A missing path is not an error. */
export interface Files {
  /** The path with symlinks followed and the disk's letter case, or null when it does not exist. */
  realPath(path: string): string | null;
  /** What a symlink points to, or null for anything else. */
  readLink(path: string): string | null;
  isFolder(path: string): boolean;
  /** Up to `limit` names in a folder; none when it cannot be listed. */
  list(folder: string, limit: number): readonly string[];
  /** The work tree whose top is this very folder, given by its real path. */
  workTreeAt?(folder: string): WorkTree | null;
  /** True where `.ENV` and `.env` are one file, as on macOS. */
  readonly ignoresCase?: boolean;
}

export interface Decision {
  readonly effect: Effect;
  /** Null unless the effect is ask. */
  readonly approval: ApprovalMode | null;
  /** Null when no rule decided. */
  readonly rule: Rule | null;
  /** One sentence for a person. */
  readonly reason: string;
  /** Why, for a program: `rule`, `default`, `unparsable` and so on. */
  readonly code: string;
  /** Every rule with named approvers that the action trips. Each must be satisfied. */
  readonly approverRules: readonly Rule[];
  /** For an allow: a rule, or a default that the organisation chose, allowed it; in a line, every command. */
  readonly explicit: boolean;
  /** What the commands of a shell line do, in the order of the list of operations. */
  readonly operations: readonly Operation[];
  /** What full enforcement would have decided, when its effect is another. */
  readonly observed?: Decision;
}

/** One simple command of a line, or one action that it implies, with its own decision. */
export interface Step extends Action {
  readonly decision: Decision;
}

export interface Explanation {
  readonly decision: Decision;
  /** In the order of the line: each simple command, then what it implies. */
  readonly steps: readonly Step[];
  /** What makes the line need a confirmation even if every step is allowed, such as `uses sudo`. */
  readonly confirmations: readonly string[];
}

export interface Judge {
  decide(action: Action, place?: Place, files?: Files): Decision;
  explain(action: Action, place?: Place, files?: Files): Explanation;
}

/** What a rule's author probably did not intend. */
export interface RuleWarning {
  readonly code: string;
  readonly message: string;
}

/** A pattern, project or rule that cannot be accepted. The message is for the person who wrote it. */
export class PolicyInputError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
