import type { Rule } from '../../core/policy-engine/index.js';
import type { AttributedDifference, DifferenceView } from '../../server/features/policy/files/dto.js';
import { named, type NamesById } from '../../server/features/policy/files/names.js';
import { show } from '../../core/terminal-text.js';

type Change = DifferenceView & Partial<AttributedDifference>;

const MARKS = { added: '+', changed: '~', removed: '-' };

function ruleLine(
  { scope, scope_id, effect, kind, pattern, except, locked, approval, approvers }: Rule,
  names: NamesById,
): string {
  const notes = [
    scope_id ? `${scope} ${show(scope === 'team' ? named(scope_id, names) : scope_id)}` : scope,
    except && `except ${except.map(show).join(' ')}`,
    locked && 'locked',
    approval === 'approvers' && [approval, ...approvers.map((each) => show(named(each, names)))].join(' '),
  ];
  return `${effect} ${kind} ${show(pattern)} (${notes.filter(Boolean).join(', ')})`;
}

function subjectOf({ section, key, before, after }: DifferenceView, names: NamesById): string {
  if (section === 'settings') return `${key}: ${show(before)} -> ${show(after)}`;
  if (section === 'rules') return ruleLine((after ?? before) as Rule, names);
  if (section === 'memberships' || section === 'maintainers') {
    const [person, was, is] = [key, before ?? [], after ?? []].map((each) => show(named(each, names)));
    return `teams ${section === 'maintainers' ? 'maintained by' : 'of'} ${person}: ${was} -> ${is}`;
  }
  const { email, name } = (after ?? before) as { email?: string; name?: string };
  return `${section} ${show(email ?? name ?? named(key, names))}`;
}

function linesOf(change: Change, names: NamesById): string[] {
  const { before, after, fields, reasons, edits = [] } = change;
  const field = (entry: unknown, name: string): string => {
    const value = (entry as Record<string, unknown>)[name] ?? null;
    return show(name === 'approvers' || name.endsWith('_by') ? named(value, names) : value);
  };
  return [
    `${MARKS[change.change]} ${subjectOf(change, names)}${change.loosens ? `  LOOSENS: ${reasons.join('; ')}` : ''}`,
    ...fields.map((name) => `    ${name}: ${field(before, name)} -> ${field(after, name)}`),
    ...edits.map(({ revision, at, email, credential }) => {
      return `    by ${email ?? `${credential.type} ${credential.id}`} at ${at}, revision ${revision}`;
    }),
  ];
}

export function changeLines({ changes, names }: { changes: readonly Change[]; names: NamesById }): string[] {
  return changes.flatMap((change) => linesOf(change, names));
}

export function totalsOf(changes: readonly DifferenceView[]): string {
  if (changes.length === 0) return 'No changes.';
  const count = (kind: DifferenceView['change']): string =>
    `${changes.filter(({ change }) => change === kind).length} ${kind}`;
  const loosening = changes.filter(({ loosens }) => loosens).length;
  return `${count('added')}, ${count('changed')}, ${count('removed')}; ${loosening} of these may loosen the policy.`;
}
