import { Button } from '@mantine/core';
import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { queryClient } from '../../api/hooks';
import { useFilters } from '../../ui/filters';
import { DownloadButton } from '../../ui/download';
import { Page } from '../../ui/layout';
import { FILTER_KEYS, queryOf, type DecisionFilter } from './filter';
import { FilterPanel } from './filter-panel';
import { Log } from './log';
import { Summary } from './summary';

export default function DecisionsPage(): ReactNode {
  const filters = useFilters<DecisionFilter>(FILTER_KEYS);
  const actions = (
    <>
      <Button
        variant="default"
        leftSection={<RefreshCw size={15} />}
        onClick={() => void queryClient.invalidateQueries()}
      >
        Refresh
      </Button>
      <DownloadButton path="/agent-policy/decisions/export" query={queryOf(filters.values)}>
        Export CSV
      </DownloadButton>
    </>
  );
  return (
    <Page
      title="Agent decisions"
      description="What agents tried, and what came of it. Targets are kept only as hashes."
      actions={actions}
    >
      <FilterPanel {...filters} />
      <Summary {...filters} />
      <Log {...filters} />
    </Page>
  );
}
