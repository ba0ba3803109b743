import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellWord } from './shell-exports.js';

// By its path: in another folder, npx would fetch whatever has that name in the registry and hand it the admin's key.
const AGENT = fileURLToPath(new URL('../../keystone-agent.cjs', import.meta.url));

/** What a newcomer reads when the local server is ready. */
export function welcome(url: string, adminEnv: string, cwd: string): string {
  const show = (path: string): string => {
    const nearby = relative(cwd, path);
    return shellWord(nearby.startsWith('..') ? path : `./${nearby}`);
  };
  return `
Govern is running at ${url}
The API reference is at ${url}/docs

Next, in another terminal, load the admin's key and apply a starting policy:

  source ${show(adminEnv)}
  curl -sS "$KEYSTONE_URL/api/v1/orgs/$ORG_ID/agent-policy/templates/general/apply" \\
    -H "Authorization: Bearer $ORG_ADMIN_TOKEN" -H 'Content-Type: application/json' -d '{"scope": "org"}'

Then enrol this machine:

  KEYSTONE_TOKEN=$ORG_ADMIN_TOKEN node ${show(AGENT)} enroll --url "$KEYSTONE_URL" --org "$ORG_ID"

Ctrl-C stops the server.
`;
}
