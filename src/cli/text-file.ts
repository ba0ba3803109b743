import { readFile, stat } from 'node:fs/promises';
import { unreadableFile } from './unreadable-file.js';

/** In a file of line feeds, a diff shows what follows a lone CR as part of the comment before it. */
function withLineFeeds(text: string): string {
  const lines = text.split('\n');
  const ambiguous = lines.length > 1 ? lines.findIndex((line) => /^[^#]*#[^\r]*\r+[^\r]/.test(line)) : -1;
  if (ambiguous >= 0) throw new Error(`line ${ambiguous + 1} goes on after a comment and a carriage return`);
  return text.replace(/\r\n?/g, '\n');
}

/** Reads a small UTF-8 file with `read`, whose errors complete a sentence about the file. */
export async function readTextFile<T>(path: string, maxBytes: number, read: (text: string) => T): Promise<T> {
  try {
    if ((await stat(path)).size > maxBytes) throw new Error(`it may have ${maxBytes} bytes`);
    return read(withLineFeeds(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path))));
  } catch (cause) {
    const isMisencoded = (cause as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw unreadableFile(path, cause, isMisencoded ? 'it is not saved as UTF-8' : undefined);
  }
}
