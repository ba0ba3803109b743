import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { api, hasStatus, server } from '../../api/client';
import { useRead } from '../../api/hooks';
import type { Schemas } from '../../api/types';
import { Page } from '../../ui/layout';
import { Loaded, Notice } from '../../ui/states';
import { BUNDLE, type Head } from './draft';
import { Workspace } from './workspace';

type Bundle = Schemas['InstructionBundle'];

async function readHead(agentId: string, path: string): Promise<{ data: Omit<Head, 'agentId' | 'path' | 'isEntry'> }> {
  const absent = { content: '', revision: null };
  try {
    const { data } = await server.GET(`${BUNDLE}/file`, { params: { path: { id: agentId }, query: { path } } });
    return { data: data ?? absent };
  } catch (error) {
    if (hasStatus(error, 404)) return { data: absent };
    throw error;
  }
}

function OpenFile({ bundle }: { bundle: Bundle }): ReactNode {
  const { agentId, entryFile } = bundle;
  // If the entry is configured anew during an edit, the draft stays with the file that it was begun on.
  const [firstEntry] = useState(entryFile);
  const path = useSearchParams()[0].get('file') ?? firstEntry;
  const file = useRead(['file', agentId, path], () => readHead(agentId, path));
  return (
    <>
      {bundle.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <Loaded query={file}>
        {(read) => (
          <Workspace key={path} bundle={bundle} head={{ ...read, agentId, path, isEntry: path === entryFile }} />
        )}
      </Loaded>
    </>
  );
}

export function AgentPage({ id }: { id: string }): ReactNode {
  const params = { path: { id } };
  const agent = useRead(['agent', id], () => api.GET('/agents/{id}', { params }));
  const bundle = useRead(['bundle', id], () => server.GET(BUNDLE, { params }));
  const back = (
    <Button component={Link} to="/instructions" variant="default">
      All agents
    </Button>
  );
  return (
    <Page title={agent.data?.name ?? 'Instructions'} description="Its instructions and their history." actions={back}>
      <Loaded query={bundle}>{(loaded) => <OpenFile bundle={loaded} />}</Loaded>
    </Page>
  );
}
