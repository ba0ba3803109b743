import { Button, Group, Modal } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useBlocker } from 'react-router';

/** While it is shown, leaving the page asks first. */
export function LeaveGuard(): ReactNode {
  const blocker = useBlocker(true);
  useWindowEvent('beforeunload', (event) => event.preventDefault());
  return (
    blocker.state === 'blocked' && (
      <Modal opened title="Leave without saving?" onClose={() => blocker.reset()}>
        Your draft will be lost.
        <Group justify="flex-end" gap="xs" mt="md">
          <Button variant="default" onClick={() => blocker.reset()} data-autofocus>
            Keep editing
          </Button>
          <Button color="red" onClick={() => blocker.proceed()}>
            Leave
          </Button>
        </Group>
      </Modal>
    )
  );
}
