/**
 * What draws nothing, reorders its neighbours or passes for a space: controls, format characters, unassigned and
 * private code points, separators, fillers, variation selectors and the blank Braille cell. Tab, line feed and space
 * are what they seem.
 */
const HIDDEN = /((?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** Plain text at the even places, and one hidden character at each odd one. */
export function splitAtHidden(text: string): string[] {
  return text.split(HIDDEN);
}

export function countHidden(text: string): number {
  return (splitAtHidden(text).length - 1) / 2;
}

const NAMES: Readonly<Record<string, string>> = { '\r': 'CR', '\ufeff': 'BOM' };

export function nameOf(character: string): string {
  return NAMES[character] ?? `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}
