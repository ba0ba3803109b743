import type { ReactNode } from 'react';
import type { ApprovalMode, Effect } from '../../../src/policy-engine/model';
import { EFFECT_NAMES, sentence } from '../words';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

export function Tag({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="tag" data-tone={tone}>
      {children}
    </span>
  );
}

const EFFECT_TONES: Record<Effect, Tone> = { allow: 'good', ask: 'warn', deny: 'bad' };

export function EffectTag({ effect, approval }: { effect: Effect; approval?: ApprovalMode | null }): ReactNode {
  return <Tag tone={EFFECT_TONES[effect]}>{approval === 'approvers' ? 'Ask approvers' : EFFECT_NAMES[effect]}</Tag>;
}

const STATUS_TONES: Readonly<Record<string, Tone>> = {
  allowed: 'good',
  approved: 'good',
  added: 'good',
  active: 'good',
  asked: 'warn',
  pending: 'warn',
  conflict: 'warn',
  denied: 'bad',
  rejected: 'bad',
  revoked: 'bad',
  removed: 'bad',
  error: 'bad',
  changed: 'info',
  consumed: 'info',
};

export function StatusTag({ status }: { status: string }): ReactNode {
  return <Tag tone={STATUS_TONES[status]}>{sentence(status)}</Tag>;
}
