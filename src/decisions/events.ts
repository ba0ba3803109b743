import type { DecisionReport, Enforcer } from '../manifest-format/decision-report.js';

export interface LoggedDecision extends DecisionReport {
  readonly enforcer: Enforcer;
}

/** The person is the event's actor. */
export interface DecisionsReported {
  readonly type: 'agentpolicy.decisions.reported';
  readonly data: { readonly decisions: readonly LoggedDecision[] };
}
