import { Command } from 'commander';

export function serveCommand(): Command {
  return new Command('serve')
    .description('run the server')
    .option('--local', 'keep everything under GOVERN_DATA_DIR, with a Postgres, a signing key and an admin of its own')
    .action(async ({ local }: { local?: true }) => {
      if (local) return (await import('../local/serve.js')).serveLocal(process.env);
      const config = (await import('../platform/config.js')).loadConfig(process.env);
      const server = await (await import('../server/start.js')).startServer(config);
      const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
      server.backend.log.info({ url: server.url, event_store: server.backend.store.kind }, 'listening');
      await stopped;
      await server.close();
    });
}
