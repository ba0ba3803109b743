import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { sentence } from '../words';
import { Code } from './code';
import { Facts } from './layout';

export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(', ') || 'none';
  if (value === null || value === undefined || value === '') return 'none';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function Change({ before, after }: { before: unknown; after: unknown }): ReactNode {
  return (
    <>
      <Code>{textOf(before)}</Code> <ArrowRight size={12} role="img" aria-label="became" /> <Code>{textOf(after)}</Code>
    </>
  );
}

type Fields = Readonly<Record<string, unknown>>;

export function FieldChanges(props: { before: Fields; after: Fields; fields: readonly string[] }): ReactNode {
  const { before, after, fields } = props;
  const changes = fields.map(
    (field) => [sentence(field), <Change before={before[field]} after={after[field]} />] as const,
  );
  return <Facts of={Object.fromEntries(changes)} />;
}
