import { resolve } from 'node:path';
import { build } from 'vite';

/** Bundles the web console into dist/console, which the server serves. Types are checked by `npm run typecheck`. */
export async function buildConsole(): Promise<void> {
  // Vite follows this, and would bundle React's development build under a test runner.
  process.env.NODE_ENV = 'production';
  await build({
    configFile: false,
    root: 'console',
    logLevel: 'warn',
    // The server puts a fresh nonce here for the component library's style elements.
    html: { cspNonce: '__CSP_NONCE__' },
    build: {
      outDir: resolve('dist/console'),
      emptyOutDir: true,
      // The content security policy allows no font from a data: URL.
      assetsInlineLimit: 0,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1000,
      rolldownOptions: {
        // Reads only the icons and components that are used, of thousands.
        experimental: { lazyBarrel: true },
        // The libraries' "use client" means nothing without server components.
        checks: { moduleLevelDirective: false, pluginTimings: false },
      },
    },
  });
}
