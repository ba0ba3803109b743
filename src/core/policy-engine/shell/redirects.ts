import type { Redirect, Redirection } from 'unbash';
import { HOLE } from '../text.js';
import { REDIRECTS, type Line, type Scope, type Whereabouts } from './line.js';
import { unparsable } from './refusal.js';
import { isStream, touchFile, withMatches } from './touch.js';
import { expandWord, heredocText, literal, singleWord, UNKNOWN, type Arg } from './words.js';

/** What is printed in `< <(find …)`. */
function printedInto({ operator, descriptor, target }: Redirect, line: Line): Scope['fed'] {
  const [part, ...others] = target?.parts ?? [];
  const isPiped = operator === '<' && !descriptor && others.length === 0 && part?.text.startsWith('<(');
  return isPiped && part ? line.outputs.get(part) : undefined;
}

/** Notes the files and hosts that redirects open, and returns what the command then has on its standard input. */
export function applyRedirects(
  redirects: readonly Redirection[],
  line: Line,
  at: Whereabouts,
  scope: Scope,
): Pick<Scope, 'input' | 'fed' | 'inputWords'> {
  let { input, fed } = scope;
  const inputWords: Arg[] = [];
  for (const redirect of redirects) {
    const around = line.surroundings(at);
    // Text on another descriptor can be copied to standard input, so it is added and not put in its place.
    const feed = (text: string, isLiteral: boolean): void => {
      line.spend(text.length);
      input = redirect.descriptor ? `${input ?? HOLE}\n${text}` : text;
      fed = redirect.descriptor || !isLiteral ? undefined : { values: [literal(text)] };
    };
    if (redirect.type === 'HereDoc') {
      feed(heredocText(redirect, around), redirect.body.parts?.every(({ type }) => type === 'Literal') ?? true);
      for (const { type, text } of redirect.body.parts ?? []) {
        if (type !== 'Literal') inputWords.push({ ...UNKNOWN, shown: text });
      }
      continue;
    }
    if (!redirect.target) throw unparsable(`"${redirect.operator}" has no target`);
    if (redirect.type === 'HereString') {
      const word = singleWord(redirect.target, around);
      inputWords.push(word);
      feed(word.text, false);
      continue;
    }
    const { operator } = redirect;
    if (
      operator.startsWith('<') ||
      (redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 0)
    ) {
      fed = printedInto(redirect, line);
    }
    if (operator === '<' && redirect.target.value === '/dev/null' && !redirect.descriptor) input = undefined;
    else if (operator.startsWith('<')) input = `${input ?? ''}\n${HOLE}`;
    if (operator === '<&' || (operator === '>&' && /^(\d+-?|-)$/.test(redirect.target.value))) continue;
    const { target } = redirect;
    const written = line.eachWay(at, (each) => expandWord(target, each)).flat();
    for (const { text } of [...written, ...(withMatches(written, line, at) ?? [])]) {
      if (isStream(text)) continue;
      if (operator !== '<') line.confirm(REDIRECTS, scope);
      const [, host, port] = /^\/dev\/(?:tcp|udp)\/([^/]*)\/(.*)/s.exec(text) ?? [];
      if (host !== undefined) {
        line.imply({ kind: 'network', target: `${host}:${port}` }, scope);
        continue;
      }
      if (operator.startsWith('<')) touchFile(line, at, scope, { kind: 'file_read', target: text });
      if (operator !== '<') touchFile(line, at, scope, { kind: 'file_write', target: text });
    }
  }
  return { input, fed, inputWords };
}

/** Whether the standard output is left as it is, with nothing added to it. */
export function keepsOutput(redirects: readonly Redirection[]): boolean {
  return redirects.every(
    (redirect) =>
      (redirect.type !== 'Redirect' && !redirect.descriptor) ||
      (redirect.descriptor?.type === 'FileDescriptor' &&
        redirect.descriptor.value === 2 &&
        redirect.type === 'Redirect' &&
        redirect.target?.value === '/dev/null'),
  );
}
