import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { api } from '../../api/client';
import { usePages } from '../../api/hooks';
import { Code } from '../../ui/code';
import { Filter } from '../../ui/fields';
import { useFilters } from '../../ui/filters';
import { Hint, Panel } from '../../ui/layout';
import { Empty } from '../../ui/states';
import { PagedTable } from '../../ui/table';
import { StatusTag } from '../../ui/tags';
import { Time } from '../../ui/time';
import { KIND_NAMES } from '../../words';
import type { Request } from './decide';

const STATUS_NAMES: Record<Request['status'], string> = {
  pending: 'Pending',
  approved: 'Approved, not yet used',
  consumed: 'Consumed',
  denied: 'Denied',
  expired: 'Expired',
};
const MODE_NAMES = { approvers: 'For approvers', user: 'Self-confirmations' };
const SHOWN_CHARACTERS = 120;

function action({ id, kind, target, target_sha256, project }: Request): ReactNode {
  const text = target ?? target_sha256;
  return (
    <>
      <Anchor component={Link} to={`/approvals/${id}`}>
        <Code>{text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text}</Code>
      </Anchor>
      <Hint>{[KIND_NAMES[kind], project].filter(Boolean).join(' · ')}</Hint>
    </>
  );
}

export function PastRequests(): ReactNode {
  const { values, bind, active } = useFilters<Partial<Pick<Request, 'status' | 'mode'>>>(['status', 'mode']);
  const pages = usePages(['approvals', values], (page) =>
    api.GET('/agent-policy/approvals', { params: { query: { ...values, ...page } } }),
  );
  const bar = (
    <>
      <Filter aria-label="Status" any="Any status" names={STATUS_NAMES} {...bind('status')} />
      <Filter aria-label="Who decides" any="Whoever decides" names={MODE_NAMES} {...bind('mode')} />
    </>
  );
  return (
    <Panel bar={bar}>
      <PagedTable
        label="Requests"
        pages={pages}
        empty={<Empty title={active ? 'No request matches' : 'No requests yet'} />}
        columns={[
          { title: 'Status', width: 120, cell: ({ status }) => <StatusTag status={status} /> },
          { title: 'Action', cell: action },
          { title: 'Requester', cell: ({ user_email }) => user_email },
          { title: 'Decided by', cell: ({ decisions }) => decisions.map(({ user_email }) => user_email).join(', ') },
          { title: 'Asked', cell: ({ created_at }) => <Time at={created_at} ago /> },
        ]}
      />
    </Panel>
  );
}
