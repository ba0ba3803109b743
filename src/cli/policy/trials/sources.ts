import { hash } from 'node:crypto';
import { readdir, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Fields } from '../../../core/engines/payload.js';
import { isObject } from '../../../core/is-object.js';
import { isWithin } from '../../../core/policy-engine/disk/site.js';
import { REPLAY_LIMITS } from '../../../core/replay/limits.js';
import { placeAt, type PastCall } from '../../../core/replay/past-call.js';
import { ClaudeCodeTranscript } from '../../../core/replay/transcripts/claude-code.js';
import { CodexTranscript } from '../../../core/replay/transcripts/codex.js';
import type { RecordedCall } from '../../../core/replay/transcripts/transcript.js';
import { fileLines, jsonOf, MAX_LINE_CHARACTERS } from '../../file-lines.js';
import { unreadableFile } from '../../unreadable-file.js';

/** Takes what a source holds. */
export interface Sink {
  add(call: PastCall): void;
  /** `where` is a file, with a line's number if it has one. */
  broken(where: string, problem: string): void;
  skipped(why: 'repeated' | 'ungoverned' | 'unopened'): void;
}

/** Runs `read` and reports what it throws as a broken line. */
type Attempt = <T>(read: () => T) => T | undefined;

function objectIn(line: string | null): Fields {
  if (line === null) throw new Error(`The line has over ${MAX_LINE_CHARACTERS} characters.`);
  const value = jsonOf(line);
  if (isObject(value)) return value;
  throw new Error(line.includes('\0') ? 'The line is not UTF-8 text.' : 'The line is not a JSON object.');
}

async function eachObject(path: string, sink: Sink, take: (line: Fields, attempt: Attempt) => void): Promise<void> {
  let number = 0;
  const attempt: Attempt = (read) => {
    try {
      return read();
    } catch (error) {
      sink.broken(`${path}:${number}`, (error as Error).message.replace("hook's payload", 'tool call'));
      return undefined;
    }
  };
  for await (const line of fileLines(path)) {
    number++;
    // Trimming also drops a byte order mark.
    const text = line === null ? null : line.trim();
    const object = text === '' ? undefined : attempt(() => objectIn(text));
    if (object) take(object, attempt);
  }
}

function commandIn(line: Fields, root: string | undefined): PastCall {
  const [command, cwd = root, branch] = ['command', 'cwd', 'branch'].map((name) => {
    const value = line[name] ?? '';
    if (typeof value !== 'string') throw new Error(`"${name}" is not text.`);
    return value || undefined;
  });
  if (command === undefined) throw new Error('The line has no "command".');
  const isInside = root !== undefined && cwd !== undefined && (isWithin(cwd, root) || !cwd.startsWith('/'));
  return { actions: [{ kind: 'shell', target: command }], place: placeAt(cwd, isInside ? root : cwd, branch) };
}

/** A command's own folder is its project, unless it lies in `root`. */
export async function readCommands(path: string, root: string | undefined, sink: Sink): Promise<void> {
  await eachObject(path, sink, (line, attempt) => {
    const call = attempt(() => commandIn(line, root));
    if (call) sink.add(call);
  });
}

/** In the order of their names, which keeps the sessions of a project together. A linked folder is not followed. */
async function* transcriptsIn(path: string, sink: Sink): AsyncGenerator<string> {
  const entries = await readdir(path, { withFileTypes: true }).catch((error: Error) =>
    sink.broken(path, error.message),
  );
  for (const entry of entries?.sort((a, b) => (a.name < b.name ? -1 : 1)) ?? []) {
    const inner = join(path, entry.name);
    if (entry.isDirectory()) yield* transcriptsIn(inner, sink);
    else if (/\.jsonl$/i.test(entry.name) && !entry.isFIFO()) yield inner;
    else if (/\.jsonl\.(zst|gz)$/i.test(entry.name)) sink.broken(inner, 'The file is compressed. Unpack it first.');
  }
}

/** Claude Code's and Codex's, at any depth under a folder, or one file. */
export async function readTranscripts(path: string, sink: Sink): Promise<void> {
  const found = await stat(path).catch((cause: unknown) => {
    throw unreadableFile(path, cause);
  });
  const seen = new LRUCache<string, true>({ max: REPLAY_LIMITS.callsRemembered });
  const take = ({ id, ...call }: RecordedCall): void => {
    // Some providers number their calls from one in every session.
    const key = id && hash('sha1', JSON.stringify([id, call.actions]), 'base64');
    if (key && seen.get(key)) return sink.skipped('repeated');
    if (key) seen.set(key, true);
    if (call.actions.length > 0) sink.add(call);
    else sink.skipped('ungoverned');
  };
  for await (const file of found.isDirectory() ? transcriptsIn(path, sink) : [path]) {
    const transcripts = [new ClaudeCodeTranscript(resolve(file).split(sep)), new CodexTranscript()];
    await eachObject(file, sink, (line, attempt) => {
      const readers = attempt(() => transcripts.flatMap((transcript) => transcript.callsIn(line))) ?? [];
      for (const call of readers.flatMap((reader) => attempt(reader) ?? [])) take(call);
    }).catch((error: Error) => sink.broken(file, error.message));
  }
}
