import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { GOVERN, KEYSTONE_AGENT } from '../../support/server.js';

it.each([
  ['govern', GOVERN],
  ['keystone-agent', KEYSTONE_AGENT],
])('%s prints the release that it is', (_, program) => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(execFileSync(process.execPath, [program, '--version'], { encoding: 'utf8' })).toBe(`${version}\n`);
});
