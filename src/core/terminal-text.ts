const HIDDEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
/** Prose keeps its lines, and the joiners that emoji and some scripts need. */
const HIDDEN_IN_PROSE = /(?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const escapeOf = (mark: string): string => `\\u{${mark.codePointAt(0)?.toString(16)}}`;

/** One line, with no character that could hide or rearrange what a reader sees on a terminal. */
export function escaped(text: string): string {
  return text.replace(HIDDEN, escapeOf);
}

/** The same for a message that holds someone's own words, such as a rule's description. */
export function escapedProse(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(HIDDEN_IN_PROSE, escapeOf);
}

/** Quoted and escaped. */
export function show(value: unknown): string {
  return escaped(JSON.stringify(value));
}

const unitOf = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** As safe to print, and still JSON, or a string of YAML. */
export function escapedJson(value: unknown): string {
  return JSON.stringify(value).replace(HIDDEN, (mark) => mark.split('').map(unitOf).join(''));
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}
