import Fastify from 'fastify';

// The baseline for manifest polls. It runs in a process of its own, as the server does.
const server = Fastify().get('/api/v1/orgs/:org/agent-policy/manifest', () => ({ ok: true }));
process.send?.(await server.listen({ host: '127.0.0.1', port: 0 }));
process.once('disconnect', () => void server.close());
