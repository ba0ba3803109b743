import { Box } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSettings } from '../api/settings';
import { Notice } from '../ui/states';

export function SuspensionBanner(): ReactNode {
  const settings = useSettings().data;
  return (
    settings?.suspended && (
      <Box maw={1320} mx="auto" mb="lg">
        <Notice tone="bad" title="Every agent in the organisation is suspended">
          {settings.suspended_reason}
        </Notice>
      </Box>
    )
  );
}
