import { periodBound } from '../../../core/period.js';
import { loggedCall } from '../../../core/replay/logged-call.js';
import type { MemberView } from '../../../server/features/directory/members/dto.js';
import type { TeamView } from '../../../server/features/directory/teams/dto.js';
import type { PolicyFileView } from '../../../server/features/policy/files/dto.js';
import { standInId } from '../../../server/features/policy/files/unchecked.js';
import { call, listAll } from '../../api.js';
import { openedLog, readKeyFiles } from '../../decisions/opened-log.js';
import type { ReplayOptions } from '../command.js';
import type { Sink } from './sources.js';

/** Each member's teams today, both as a file names them and by their ids. */
async function teamsByMember(): Promise<Map<string | null, string[]>> {
  const [teams, members] = await Promise.all([listAll<TeamView>('/teams'), listAll<MemberView>('/members')]);
  const names = new Map(teams.map(({ id, name }) => [id, name]));
  return new Map(
    members.map(({ id, teams }) => [id, teams.flatMap((team) => [team, names.get(team) ?? team]).map(standInId)]),
  );
}

/** What a file without settings would leave in force. */
export async function currentSettings(): Promise<unknown> {
  const { policy } = await call<PolicyFileView>('GET', '/agent-policy/file');
  return (policy as { settings?: unknown }).settings;
}

export async function readLog({ key = [], from, to }: ReplayOptions, sink: Sink): Promise<void> {
  const keys = await readKeyFiles(key);
  const teams = await teamsByMember();
  const period = { ...(from && { from: periodBound(from, 'from') }), ...(to && { to: periodBound(to, 'to') }) };
  for await (const { decision, opened } of openedLog(keys, period)) {
    const past = loggedCall(decision, opened, teams.get(decision.user_id));
    if (past) sink.add(past);
    else sink.skipped('unopened');
  }
}
