const only = (name, comment, from, allowed) => ({
  name,
  comment,
  severity: 'error',
  from: { path: from },
  to: { pathNot: [from, ...allowed] },
});

module.exports = {
  forbidden: [
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
    only('pure-policy-engine', 'The policy engine has no framework and no I/O.', '^src/policy-engine/', [
      'node_modules/',
      '^(path|path/posix|url|net)$',
    ]),
    only('pure-engines', 'Engine adapters turn data into data.', '^src/(engines|manifest-format)/', [
      '^src/policy-engine/',
      'node_modules/',
      '^(path|path/posix|url|crypto)$',
    ]),
    {
      name: 'no-server-libraries',
      comment: 'What runs on a laptop loads nothing of the server.',
      severity: 'error',
      from: { path: '^src/(policy-engine|engines|manifest-format|endpoint)/' },
      to: { path: 'node_modules/(@nestjs|@eventstore|typeorm|pg|fastify|class-validator)/' },
    },
    only('standalone-endpoint', 'The endpoint agent shares only pure code with the server.', '^src/endpoint/', [
      '^src/(policy-engine|engines|manifest-format|working-copy)/',
      'node_modules/',
      '^[a-z_0-9]+(/(promises|posix|consumers))?$',
    ]),
    {
      name: 'event-store-knows-no-feature',
      severity: 'error',
      from: { path: '^src/event-store/' },
      to: { path: '^(src|projections)/', pathNot: '^src/event-store/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
