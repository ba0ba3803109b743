import { buildServer } from './build/server.js';

await buildServer();
