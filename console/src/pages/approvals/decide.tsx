import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import type { Schemas } from '../../api/types';
import { CodeBlock, HiddenCharacterWarning } from '../../ui/code';
import { Confirm } from '../../ui/confirm';
import type { Closable } from '../../ui/dialogs';
import { KIND_NAMES } from '../../words';

export type Request = Schemas['ApprovalView'];
type Decision = Schemas['ApprovalDecision']['decision'];
export type OnDecide = (request: Request, decision: Decision) => void;

export function verbFor({ mode }: Request, decision: Decision): string {
  if (decision === 'deny') return 'Deny';
  return mode === 'user' ? 'Confirm' : 'Approve';
}

/** Shows the target once more, since a live queue can move under a finger. */
export function Decide({ request, decision, close }: Closable & { request: Request; decision: Decision }): ReactNode {
  const { id, kind, user_email, target, target_sha256 } = request;
  const verb = verbFor(request, decision);
  return (
    <Confirm
      title={`${verb} this action?`}
      action={verb}
      success={decision === 'deny' ? 'Denial recorded' : 'Approval recorded'}
      note="Comment"
      harmless={decision === 'approve'}
      send={(comment) =>
        api.POST('/agent-policy/approvals/{id}/decide', { params: { path: { id } }, body: { decision, comment } })
      }
      close={close}
    >
      <Stack gap="xs">
        {KIND_NAMES[kind]}, for {user_email}
        <CodeBlock>{target ?? target_sha256}</CodeBlock>
        <HiddenCharacterWarning text={target ?? ''} />
      </Stack>
    </Confirm>
  );
}
