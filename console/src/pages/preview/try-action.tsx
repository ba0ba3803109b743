import { Group, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useRead } from '../../api/hooks';
import type { Schemas } from '../../api/types';
import { PATTERN_HELP } from '../../rules/pattern-help';
import { Verdict } from '../../rules/verdict';
import { Choice, LITERAL, TYPING_PAUSE_MS, useDraft } from '../../ui/fields';
import { Panel } from '../../ui/layout';
import { Refusal } from '../../ui/states';
import { KIND_NAMES } from '../../words';

const PLACE = { home: '/home/dev', project_root: '/home/dev/project', cwd: '/home/dev/project' };

export function TryAction({ user_id, project, engine, revision }: Schemas['Preview']): ReactNode {
  const { values, set, text } = useDraft<Schemas['ActionInput']>({ kind: 'shell', target: '' });
  const [action] = useDebouncedValue(values, TYPING_PAUSE_MS);
  const audience = { user_id: user_id ?? undefined, project: project ?? undefined, engine, revision };
  const body = { ...audience, context: PLACE, actions: [action] };
  const { data, error } = useRead(['evaluate', body], () => api.POST('/agent-policy/evaluate', { body }), {
    enabled: action.target !== '',
  });
  const [decision] = data?.decisions ?? [];
  const help = PATTERN_HELP[values.kind];
  return (
    <Panel title="Try an action" description={`Judged as if in ${PLACE.cwd}. Nothing is run or logged.`} padded>
      <Group>
        <Choice label="Kind" names={KIND_NAMES} value={values.kind} onChange={(kind) => set({ kind })} />
        <TextInput
          {...LITERAL}
          {...text('target')}
          label={`Try a ${help.target}`}
          placeholder={help.sample}
          flex="1 1 240px"
        />
      </Group>
      <div role="status" aria-label="Result">
        {decision && <Verdict {...decision} />}
      </div>
      <Refusal error={error} />
    </Panel>
  );
}
