import { readFile } from 'node:fs/promises';
import type { OpenedTarget } from '../../core/sealing/format.js';
import { openTarget, readOpeningKeys, type OpeningKey } from '../../core/sealing/seal.js';
import type { DecisionView } from '../../server/features/enforcement/decisions/dto/views.js';
import { pagesOf } from '../api.js';
import { unreadableFile } from '../unreadable-file.js';

export interface LogEntry {
  readonly decision: DecisionView;
  /** Null when no target was kept, or none of the keys opens it. */
  readonly opened: OpenedTarget | null;
}

export async function readKeyFiles(paths: readonly string[]): Promise<OpeningKey[]> {
  const read = (path: string): Promise<OpeningKey[]> =>
    readFile(path, 'utf8')
      .then(readOpeningKeys)
      .catch((cause: NodeJS.ErrnoException) => {
        if (cause.syscall) throw unreadableFile(path, cause);
        throw new Error(`${JSON.stringify(path)} ${cause.message}.`, { cause });
      });
  return (await Promise.all(paths.map(read))).flat();
}

/**
 * The decisions that pass `filter`, the query of `GET /decisions`, newest first. It holds one page at a time.
 * At the end it warns of sealed targets that the keys did not open, and throws if they opened none of them.
 */
export async function* openedLog(
  keys: readonly OpeningKey[],
  filter: Readonly<Record<string, string>>,
): AsyncGenerator<LogEntry> {
  const open = async (decision: DecisionView): Promise<LogEntry> => ({
    decision,
    opened: decision.target_sealed ? await openTarget(keys, decision.target_sealed) : null,
  });
  let [sealed, opened] = [0, 0];
  for await (const items of pagesOf<DecisionView>('/agent-policy/decisions', filter)) {
    for (const entry of await Promise.all(items.map(open))) {
      if (entry.decision.target_sealed) sealed += 1;
      if (entry.opened) opened += 1;
      yield entry;
    }
  }
  if (keys.length === 0 || opened === sealed) return;
  const problem = `No key given opens ${sealed - opened} of ${sealed} sealed targets. Repeat --key for each key that the organisation has used.`;
  if (opened === 0) throw new Error(problem);
  console.error(`govern: ${problem}`);
}
