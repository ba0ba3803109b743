import { ENGINE_IDS } from '../../../../../core/engines/ids.js';
import { isObject } from '../../../../../core/is-object.js';
import { DECISION_CODES } from '../../../../../core/manifest/decision-causes.js';
import {
  MAX_DECISIONS_PER_REPORT,
  MAX_SESSION_LENGTH,
  OUTCOMES,
} from '../../../../../core/manifest/decision-report.js';
import type { DecisionReport } from '../../../../../core/manifest/decision-report.js';
import { EFFECTS, KINDS, OPERATIONS } from '../../../../../core/policy-engine/index.js';
import { MAX_SEALED_LENGTH } from '../../../../../core/sealing/format.js';
import { isStorableText } from '../../../../platform/fields.js';
import { LIMITS } from '../../../../platform/limits.js';
import { isStorableTime } from '../../../../platform/text-rules.js';

// class-validator would double the server's work on each reported decision (`npm run bench -- reports`).
// These checks only ever accept: a batch that they do not pass is decided by the decorators of `ReportedDecision`.

type Check = (value: unknown) => boolean;

export const ID = /^[\w.:-]{1,64}$/;
export const SEALED = new RegExp(`^[A-Za-z0-9+/=]{1,${MAX_SEALED_LENGTH}}$`);

const matching =
  (pattern: RegExp): Check =>
  (value) =>
    typeof value === 'string' && pattern.test(value);
const oneOf =
  (values: readonly unknown[]): Check =>
  (value) =>
    values.includes(value);
const orUnknown =
  (check: Check): Check =>
  (value) =>
    value === null || value === undefined || check(value);
const isDigest = matching(/^[0-9a-f]{64}$/);
const isOperation = oneOf(OPERATIONS);

const CHECKS: Record<keyof DecisionReport, Check> = {
  id: matching(ID),
  at: (value) => typeof value === 'string' && isStorableTime(value),
  project: orUnknown((value) => isStorableText(value) && value.length <= LIMITS.projectLength && /\S/.test(value)),
  engine: orUnknown(oneOf(ENGINE_IDS)),
  session: orUnknown((value) => isStorableText(value) && value.length <= MAX_SESSION_LENGTH),
  kind: orUnknown(oneOf(KINDS)),
  effect: oneOf(EFFECTS),
  outcome: oneOf(OUTCOMES),
  rule_id: orUnknown(matching(ID)),
  approval_id: orUnknown(matching(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/)),
  target_sha256: isDigest,
  revision: orUnknown((value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= LIMITS.revision),
  policy_sha256: orUnknown(isDigest),
  code: orUnknown(oneOf(DECISION_CODES)),
  operations: (value = []) => Array.isArray(value) && value.length <= OPERATIONS.length && value.every(isOperation),
  observed_effect: orUnknown(oneOf(EFFECTS)),
  target_sealed: orUnknown(matching(SEALED)),
};
const FIELDS = Object.entries(CHECKS);

function isNormalDecision(decision: unknown): boolean {
  return (
    isObject(decision) &&
    Object.keys(decision).every((name) => Object.hasOwn(CHECKS, name)) &&
    FIELDS.every(([name, check]) => check(decision[name]))
  );
}

/** Whether it is valid and has each value in its one spelling, as what an endpoint sends does. */
export function isNormalBatch(body: unknown): boolean {
  const decisions = isObject(body) && Object.keys(body).length === 1 && body.decisions;
  return Array.isArray(decisions) && decisions.length <= MAX_DECISIONS_PER_REPORT && decisions.every(isNormalDecision);
}
