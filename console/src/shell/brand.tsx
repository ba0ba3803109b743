import { Group } from '@mantine/core';
import type { ReactNode } from 'react';

export function Brand(): ReactNode {
  return (
    <Group gap={10} wrap="nowrap">
      <img src="/logo.svg" alt="" width={28} height={28} />
      <span className="brand">Govern</span>
    </Group>
  );
}
