import { Group, Paper, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useMemo, useState, type ReactNode } from 'react';
import { PolicyInputError, type Rule as EngineRule } from '../../../../src/core/policy-engine/model';
import {
  normaliseExceptions,
  normalisePattern,
  normaliseProject,
} from '../../../../src/core/policy-engine/patterns/normalise';
import { draftEffect, type DraftEffect } from '../../../../src/core/replay/draft-effect';
import type { OpeningKey } from '../../../../src/core/sealing/seal';
import { useSettings } from '../../api/settings';
import type { Rule } from '../../api/types';
import { KeyButton, useKeyFiles } from '../../rules/key-button';
import { Code } from '../../ui/code';
import { TYPING_PAUSE_MS } from '../../ui/fields';
import { Hint } from '../../ui/layout';
import { Loaded, Refusal } from '../../ui/states';
import { EffectTag } from '../../ui/tags';
import { counted } from '../../words';
import { engineRule, RECENT, useRecent } from './recent-decisions';
import type { RuleDraft } from './rule-draft';

const EXAMPLES_SHOWN = 3;

const decisions = (count: number): string => counted(count, 'decision');

/** Undefined for a draft that the server would refuse, which the trial beside this explains. */
function asStored(draft: RuleDraft, id = 'draft'): EngineRule | undefined {
  const { kind, pattern, except, scope, scope_id } = draft;
  try {
    const spelled = { pattern: normalisePattern(kind, pattern), except: normaliseExceptions(kind, except) };
    return engineRule({
      ...draft,
      ...spelled,
      id,
      ...(scope === 'project' && { scope_id: normaliseProject(scope_id ?? '') }),
    });
  } catch (error) {
    if (error instanceof PolicyInputError) return undefined;
    throw error;
  }
}

function Findings({ effect: { changes, estimates }, draft }: { effect: DraftEffect; draft: RuleDraft }): ReactNode {
  const { tightened, mayLoosen, unknown } = estimates;
  return (
    <>
      {changes.map(({ from, to, count, causes }) => (
        <Stack key={from + to} gap={4} align="flex-start">
          <Group gap={6}>
            {decisions(count)} would go from <EffectTag effect={from} /> to <EffectTag effect={to} />
          </Group>
          {causes.slice(0, EXAMPLES_SHOWN).map(({ cause, example }) => (
            <Code key={cause}>{example}</Code>
          ))}
        </Stack>
      ))}
      {tightened > 0 && (
        <Group gap={6}>
          {decisions(tightened)} would become <EffectTag effect={draft.effect} />
        </Group>
      )}
      {mayLoosen > 0 && <Text>Up to {decisions(mayLoosen)} would be less strict.</Text>}
      {unknown > 0 && <Text>For {decisions(unknown)}, only the target can tell.</Text>}
      {changes.length + tightened + mayLoosen + unknown === 0 && <Text>None would change.</Text>}
    </>
  );
}

/** What the unsaved rule would have changed lately. It is worked out here, so the server never sees an opened target. */
export default function RuleEffect({ rule, stored }: { rule: RuleDraft; stored?: Rule }): ReactNode {
  const [keys, setKeys] = useState<readonly OpeningKey[]>([]);
  const keyFiles = useKeyFiles((added) => setKeys([...keys, ...added]));
  const [settled] = useDebouncedValue(JSON.stringify(rule), TYPING_PAUSE_MS);
  const draft = useMemo(() => JSON.parse(settled) as RuleDraft, [settled]);
  const settings = useSettings().data;
  const recent = useRecent(draft, keys);
  const { data } = recent;
  const effect = useMemo(() => {
    const candidate = asStored(draft, stored?.id);
    if (!candidate || !data || !settings) return undefined;
    const rules = data.rules.length > 0 || !stored ? data.rules : [engineRule(stored)];
    return draftEffect({ rules, settings }, candidate, data.entries);
  }, [draft, stored, data, settings]);
  return (
    <Paper component="section" aria-label="Effect on recent decisions" bg="var(--subtle)" p="md" flex={1}>
      <Stack gap="xs" align="flex-start">
        <Text fw={600}>Effect on recent decisions</Text>
        <Loaded query={recent}>
          {({ entries }) => (
            <>
              <Hint>
                {entries.length === 0
                  ? `Nothing was decided here in the last ${RECENT.days} days.`
                  : `The latest ${decisions(entries.length)} of the last ${RECENT.days} days, as if fully enforced.`}
                {keys.length > 0 && effect && ` The key opens ${effect.judged.toLocaleString()}.`}
              </Hint>
              {effect && entries.length > 0 && <Findings effect={effect} draft={draft} />}
              {entries.some(({ decision, opened }) => decision.target_sealed && !opened) && (
                <KeyButton read={keyFiles} held={keys.length} />
              )}
            </>
          )}
        </Loaded>
        <Refusal error={keyFiles.error} />
      </Stack>
    </Paper>
  );
}
