import { useGovern } from '../../support/server.js';
import { connectedMachine } from './network.js';

const govern = useGovern();

test("a line leaves Codex's sandbox unasked only when operation rules wholly allow it and it runs no code", async () => {
  const { org, machine } = await connectedMachine(govern);
  const lifted = async (command: string) => {
    const { status, stdout } = await machine.shell(command, { engine: 'codex', hook_event_name: 'PermissionRequest' });
    expect(status).toBe(0);
    return stdout !== '' && JSON.parse(stdout).hookSpecificOutput.decision.behavior === 'allow';
  };
  await org.rule('shell', 'git *', 'allow');
  expect(await lifted('git commit -m a')).toBe(false);

  for (const operation of ['git.local', 'git.remote', 'project.run']) await org.rule('operation', operation, 'allow');
  await org.rule('git_push', 'work', 'allow');
  await org.rule('shell', 'git commit --amend *', 'ask');
  await machine.sync(machine.repo, 'codex');
  const expected = {
    'git commit -m a': true,
    'git push origin work': true,
    'git push origin main': false,
    'git commit --amend -m a': false,
    'git -c core.editor=./mine commit': false,
    'git restore .': false,
    'npm test': false,
    dd: false,
  };
  for (const [line, lifts] of Object.entries(expected)) expect([line, await lifted(line)]).toEqual([line, lifts]);
  expect(machine.files('queue')).toEqual([]);
});

test("code that the policy keeps in Codex's sandbox is refused the way out, and that is logged", async () => {
  const { org, machine } = await connectedMachine(govern);
  await org.rule('operation', 'project.run', 'allow');
  await org.settings({ sandbox: 'on' });
  const { stdout } = await machine.shell('npm test', { engine: 'codex', hook_event_name: 'PermissionRequest' });
  expect(JSON.parse(stdout).hookSpecificOutput.decision.behavior).toBe('deny');
  await machine.sync(machine.repo, 'codex');
  expect((await org.admin.get('/agent-policy/decisions')).body.items).toMatchObject([
    { kind: 'shell', outcome: 'denied', code: 'guard_settings' },
  ]);
});
