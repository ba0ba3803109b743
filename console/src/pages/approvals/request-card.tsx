import { Box, Button, Group, Stack, Text } from '@mantine/core';
import { useForceUpdate, useInterval } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { ENGINE_NAMES } from '../../engines';
import { inWords } from '../../messages';
import { WarningNotice } from '../../rules/warnings';
import { Code, Visible } from '../../ui/code';
import { Hint } from '../../ui/layout';
import { StatusTag, Tag } from '../../ui/tags';
import { Time } from '../../ui/time';
import { KIND_NAMES } from '../../words';
import { Action } from './action';
import { verbFor, type OnDecide, type Request } from './decide';

const EXPIRY_CAUSES: Record<NonNullable<Request['expiry_cause']>, string> = {
  timeout: 'Its time ran out.',
  revoked: 'The person’s agents were revoked.',
  removed: 'The person was removed.',
  suspended: 'The organisation was suspended.',
  superseded: 'A newer request replaced it.',
  policy_changed: 'The policy changed.',
};

const UNITS = [
  ['days', 86_400, 'plain'],
  ['h', 3600, 'plain'],
  ['min', 60, 'warn'],
] as const;

function TimeLeft({ until }: { until: string }): ReactNode {
  useInterval(useForceUpdate(), 1000, { autoInvoke: true });
  const seconds = Math.max(Math.round((Date.parse(until) - Date.now()) / 1000), 0);
  const [unit, length, tone] = UNITS.find(([, each]) => seconds >= 2 * each) ?? ['s', 1, 'bad'];
  return <Tag tone={tone}>{`${Math.floor(seconds / length)} ${unit} left`}</Tag>;
}

function needsOf({ rules }: Request): ReactNode {
  return (
    rules.length > 0 &&
    rules.map(({ id, pattern, approver_names, approved_by }) => (
      <div key={id}>
        {approver_names.join(' or ') || 'Any approver'}, for <Code>{pattern ?? 'a deleted rule'}</Code>{' '}
        {approved_by && <Tag tone="good">Given</Tag>}
      </div>
    ))
  );
}

function votesOf(decisions: Request['decisions']): ReactNode {
  return (
    decisions.length > 0 &&
    decisions.map(({ user_id, user_email, decision, comment, at, suspended }) => (
      <div key={user_id}>
        {decision === 'approve' ? 'Approved' : 'Denied'} by {user_email ?? 'a former member'}, <Time at={at} ago />
        {suspended && '. It does not count: they have left or are revoked.'}
        <Hint>{comment}</Hint>
      </div>
    ))
  );
}

export function RequestCard(props: { request: Request; brief?: boolean; onDecide: OnDecide }): ReactNode {
  const { request, brief, onDecide } = props;
  const { kind, engine, status, reason, expiry_cause } = request;
  return (
    <Stack component="article" className="panel" p="md" gap="sm">
      <Group justify="space-between" wrap="nowrap" align="flex-start">
        <Box miw={0}>
          <Text fw={600}>{request.user_email ?? 'A former member'}</Text>
          <Hint>
            {KIND_NAMES[kind]}
            {engine && ` in ${ENGINE_NAMES[engine]}`}, <Time at={request.created_at} ago />
          </Hint>
        </Box>
        {status === 'pending' ? <TimeLeft until={request.expires_at} /> : <StatusTag status={status} />}
      </Group>
      <Action
        request={request}
        brief={brief}
        facts={{
          Why: reason && <Visible text={inWords(reason)} />,
          Needs: request.mode === 'user' ? 'The requester’s own confirmation' : needsOf(request),
          'Last time': request.earlier_denial && votesOf([request.earlier_denial]),
          Decided: votesOf(request.decisions),
          Expired: expiry_cause && EXPIRY_CAUSES[expiry_cause],
        }}
      />
      <WarningNotice warnings={request.warnings} />
      {request.can_decide && (
        <Group grow gap="xs">
          {(['deny', 'approve'] as const).map((decision) => (
            <Button
              key={decision}
              h={44}
              variant={decision === 'deny' ? 'default' : 'filled'}
              onClick={() => onDecide(request, decision)}
            >
              {verbFor(request, decision)}
            </Button>
          ))}
        </Group>
      )}
    </Stack>
  );
}
