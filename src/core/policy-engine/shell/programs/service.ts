import { HOLE } from '../../text.js';
import { valuesOf } from '../arguments.js';
import type { Program } from '../program.js';

/** Takes back what an earlier entry said, so that the shell default decides. */
export const UNCLEAR: Program = { does: undefined };

/** For the programs where `-h` asks for help after any subcommand. */
export const SHORT_HELP = { '-h': 'inspect' } as const;

const LOOKING = 'list|ls|status|describe|logs|whoami|version|history|list-*|*:list|*:status';
export const REMOVING =
  'delete|del|destroy|remove|rm|purge|terminate|teardown|uninstall|undeploy|prune|wipe|nuke|drop|revoke|' +
  'delete-*|destroy-*|remove-*|purge-*|*-delete|*:delete|*:destroy|*:remove|*:rm';
export const CHANGING =
  'create|add|set|put|update|edit|apply|import|scale|resize|start|restart|enable|attach|promote|rollback|rename|upgrade';
const STORES =
  'db|dbs|database*|sql|postgres*|pg|mysql*|redis*|mongo*|kv|kv:*|d1|r2|blob*|bucket*|storage|volume*|disk*|snapshot*|backup*|' +
  'table*|index*|queue*|topic*|stream*|secret*';
const SECRETS = 'secret|secrets|token|tokens|credential*|password*|env|variables|kubeconfig|api-key*';

/** For a program whose commands are some nouns and then a verb. Its own `verbs` win over the usual ones. */
export function service(row: Program = {}, removal: 'cloud.destroy' | 'data.destroy' = 'cloud.destroy'): Program {
  return {
    ...row,
    flags: `--json --all --verbose --no-color ${row.flags ?? ''}`,
    verbs: {
      [`${LOOKING}, * list|ls|describe|list-*, * * list|ls $`]: 'inspect',
      '** run|exec|ssh|shell|console|*:run|*:exec': UNCLEAR,
      [`** ${CHANGING}|stop|halt|suspend`]: 'cloud.change',
      [`** ${SECRETS} list|ls`]: UNCLEAR,
      [`** ${SECRETS} get|show|view|reveal|print|export|download`]: 'secret.reveal',
      [`** ${REMOVING}`]: { does: removal, verbs: { [`${STORES}, * ${STORES} *`]: 'data.destroy' } },
      help: 'inspect',
      ...row.verbs,
    },
  };
}

/** Stopping or removing one thing by name is a change. A list that is made on the spot takes whatever there is. */
export const BY_NAME: Program = {
  does: [],
  then(call, { operands }) {
    const isListed = operands.some(({ text, shown }) => text.includes(HOLE) && /^(\$\(|`|…)/.test(shown));
    call.does(isListed ? 'cloud.destroy' : 'cloud.change');
  },
};

/** Its operands from `start` on are a command for a container or another machine. */
export function elsewhere(start: number): Program {
  return {
    does: [],
    then(call, { operands, separator }, run) {
      call.unclear();
      const words = operands.slice(separator !== undefined && separator >= start ? separator : start);
      const command = words[0]?.text === '--' ? words.slice(1) : words;
      if (command.length > 1) run(call.elsewhere(command), command);
      else if (command[0]) call.remoteScript(command[0].text, call.scope.input);
    },
  };
}

/** The values of these options are scripts for another machine. */
export function remoteScriptIn(options: string): Program {
  return {
    does: undefined,
    options: { text: options },
    then: (call, given) => valuesOf(given, options).forEach(({ text }) => call.remoteScript(text)),
  };
}
