import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { reasonOf } from '../../../../../core/manifest/decision-causes.js';
import { DAY_MS } from '../../../../platform/clock.js';
import type { DecisionFilter } from '../dto/filter.js';
import { OBSERVED_ROWS, type ObservedCause, type ObservedSummary, type StoppedCounts } from '../dto/views.js';
import { MatchingDecisions, type Matching } from './matching.js';
import { LogNames, type RuleReference } from './names.js';

const DEFAULT_SPAN_MS = 7 * DAY_MS;
const COUNTS = ['deny', 'ask'].map(
  (effect) => `count(*) FILTER (WHERE observed_effect = '${effect}')::integer AS ${effect}`,
);
const PEOPLE = 'count(DISTINCT user_id) FILTER (WHERE observed_effect IS NOT NULL)::integer AS people';
const UNTOLD = 'count(*) FILTER (WHERE code IS NULL AND observed_effect IS NULL)::integer AS untold';

export class SummariseObserved extends Query<ObservedSummary> {
  constructor(
    readonly orgId: string,
    readonly filter: DecisionFilter,
    readonly hangUp: AbortSignal,
  ) {
    super();
  }
}

@QueryHandler(SummariseObserved)
export class SummariseObservedHandler implements IQueryHandler<SummariseObserved> {
  constructor(
    private readonly decisions: MatchingDecisions,
    private readonly names: LogNames,
  ) {}

  async execute({ orgId, filter, hangUp }: SummariseObserved): Promise<ObservedSummary> {
    const { from = new Date((filter.to ? Date.parse(filter.to) : Date.now()) - DEFAULT_SPAN_MS).toISOString() } =
      filter;
    const { totals, causes, people } = await this.decisions.read(orgId, { ...filter, from }, hangUp, countStopped);
    const [ruleOf, personOf] = await Promise.all([this.names.rules(orgId, causes), this.names.people(orgId, people)]);
    return {
      from,
      ...{ total: 0, untold: 0, deny: 0, ask: 0, people: 0, ...totals },
      by_rule: causes.map(({ revision, at, ...cause }) => {
        const rule = ruleOf({ ...cause, revision, at });
        return { ...cause, rule, reason: reasonOf({ ...cause, rule }) };
      }),
      by_person: people.map((counts) => ({ ...personOf(counts), ...counts })),
    };
  }
}

interface Stopped {
  readonly totals?: StoppedCounts & Pick<ObservedSummary, 'total' | 'untold' | 'people'>;
  readonly causes: (RuleReference & Pick<ObservedCause, 'code' | 'kind' | 'people'> & StoppedCounts)[];
  readonly people: ({ user_id: string | null } & StoppedCounts)[];
}

async function countStopped(matching: Matching): Promise<Stopped> {
  const busiestBy = <Row>(groups: string, columns: readonly string[]): Promise<Row[]> =>
    matching
      .clone()
      .select([...columns, ...COUNTS])
      .andWhere(`observed_effect IN ('deny', 'ask')`)
      .groupBy(groups)
      .orderBy({ 'count(*)': 'DESC', [groups]: 'ASC' })
      .limit(OBSERVED_ROWS)
      .getRawMany();
  const totals = await matching
    .clone()
    .select(['count(*)::integer AS total', UNTOLD, PEOPLE, ...COUNTS])
    .getRawOne<Stopped['totals']>();
  // What no rule decided is told apart by its cause and its kind, which name the setting to change.
  const causes = await busiestBy<Stopped['causes'][number]>('1, 2, 3', [
    'rule_id',
    'CASE WHEN rule_id IS NULL THEN code END AS code',
    'CASE WHEN rule_id IS NULL THEN kind END AS kind',
    'max(revision) AS revision',
    'max(at) AS at',
    PEOPLE,
  ]);
  const people = await busiestBy<Stopped['people'][number]>('user_id', ['user_id']);
  return { totals, causes, people };
}
