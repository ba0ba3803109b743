import { Checkbox, Stack, Textarea } from '@mantine/core';
import { lazy, Suspense, type ReactNode } from 'react';
import { api } from '../../api/client';
import type { Rule } from '../../api/types';
import { useViewer } from '../../api/viewer';
import { EditDialog } from '../../directory/edit-dialogs';
import { ApproverPicker, isComplete, ScopeFields, useFirstScope } from '../../directory/pickers';
import { WouldHaveStopped } from '../../rules/would-have-stopped';
import type { Closable } from '../../ui/dialogs';
import { useEdit } from '../../ui/edit';
import { Choice } from '../../ui/fields';
import { TimeInput } from '../../ui/time-input';
import { APPROVAL_NAMES, effectsFor, MODE_NAMES, RULE_KIND_NAMES } from '../../words';
import { PatternFields } from './pattern-fields';
import { draftOf, RULE, ruleOf, type RuleDraft } from './rule-draft';
import { RuleTrial } from './rule-trial';

// It brings the whole policy engine along.
const RuleEffect = lazy(() => import('./rule-effect'));

interface RuleEditorProps extends Closable {
  readonly rule?: Rule;
  readonly onCreated: (rule: Rule) => void;
}

export function RuleEditor({ rule, close, onCreated }: RuleEditorProps): ReactNode {
  const { can } = useViewer();
  const firstScope = useFirstScope();
  const valuesOf = (stored?: Rule): RuleDraft => ({ ...draftOf(stored), ...(!stored && firstScope) });
  const editing = useEdit({ ...RULE, valuesOf }, rule, {
    save: (values, current) =>
      current
        ? api.PUT('/agent-policy/rules/{id}', {
            params: { path: { id: current.id } },
            body: { ...ruleOf(values), version: current.version },
          })
        : api.POST('/agent-policy/rules', { body: ruleOf(values) }),
    success: 'Rule saved',
    then: (saved) => {
      close();
      if (saved.id !== rule?.id) onCreated(saved);
    },
  });
  const { values: draft, set, text, base, write } = editing;
  const body = ruleOf(draft);
  const complete = draft.pattern.trim() !== '' && isComplete(draft);

  return (
    <EditDialog
      title={base ? 'Edit rule' : 'New rule'}
      action="Save rule"
      size={1040}
      edit={editing}
      disabled={!complete}
      close={close}
    >
      <div className="cards wide">
        <Stack>
          <div className="fields">
            <Choice
              label="Kind"
              names={RULE_KIND_NAMES}
              value={draft.kind}
              onChange={(kind) => set({ kind, ...(kind === 'hook' && draft.effect === 'ask' && { effect: 'deny' }) })}
            />
            <Choice
              label="Effect"
              names={effectsFor(draft.kind)}
              value={draft.effect}
              onChange={(effect) => set({ effect })}
            />
            {body.approval && (
              <Choice
                label="Who decides"
                names={APPROVAL_NAMES}
                value={body.approval}
                onChange={(approval) => set({ approval })}
              />
            )}
          </div>
          <PatternFields {...editing} />
          {body.approval === 'approvers' && (
            <ApproverPicker value={draft.approvers} onChange={(approvers) => set({ approvers })} />
          )}
          <ScopeFields value={draft} onChange={set} />
          {draft.scope !== 'project' && (
            <Checkbox
              label="Locked"
              description="No team or project can loosen this target, even where the kind is delegated."
              checked={draft.locked}
              onChange={(event) => set({ locked: event.target.checked })}
            />
          )}
          <div className="fields">
            <Choice
              label="Mode"
              description="An observed rule is logged, and stops nothing."
              names={MODE_NAMES}
              value={draft.mode}
              onChange={(mode) => set({ mode })}
            />
            <TimeInput
              label="Expires"
              description="In your time zone. Empty for never."
              value={draft.expires_at}
              onChange={(expires_at) => set({ expires_at })}
            />
          </div>
          <Textarea
            {...text('description')}
            label="Description"
            description="Shown to the person whom the rule stops."
          />
        </Stack>
        <Stack>
          {base?.mode === 'observe' && draft.mode === 'enforce' && <WouldHaveStopped filter={{ rule_id: base.id }} />}
          <RuleTrial rule={body} id={base?.id} complete={complete} said={write.error?.message} />
          <Suspense>{can('agentpolicy:read') && <RuleEffect rule={body} stored={base} />}</Suspense>
        </Stack>
      </div>
    </EditDialog>
  );
}
