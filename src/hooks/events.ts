import type { ApprovedHook } from '../manifest-format/policy-document.js';
import type { Evolvers } from '../organisations/state.js';

export interface Hook extends ApprovedHook {
  readonly status: 'pending' | 'approved' | 'rejected' | 'revoked';
}

export interface HookSections {
  hooks: Hook;
}

export type HookEvents = Record<
  `agentpolicy.hook.${'submitted' | 'approved' | 'rejected' | 'revoked'}`,
  { readonly hook: Hook }
>;

const setHook: Evolvers<HookEvents>[keyof HookEvents] = ({ hook }) => [{ section: 'hooks', key: hook.id, value: hook }];

export const evolveHooks: Evolvers<HookEvents> = {
  'agentpolicy.hook.submitted': setHook,
  'agentpolicy.hook.approved': setHook,
  'agentpolicy.hook.rejected': setHook,
  'agentpolicy.hook.revoked': setHook,
};
