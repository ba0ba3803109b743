import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { isObject } from '../../../../src/core/is-object';
import type { Schemas } from '../../api/types';
import { Code, CodeBlock, HiddenCharacterWarning } from '../../ui/code';
import { Facts } from '../../ui/layout';
import { Notice } from '../../ui/states';

type Part = readonly [name: string, text: string];

const INPUT_NAMES: Partial<Record<Schemas['ApprovalView']['kind'], string>> = {
  mcp_tool: 'arguments',
  file_write: 'content',
};
/** Of each argument on a card in the queue. The dialog that decides shows them whole. */
const BRIEF = { characters: 600, lines: 8 };

/** Each argument by itself, with its line breaks, unless reading the text as JSON would lose any of it. */
function partsOf(input: string): Part[] {
  try {
    const parsed: unknown = JSON.parse(input);
    if (input !== '{}' && isObject(parsed) && JSON.stringify(parsed, null, 2) === input) {
      return Object.entries(parsed).map(([name, value]) => [
        name,
        typeof value === 'string' ? value : JSON.stringify(value, null, 2),
      ]);
    }
  } catch {
    // It is plain text.
  }
  return [['input', input]];
}

function Argument({ part: [name, text], brief }: { part: Part; brief?: boolean }): ReactNode {
  const shown = brief ? text.slice(0, BRIEF.characters).split('\n', BRIEF.lines).join('\n') : text;
  return (
    <Stack gap={4}>
      <Text size="xs" c="dimmed">
        <Code>{name}</Code>
        {shown !== text && ' (the start of it)'}
      </Text>
      <CodeBlock>{shown}</CodeBlock>
    </Stack>
  );
}

interface ActionProps {
  readonly request: Schemas['ApprovalView'];
  readonly brief?: boolean;
  readonly facts?: Record<string, ReactNode>;
}

/** All that a yes is bound to. */
export function Action({ request, brief, facts }: ActionProps): ReactNode {
  const { kind, status, target, target_sha256, input, project, context } = request;
  const parts = input === null ? [] : partsOf(input);
  const missing = status === 'pending' && target !== null && input === null && INPUT_NAMES[kind];
  return (
    <Stack gap="sm" flex={1} fz="sm">
      {target === null ? (
        <Text c="dimmed">Only its requester and approvers see the target, until it is purged.</Text>
      ) : (
        <CodeBlock>{target}</CodeBlock>
      )}
      <HiddenCharacterWarning text={[target, context?.cwd, ...parts.flat()].join('\n')} />
      <Facts
        of={{
          Project: project && <Code>{project}</Code>,
          Folder: context?.cwd && <Code>{context.cwd}</Code>,
          Branch: context?.branch && <Code>{context.branch}</Code>,
          ...facts,
          'SHA-256': target === null && <Code>{target_sha256}</Code>,
        }}
      />
      {parts.map((part) => (
        <Argument key={part[0]} part={part} brief={brief} />
      ))}
      {missing && (
        <Notice tone="warn">
          The agent did not report the {missing}, so a yes covers one call with any {missing}.
        </Notice>
      )}
    </Stack>
  );
}
