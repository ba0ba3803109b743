import type { Rule } from '../policy-engine/index.js';
import type { AttributedDifference, DifferenceView } from './dto.js';

const MARKS = { added: '+', changed: '~', removed: '-' };

/** Quoted, with no character that could hide or rearrange what a reviewer sees on a terminal. */
function show(value: unknown): string {
  return JSON.stringify(value).replace(/[\p{Cc}\p{Cf}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}

function ruleLine({ scope, scope_id, effect, kind, pattern, locked, approval }: Rule): string {
  const notes = [
    scope_id ? `${scope} ${show(scope_id)}` : scope,
    locked && 'locked',
    approval === 'approvers' && approval,
  ];
  return `${effect} ${kind} ${show(pattern)} (${notes.filter(Boolean).join(', ')})`;
}

function subjectOf({ section, key, before, after }: DifferenceView): string {
  if (section === 'settings') return `${key}: ${show(before)} -> ${show(after)}`;
  if (section === 'rules') return ruleLine((after ?? before) as Rule);
  const { email, name } = (after ?? before) as { email?: string; name?: string };
  return `${section} ${show(email ?? name ?? key)}`;
}

export function changeLines(change: DifferenceView & Partial<AttributedDifference>): string[] {
  const { before, after, fields, reasons, edits = [] } = change;
  const field = (value: unknown, name: string): string => show((value as Record<string, unknown>)[name] ?? null);
  return [
    `${MARKS[change.change]} ${subjectOf(change)}${change.loosens ? `  LOOSENS: ${reasons.join('; ')}` : ''}`,
    ...fields.map((name) => `    ${name}: ${field(before, name)} -> ${field(after, name)}`),
    ...edits.map(({ revision, at, email, credential }) => {
      return `    by ${email ?? `${credential.type} ${credential.id}`} at ${at}, revision ${revision}`;
    }),
  ];
}

export function totalsOf(changes: readonly DifferenceView[]): string {
  if (changes.length === 0) return 'No changes.';
  const count = (kind: DifferenceView['change']): string =>
    `${changes.filter(({ change }) => change === kind).length} ${kind}`;
  const loosening = changes.filter(({ loosens }) => loosens).length;
  return `${count('added')}, ${count('changed')}, ${count('removed')}; ${loosening} of these may loosen the policy.`;
}
