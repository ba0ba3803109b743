import type { operations } from '#api-types';

export const PERIOD_NAMES = {
  '1': 'Last 24 hours',
  '7': 'Last 7 days',
  '30': 'Last 30 days',
  all: 'All time',
  custom: 'Between…',
};

type Query = Omit<NonNullable<operations['Decisions_list']['parameters']['query']>, 'limit' | 'cursor'>;

export type DecisionFilter = Query & { period?: keyof typeof PERIOD_NAMES };

// prettier-ignore
export const FILTER_KEYS = [
  'period', 'from', 'to', 'user_id', 'project', 'engine', 'kind', 'effect', 'outcome', 'enforcer', 'session', 'rule_id',
  'approval_id', 'target_sha256',
] as const;

export const DAY_MS = 86_400_000;

export function periodOf({ period, from, to }: DecisionFilter): keyof typeof PERIOD_NAMES {
  if (from ?? to) return 'custom';
  return period !== undefined && Object.hasOwn(PERIOD_NAMES, period) ? period : '30';
}

/** A period counts back from now, so a shared link to one stays recent. */
export function queryOf(filter: DecisionFilter): Query {
  const { period, ...query } = filter;
  const days = Number(periodOf(filter));
  return days ? { ...query, from: new Date(Date.now() - days * DAY_MS).toISOString() } : query;
}
