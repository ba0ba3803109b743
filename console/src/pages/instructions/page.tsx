import { Anchor, Button, TextInput } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import { api } from '../../api/client';
import { useWrite } from '../../api/hooks';
import { useAgents } from '../../directory/queries';
import { Code } from '../../ui/code';
import { FormDialog, useDialog, type Closable } from '../../ui/dialogs';
import { LITERAL, useDraft } from '../../ui/fields';
import { Page, Panel } from '../../ui/layout';
import { Empty, Loaded } from '../../ui/states';
import { DataTable } from '../../ui/table';
import { Time } from '../../ui/time';
import { sentence } from '../../words';
import { AgentPage } from './agent';

function NewAgent({ close }: Closable): ReactNode {
  const navigate = useNavigate();
  const { values: body, text } = useDraft({ name: '', instructionsEntryFile: 'AGENTS.md' });
  const write = useWrite(() => api.POST('/agents', { body }), {
    then: ({ id }) => void navigate(`/instructions/${id}`),
  });
  return (
    <FormDialog title="New agent" action="Create agent" write={write} close={close}>
      <TextInput {...text('name')} label="Name" required data-autofocus />
      <TextInput
        {...LITERAL}
        {...text('instructionsEntryFile')}
        label="Entry file"
        required
        description="The file that the agent reads first."
      />
    </FormDialog>
  );
}

function AgentList(): ReactNode {
  const [dialog, open] = useDialog();
  const add = (
    <Button leftSection={<Plus size={16} />} onClick={() => open((close) => <NewAgent close={close} />)}>
      New agent
    </Button>
  );
  return (
    <Page title="Instructions" description="What each managed agent is told. Every save is a revision." actions={add}>
      <Panel>
        <Loaded query={useAgents()}>
          {(agents) => (
            <DataTable
              label="Agents"
              rows={agents}
              empty={
                <Empty title="No managed agents yet">Create one to keep its instructions under version control.</Empty>
              }
              columns={[
                {
                  title: 'Agent',
                  cell: ({ id, name }) => (
                    <Anchor component={Link} to={`/instructions/${id}`} fw={540}>
                      {name}
                    </Anchor>
                  ),
                },
                { title: 'Entry file', cell: ({ instructionsEntryFile }) => <Code>{instructionsEntryFile}</Code> },
                { title: 'Bundle', cell: ({ bundleMode }) => sentence(bundleMode) },
                { title: 'Trust', cell: ({ trust }) => sentence(trust) },
                { title: 'Created', cell: ({ createdAt }) => <Time at={createdAt} ago /> },
              ]}
            />
          )}
        </Loaded>
      </Panel>
      {dialog}
    </Page>
  );
}

export default function InstructionsPage(): ReactNode {
  const { id } = useParams();
  return id ? <AgentPage key={id} id={id} /> : <AgentList />;
}
