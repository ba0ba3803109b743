import { compilePolicy, OPEN_DEFAULTS, type Rule } from '../../policy-engine/index.js';
import { commandWildcards } from '../../policy-engine/patterns/command.js';
import { compileHost, hostMatches } from '../../policy-engine/patterns/host.js';
import { couldMatch } from '../../policy-engine/patterns/wildcard.js';
import { HOLE } from '../../policy-engine/text.js';
import type { NativeSource } from '../engine.js';
import { isLasting, isWhole, plainCommand, rulesForEveryone } from '../native-rules.js';
import { WEB_SEARCH_HOST } from '../tools.js';
import type { PrefixRule } from './prompt-rules.js';

function prefixRule(rule: Rule, decision: PrefixRule['decision']): PrefixRule[] {
  const command = plainCommand(rule.pattern);
  // A prefix takes any further words, so it is wider than a pattern without the final star.
  if (!command?.open || !isWhole(rule)) return [];
  const justification = `Govern rule "${rule.pattern}". ${rule.description.toWellFormed()}`.trim();
  return [{ pattern: command.words.map((token) => ({ token })), decision, justification }];
}

/** Stands for any program, to find out whether a command launches what follows it. */
const ANY_PROGRAM = 'govern-any-program';

/** Whether a command that starts as the pattern does could need named approvers, for anyone. */
function approversCouldMatter(org: NativeSource): (rule: Rule) => boolean {
  const rules = org.rules.filter((rule) => rule.approval === 'approvers');
  if (rules.some(({ kind }) => kind === 'operation')) return () => true;
  const commands = rules.filter(({ kind }) => kind === 'shell');
  const forms = commands.flatMap(({ pattern }) => commandWildcards(pattern, ' '));
  const judge = compilePolicy({
    defaults: OPEN_DEFAULTS,
    configured_defaults: [],
    confirm_compound_commands: false,
    rules: [...rules, ...commands.slice(0, 1).map((rule) => ({ ...rule, pattern: ANY_PROGRAM, except: [] }))],
  });
  // A decision blames no rule that shares no word with the command, though the words to come could still meet it.
  return ({ pattern }) => {
    const ending = (words: string): string => pattern.replace(/\*$/, () => words);
    const mayTrip = (words: string): boolean => {
      const { decision, steps } = judge.explain({ kind: 'shell', target: ending(words) });
      const runsUnknown = steps.slice(1).some((nested) => nested.decision.code === 'dynamic');
      return decision.approval === 'approvers' || (runsUnknown && commands.length > 0);
    };
    return forms.some((form) => couldMatch(form, ending(HOLE))) || mayTrip('$WORDS') || mayTrip(ANY_PROGRAM);
  };
}

/** Codex would ask again after an approver's yes, and refuse where it has no terminal. */
export function prefixRules(org: NativeSource): PrefixRule[] {
  const mayNeedApprovers = approversCouldMatter(org);
  const asks = rulesForEveryone(org, 'shell', 'ask').filter((rule) => !mayNeedApprovers(rule));
  return [
    ...rulesForEveryone(org, 'shell', 'deny').flatMap((rule) => prefixRule(rule, 'forbidden')),
    ...asks.flatMap((rule) => prefixRule(rule, 'prompt-user')),
  ];
}

/** Codex's web search runs at the provider and never reaches the hook, so it stays on only where everyone may use it. */
export function searchIsOpenToAll(org: NativeSource): boolean {
  const search = { host: WEB_SEARCH_HOST, port: '443' };
  const covers = (pattern: string): boolean => hostMatches(compileHost(pattern), search);
  const matching = org.rules.filter(({ kind, pattern }) => kind === 'network' && covers(pattern));
  const excepting = matching.filter(({ except }) => except?.some(covers));
  if (matching.some((rule) => rule.effect !== 'allow' && !excepting.includes(rule))) return false;
  // A team's rule that excepts the search can take the place of the organisation's.
  const holds = (rule: Rule): boolean =>
    rule.scope === 'org' && isLasting(rule, org) && excepting.every((r) => r.pattern !== rule.pattern);
  return org.settings.kinds.network.default === 'allow' || matching.some(holds);
}
