import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/types';
import { Visible } from '../ui/code';
import { EffectTag } from '../ui/tags';

export function Verdict({ effect, approval, reason }: Schemas['EvaluatedAction']): ReactNode {
  return (
    <Group gap="xs" wrap="nowrap" align="baseline">
      <EffectTag effect={effect} approval={approval} />
      <Text size="sm" miw={0}>
        <Visible text={reason} />
      </Text>
    </Group>
  );
}
