import { valuesOf, type Arguments } from '../../arguments.js';
import type { Call } from '../../call.js';
import type { Family } from '../../program.js';
import { connect } from '../../roles.js';
import type { Arg } from '../../words.js';

/** `-o Name=value` can name a command to run here, or the host that is really reached. */
function sshOptions(call: Call, given: Arguments): void {
  for (const { text } of valuesOf(given, '-o')) {
    const [, name = '', value = ''] = /^\s*(\w+)[\s=]+(.*)$/s.exec(text) ?? [];
    if (/^(proxy|local|knownhosts)command$/i.test(name)) call.script(value);
    if (/^(hostname|proxyjump)$/i.test(name)) for (const host of value.split(',')) connect(call, host, '22');
  }
  for (const { text } of valuesOf(given, '-L -W')) {
    const [port, host] = text.split(':').reverse();
    if (host && /^\d+$/.test(port ?? '') && !/^(localhost|127\.0\.0\.1)$/.test(host)) connect(call, host, port);
  }
}

const TAKES_VALUE = /^-[46AaCfGgKkMNnqsTtVvXxYy]*[BbcDEeFIiJLlmOoPpQRSWw]$/;

/** ssh reads options on both sides of the host, so the host is moved behind them. */
function hostLast(words: readonly Arg[]): readonly Arg[] {
  const nextOperand = (from: number): number => {
    let at = from;
    for (let word = words[at]; word?.text.startsWith('-') && word.text !== '--'; word = words[at]) {
      at += TAKES_VALUE.test(word.text) ? 2 : 1;
    }
    return words[at]?.text === '--' ? at + 1 : at;
  };
  const host = nextOperand(0);
  if (words[host - 1]?.text === '--') return words;
  const command = nextOperand(host + 1);
  return [
    ...words.slice(0, host),
    ...words.slice(host + 1, command),
    ...words.slice(host, host + 1),
    ...words.slice(command),
  ];
}

export const REMOTE: Family = () => ({
  'ssh autossh mosh ssh-copy-id': {
    // The key named by `-i` is used, and never shown.
    options: { text: '-B -b -c -D -e -F -I -i -L -l -m -O -o -P -Q -R -S -W -w', port: '-p', write: '-E', hosts: '-J' },
    operands: ['host', 'remote-script'],
    port: '22',
    then(call, given) {
      sshOptions(call, given);
      // With no command, the login shell reads the input.
      if (given.operands.length === 1 && call.scope.input) call.remoteScript(call.scope.input);
    },
    before: hostLast,
  },
  'pssh parallel-ssh pdsh clush': { options: { text: '-h -H -w -g -l -p -t' }, operands: ['remote-script'] },
  scp: {
    options: { text: '-c -F -i -l -o -X', port: '-P', hosts: '-J', script: '-S -D' },
    operands: ['remote-source...', 'remote-destination'],
    port: '22',
    then: sshOptions,
    when: { '-r': { recursive: true } },
  },
  sftp: {
    options: { text: '-B -c -F -i -l -o -R -s -X', port: '-P', hosts: '-J', script: '-S -D', read: '-b' },
    before: (words) =>
      words.map((word) =>
        /^[^-/][^/]*:(?!\/\/)/.test(word.text) ? { ...word, text: word.text.split(':', 1)[0] ?? '' } : word,
      ),
    operands: ['host'],
    port: '22',
    then: sshOptions,
  },
});
