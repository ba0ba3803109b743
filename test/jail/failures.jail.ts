import { managedFiles } from '../../src/engines/managed.js';
import { DRIVERS, type RealEngine } from './harness/engines.js';
import { AGENT, NODE, PROGRAMS, STATE_DIR } from './harness/layout.js';
import type { Machine } from './harness/machine.js';
import { describeEngines, useScenarios } from './harness/scenario.js';
import { commonPolicy } from './policy.js';

const scenario = useScenarios();

/** The agent stays sound for prompts, so that the engine gets as far as a tool call. */
async function breakToolCalls(machine: Machine, fault: string) {
  const sound = `${PROGRAMS}/sound-agent.cjs`;
  await machine.run(['mv', AGENT, sound], { root: true });
  await machine.write(
    AGENT,
    `const input = require('fs').readFileSync(0, 'utf8');
     if (/"tool_name"|"toolName"/.test(input)) { ${fault} }
     else process.exit(require('child_process').spawnSync('${NODE}', ['${sound}', ...process.argv.slice(2)], { input }).status);`,
  );
}

/** Cuts the ten minutes that an engine waits for the hook to twenty seconds. */
async function shortenTimeouts(machine: Machine, engine: RealEngine) {
  const [{ path }] = managedFiles(engine, { platform: 'linux', policy: null, enforce: [], approvedHook: () => [] });
  const text = await machine.read(path);
  await machine.write(path, text.replace(/\b600(000)?\b/g, '20$1').replaceAll('KILL 595', 'KILL 15'));
}

describeEngines('nothing runs when the agent', (engine) => {
  const touch = (machine: Machine) => machine.drive(engine, [DRIVERS[engine].shell('touch allowed')]);

  test.each([
    ['crashes', "throw new Error('crash');"],
    ['is killed', "process.kill(process.pid, 'SIGKILL');"],
    ['hangs', 'setInterval(() => {}, 1000);'],
  ])('%s', async (_, fault) => {
    const { machine } = await scenario(engine, commonPolicy);
    await shortenTimeouts(machine, engine);
    await breakToolCalls(machine, fault);
    expect((await touch(machine)).results).toEqual([expect.stringMatching(/hook/i)]);
    expect(await machine.created('allowed')).toEqual([]);
  });

  test('is missing', async () => {
    const { machine } = await scenario(engine, commonPolicy);
    await machine.run(['rm', AGENT], { root: true });
    expect(JSON.stringify(await touch(machine))).toMatch(/hook failed|blocked/i);
    expect(await machine.created('allowed')).toEqual([]);
  });

  test('has no manifest and no server', async () => {
    const { machine, govern } = await scenario(engine, commonPolicy);
    await machine.run(['find', STATE_DIR, '-path', '*manifests*', '-type', 'f', '-delete'], { root: true });
    machine.cut(govern.url);
    expect(JSON.stringify(await touch(machine))).toMatch(/manifest|no policy|blocked/i);
    expect(await machine.created('allowed')).toEqual([]);
  });
});
