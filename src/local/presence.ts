import { execFileSync } from 'node:child_process';
import { closeSync, constants, existsSync, openSync } from 'node:fs';

/**
 * A named pipe that tells whether any process still holds it open. Unlike a pid file it cannot go stale: the kernel
 * lets go of it however the holder ends, and neither a reused process id nor a zombie can pass for the holder.
 */
export class Presence {
  constructor(private readonly path: string) {
    try {
      execFileSync('mkfifo', ['-m', '600', path], { stdio: 'pipe' });
    } catch (error) {
      if (!existsSync(path)) throw error;
    }
  }

  isHeld(): boolean {
    try {
      closeSync(openSync(this.path, constants.O_WRONLY | constants.O_NONBLOCK));
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENXIO') return false;
      throw error;
    }
  }

  /** Holds it until the returned descriptor, and every copy that a child inherited, is closed. */
  hold(): number {
    return openSync(this.path, constants.O_RDONLY | constants.O_NONBLOCK);
  }
}
