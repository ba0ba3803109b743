import { Anchor, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { operations } from '#api-types';
import { api } from '../api/client';
import { useRead } from '../api/hooks';
import type { Schemas } from '../api/types';
import { useViewer } from '../api/viewer';
import { LoggedPerson } from '../directory/names';
import { Hint, Panel } from '../ui/layout';
import { Loaded, Notice } from '../ui/states';
import { DataTable, type Column } from '../ui/table';
import { Time } from '../ui/time';
import { counted, KIND_NAMES } from '../words';
import { Cause } from './cause';

type Filter = NonNullable<operations['Decisions_observed']['parameters']['query']>;
type Counts = Pick<Schemas['ObservedSummary'], 'deny' | 'ask'>;

/** Each count links to its decisions. */
function countColumns<Row extends Counts>(filterOf: (row: Row) => object): Column<Row>[] {
  const column = (effect: keyof Counts, title: string): Column<Row> => ({
    title,
    width: 110,
    cell(row) {
      const query = Object.entries({ ...filterOf(row), observed_effect: effect }).filter(([, value]) => value);
      if (row[effect] === 0) return <Text c="dimmed">0</Text>;
      return (
        <Anchor component={Link} to={`/decisions?${new URLSearchParams(query)}`}>
          {row[effect].toLocaleString()}
        </Anchor>
      );
    },
  });
  return [column('deny', 'Denied'), column('ask', 'Asked')];
}

function Figures({ filter, figures }: { filter: Filter; figures: Schemas['ObservedSummary'] }): ReactNode {
  const { from, total, untold, deny, ask, people, by_rule, by_person } = figures;
  const since = Date.parse(from) > 0 && (
    <>
      {' '}
      since <Time at={from} />
    </>
  );
  const gap =
    untold > 0 &&
    ` For ${untold.toLocaleString()} of the decisions this is not known, because their agent is outdated.`;
  if (total === 0) return <Notice tone="warn">No decisions were logged{since}, so there is nothing to go by.</Notice>;
  if (deny + ask === 0) {
    return (
      <Notice tone={untold > 0 ? 'warn' : 'good'}>
        Enforcing would have stopped nothing more in {counted(total, 'decision')}
        {since}.{gap}
      </Notice>
    );
  }
  return (
    <Stack>
      <Notice tone="info">
        Of {counted(total, 'decision')}
        {since}, enforcing would have denied {deny.toLocaleString()} and asked about {ask.toLocaleString()}, for{' '}
        {people === 1 ? '1 person' : `${people.toLocaleString()} people`}.{gap}
      </Notice>
      <Panel title="By rule">
        <DataTable
          label="Would have been stopped, by rule"
          rows={by_rule}
          columns={[
            {
              title: 'Why',
              cell: (row) => (
                <>
                  <Cause {...row} />
                  <Hint>{row.kind && KIND_NAMES[row.kind]}</Hint>
                </>
              ),
            },
            { title: 'People', width: 110, cell: (row) => row.people.toLocaleString() },
            ...countColumns<Schemas['ObservedCause']>(({ rule_id, code, kind }) => ({
              ...filter,
              from,
              rule_id,
              code,
              kind: kind ?? filter.kind,
            })),
          ]}
        />
      </Panel>
      <Panel title="By person">
        <DataTable
          label="Would have been stopped, by person"
          rows={by_person}
          columns={[
            { title: 'Person', cell: (row) => <LoggedPerson {...row} /> },
            ...countColumns<Schemas['ObservedPerson']>(({ user_id }) => ({ ...filter, from, user_id })),
          ]}
        />
      </Panel>
    </Stack>
  );
}

/** What full enforcement would have stopped among the decisions that pass the filter, by default of the last 7 days. */
export function WouldHaveStopped({ filter }: { filter: Filter }): ReactNode {
  const enabled = useViewer().can('agentpolicy:read');
  const read = useRead(
    ['observed', filter],
    () => api.GET('/agent-policy/decisions/observed', { params: { query: filter } }),
    { enabled },
  );
  return enabled && <Loaded query={read}>{(figures) => <Figures filter={filter} figures={figures} />}</Loaded>;
}
