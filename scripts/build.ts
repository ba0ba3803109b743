import { buildConsole } from './build/console.js';
import { buildEndpoint } from './build/endpoint.js';
import { buildServer } from './build/server.js';

await Promise.all([buildServer(), buildEndpoint(), buildConsole()]);
