import { VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { LARGEST_PAGE, useRead } from '../api/hooks';
import { Tag } from '../ui/tags';

const REFRESH_MS = 20_000;

/** How many requests the viewer can decide, on whatever page they are. */
export function WaitingCount(): ReactNode {
  const query = { status: 'pending', limit: LARGEST_PAGE } as const;
  const { data } = useRead(['approvals', 'waiting'], () => api.GET('/agent-policy/approvals', { params: { query } }), {
    refetchInterval: REFRESH_MS,
  });
  const count = data?.items.filter(({ can_decide }) => can_decide).length ?? 0;
  return (
    count > 0 && (
      <Tag tone="warn">
        {count}
        {data?.next_cursor && '+'}
        <VisuallyHidden> waiting for you</VisuallyHidden>
      </Tag>
    )
  );
}
