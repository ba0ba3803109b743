import type { Backend } from '../server/backend.js';

/** Runs an operator's command on the stores that the environment names. The server's code is loaded only now. */
export async function withBackend<T>(task: (backend: Backend) => Promise<T>): Promise<T> {
  const config = (await import('../platform/config.js')).loadConfig({ LOG_LEVEL: 'silent', ...process.env });
  const backend = await (await import('../server/backend.js')).openBackend(config);
  try {
    return await task(backend);
  } finally {
    await backend.close();
  }
}
