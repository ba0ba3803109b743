import type { ReactNode } from 'react';
import { asCode, Change } from '../ui/change';
import { Facts } from '../ui/layout';
import { Time } from '../ui/time';
import { sentence } from '../words';
import { ApproverNames, PersonName } from './names';

type Fields = Readonly<Record<string, unknown>>;

function valueOf(field: string, value: unknown): ReactNode {
  if (field === 'approvers' && (value as string[]).length > 0) return <ApproverNames approvers={value as string[]} />;
  if (typeof value !== 'string') return asCode(value);
  if (field.endsWith('_by')) return <PersonName id={value} />;
  return field.endsWith('_at') ? <Time at={value} /> : asCode(value);
}

export function FieldChanges(props: { before: Fields; after: Fields; fields: readonly string[] }): ReactNode {
  const { before, after, fields } = props;
  const changes = fields.map((field) => {
    const change = <Change before={before[field]} after={after[field]} show={(value) => valueOf(field, value)} />;
    return [sentence(field), change] as const;
  });
  return <Facts of={Object.fromEntries(changes)} />;
}
