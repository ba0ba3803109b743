import { relative } from 'node:path';
import { shellWord } from './shell-exports.js';

/** What a newcomer reads when the local server is ready. */
export function welcome(url: string, adminEnv: string, cwd: string): string {
  const nearby = relative(cwd, adminEnv);
  return `
Govern is running at ${url}
The API reference is at ${url}/docs

Next, in another terminal, load the admin's key and apply a starting policy:

  source ${shellWord(nearby.startsWith('..') ? adminEnv : `./${nearby}`)}
  curl -sS "$KEYSTONE_URL/api/v1/orgs/$ORG_ID/agent-policy/templates/general/apply" \\
    -H "Authorization: Bearer $ORG_ADMIN_TOKEN" -H 'Content-Type: application/json' -d '{"scope": "org"}'

Then put this machine under it:

  KEYSTONE_TOKEN=$ORG_ADMIN_TOKEN npx keystone-agent enroll --url "$KEYSTONE_URL" --org "$ORG_ID"

Ctrl-C stops the server.
`;
}
