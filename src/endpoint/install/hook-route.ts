import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { clientBeside, PERL } from '../../core/engines/hook-command.js';
import { LIMITS } from '../limits.js';
import { programFiles } from '../machine/program.js';
import type { StateDirectory } from '../state/directory.js';

export type HookRoute = 'daemon' | 'no_daemon' | 'no_client' | 'no_perl';

/** Whether the daemon decides calls, or why each starts a process. */
export async function hookRoute(state: StateDirectory): Promise<HookRoute> {
  if (!existsSync(PERL)) return 'no_perl';
  if (!existsSync(clientBeside(programFiles()))) return 'no_client';
  // The kernel connects to a daemon that is stopped too. One that runs hangs up on an empty request.
  const socket = connect(state.socket).end().resume();
  return once(socket, 'end', { signal: AbortSignal.timeout(LIMITS.residentMs) })
    .then(
      () => 'daemon' as const,
      () => 'no_daemon' as const,
    )
    .finally(() => socket.destroy());
}
