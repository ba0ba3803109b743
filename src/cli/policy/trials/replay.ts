import { normaliseProject, type Rule } from '../../../core/policy-engine/index.js';
import { Replay } from '../../../core/replay/replay.js';
import { standInId } from '../../../server/features/policy/files/unchecked.js';
import { ProgressBar } from '../../progress-bar.js';
import { counted, escaped, escapedJson } from '../../../core/terminal-text.js';
import type { ReplayOptions } from '../command.js';
import { currentSettings, readLog } from './log-source.js';
import { policyToTry } from './reading.js';
import { reportLines, type Omissions } from './replay-report.js';
import { readCommands, readTranscripts, type Sink } from './sources.js';

const QUIET_MS = 2_000;

function readSource(options: ReplayOptions, sink: Sink): Promise<void> {
  const { commands, transcripts, projectRoot } = options;
  if (commands !== undefined) return readCommands(commands, projectRoot?.replace(/(?<=.)\/+$/, ''), sink);
  return transcripts === undefined ? readLog(options, sink) : readTranscripts(transcripts, sink);
}

function warnOfUnreached(rules: readonly Rule[], scopes: ReadonlySet<string | null>): void {
  const count = rules.filter(({ scope_id }) => scopes.has(scope_id)).length;
  if (count === 0) return;
  console.error(
    `warning: No call came from the team or project of ${counted(count, 'rule')}. Check the names, or give --team or --project.`,
  );
}

export async function replayPolicy(path: string, options: ReplayOptions): Promise<void> {
  const { commands, transcripts, key, baseline, json } = options;
  if ([commands, transcripts, key].every((source) => source === undefined)) {
    throw new Error('Say what to replay, with --commands, --transcripts or --key.');
  }
  const settings = key && (await currentSettings());
  const candidate = await policyToTry(path, settings);
  const replay = new Replay(candidate, baseline === undefined ? undefined : await policyToTry(baseline, settings));
  const stated = {
    ...(options.team && { teams: options.team.map(standInId) }),
    ...(options.project !== undefined && { project: normaliseProject(options.project) }),
  };
  const unreached = new Set<string | null>(candidate.rules.flatMap(({ scope_id }) => scope_id ?? []));
  const omissions: Omissions = { broken: 0, skipped: { repeated: 0, ungoverned: 0, unopened: 0 } };
  const bar = new ProgressBar('Judged', 'calls');
  const waiting = setTimeout(() => bar.start(0, replay.total), QUIET_MS);
  await readSource(options, {
    add(recorded) {
      const call = { ...recorded, ...stated };
      for (const scope of [call.project ?? null, ...(call.teams ?? [])]) unreached.delete(scope);
      replay.add(call);
      bar.advance(replay.total);
    },
    broken(where, problem) {
      omissions.broken++;
      console.error(escaped(`${where}: ${problem}`));
    },
    skipped: (why) => void omissions.skipped[why]++,
  }).finally(() => {
    clearTimeout(waiting);
    bar.stop();
  });
  if (replay.total === 0 && omissions.broken > 0) throw new Error('Nothing could be read.');
  if (replay.total === 0) console.error('warning: There was nothing to replay.');
  else warnOfUnreached(candidate.rules, unreached);
  const report = { ...replay.report(), ...omissions };
  console.log(json ? escapedJson(report) : reportLines(report).map(escaped).join('\n'));
}
