import { govern as run, useGovern } from '../support/server.js';
import { guardedMain } from './support.js';

const govern = useGovern();
const approvals = (org, { token }, ...args: string[]) =>
  run(['approvals', ...args], { KEYSTONE_URL: govern.url, ORG_ID: org.id, KEYSTONE_TOKEN: token });

it('lists what waits, and decides it by id or by link', async () => {
  const { org, developer, lead, open, read } = await guardedMain(govern);
  const [first, second] = [await open(), await open({ project: null })];
  const { stdout } = await approvals(org, lead);
  for (const text of [`${first.id}  waiting for you`, first.target, developer.email]) expect(stdout).toContain(text);

  expect(await approvals(org, developer, 'approve', first.id)).toMatchObject({
    status: 1,
    stderr: 'govern: Someone else must decide your request.\n',
  });
  expect((await approvals(org, lead, 'approve', first.url)).stdout).toContain(`${first.id}  approved`);
  const denied = await approvals(org, lead, 'deny', second.id, '--comment', 'Not on a Friday.', '--json');
  expect(JSON.parse(denied.stdout)).toMatchObject({ status: 'denied', decisions: [{ comment: 'Not on a Friday.' }] });
  expect((await read(first)).status).toBe('approved');
  expect(await approvals(org, lead, 'list')).toMatchObject({ status: 0, stdout: 'No request is pending.\n' });
  expect((await approvals(org, lead, 'show', 'latest')).stderr).toContain('neither a request’s id nor its link');
});

it('shows every character of a target', async () => {
  const { org, lead, open } = await guardedMain(govern);
  const { id } = await open({ target: "git push origin main '\x1b[2K\r\u202e'\necho done" });
  expect((await approvals(org, lead, 'show', id)).stdout).toContain(
    "git push origin main '\\u{1b}[2K\\u{d}\\u{202e}'\n  │ echo done",
  );
});
