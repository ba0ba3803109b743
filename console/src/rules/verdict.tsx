import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/types';
import { Visible } from '../ui/code';
import { EffectTag } from '../ui/tags';

export function Verdict({ effect, approval, reason }: Schemas['EvaluatedAction']): ReactNode {
  return (
    <Text size="sm">
      <EffectTag effect={effect} approval={approval} /> <Visible text={reason} />
    </Text>
  );
}
