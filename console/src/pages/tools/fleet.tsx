import type { ReactNode } from 'react';
import type { EngineId } from '../../../../src/engines/ids';
import { api } from '../../api/client';
import { usePages } from '../../api/hooks';
import type { Schemas } from '../../api/types';
import { PersonName } from '../../directory/names';
import { MemberPicker } from '../../directory/pickers';
import { Filter } from '../../ui/fields';
import { useFilters } from '../../ui/filters';
import { Hint, Panel } from '../../ui/layout';
import { Empty } from '../../ui/states';
import { PagedTable } from '../../ui/table';
import { Tag } from '../../ui/tags';
import { Time } from '../../ui/time';
import { ENGINE_NAMES } from '../../words';

function Standing({ behind, revoked }: Schemas['EndpointView']): ReactNode {
  if (behind) return <Tag tone="warn">Behind</Tag>;
  return revoked ? <Tag tone="bad">Revoked</Tag> : <Tag tone="good">Current</Tag>;
}

export function Fleet(): ReactNode {
  const { values, bind, active } = useFilters<{ user_id?: string; engine?: EngineId }>(['user_id', 'engine']);
  const pages = usePages(['fleet', values], (page) =>
    api.GET('/agent-policy/fleet', { params: { query: { ...values, ...page } } }),
  );
  const filters = (
    <>
      <MemberPicker aria-label="Person" placeholder="Everyone" {...bind('user_id')} />
      <Filter aria-label="Engine" any="All engines" names={ENGINE_NAMES} {...bind('engine')} />
    </>
  );
  return (
    <Panel
      title="Fleet"
      description="A machine is behind when its policy has changed since it last asked."
      actions={filters}
    >
      <PagedTable
        label="Fleet"
        pages={pages}
        empty={
          <Empty title={active ? 'No machine matches' : 'No machine has enrolled'}>
            A machine appears here when it first fetches its policy.
          </Empty>
        }
        columns={[
          { title: 'Policy', width: 110, cell: (endpoint) => <Standing {...endpoint} /> },
          {
            title: 'Person',
            cell: ({ user_id, email }) => (
              <>
                <PersonName id={user_id} />
                <Hint>{email}</Hint>
              </>
            ),
          },
          { title: 'Machine', cell: ({ name }) => name },
          { title: 'Engine', cell: ({ engine }) => ENGINE_NAMES[engine] },
          { title: 'Revision', cell: ({ revision }) => revision },
          { title: 'Agent version', cell: ({ agent_version }) => agent_version },
          { title: 'Last contact', cell: ({ last_contact_at }) => <Time at={last_contact_at} ago /> },
        ]}
      />
    </Panel>
  );
}
