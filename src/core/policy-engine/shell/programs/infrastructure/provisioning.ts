import { valuesOf } from '../../arguments.js';
import type { Family, Program } from '../../program.js';
import { elsewhere, remoteScriptIn, service, SHORT_HELP, UNCLEAR } from '../service.js';

const DESTROYS: Program = {
  does: 'cloud.destroy',
  risk: 'The resources of the stack would be deleted, databases too; show a plan and let a person apply it.',
};
const UNREVIEWED: Program = {
  does: 'cloud.destroy',
  risk: 'A plan that nobody has seen would be applied, deletions included; show the plan first.',
};
const FORGETS: Program = {
  does: 'cloud.destroy',
  risk: 'The record of what is deployed would change by hand; back up the state and let a person do this.',
};

export const PROVISIONING: Family = () => ({
  'terraform tofu terragrunt tf': {
    wholeWords: true,
    options: { text: '-var -var-file -target -replace -parallelism -lock-timeout --working-dir', write: '-out' },
    flags:
      '-chdir -no-color -input -lock -refresh -refresh-only -check -diff -recursive -upgrade -backend -detailed-exitcode',
    when: SHORT_HELP,
    unsafe: '-migrate-state -force-copy',
    verbs: {
      'plan|validate|version|graph, providers $, state list|show, workspace list|show': 'inspect',
      'fmt|init|get': 'project.run',
      'show, output $': { does: 'inspect', when: { '-json': UNCLEAR } },
      'output $': { when: { '-json': 'secret.reveal' } },
      'output *password*|*secret*|*token*|*key, state pull': 'secret.reveal',
      'import|refresh|untaint': 'cloud.change',
      'apply|apply-all, run-all|run apply': {
        does: 'cloud.change',
        when: { '-auto-approve --auto-approve': UNREVIEWED, '-destroy --destroy -replace': DESTROYS },
      },
      'destroy|destroy-all|taint, run-all|run|stack destroy, workspace delete': DESTROYS,
      'force-unlock, state rm|mv|push|replace-provider': { ...FORGETS, dryRun: '-dry-run' },
    },
  },
  pulumi: {
    options: { text: '-C --cwd -s --stack' },
    flags: '-j --diff --json --non-interactive',
    verbs: {
      'preview|whoami|about|version, stack ls|history|output, config $': 'inspect',
      'up|update|refresh|import': { does: 'cloud.change', when: { '-y --yes -f --skip-preview': UNREVIEWED } },
      'destroy|down|dn, stack|env rm': { ...DESTROYS, dryRun: '--preview-only' },
      'cancel, state delete|unprotect, stack import': FORGETS,
      'config get *password*|*secret*|*token*|*key*, env open': 'secret.reveal',
    },
    when: { '--show-secrets': 'secret.reveal' },
  },
  'cdk cdktf cdklocal aws-cdk sam serverless sls sst amplify ampx eb azd chalice zappa terramate atmos': service({
    options: { text: '--profile --region -s --stage --stack-name' },
    verbs: {
      'diff|validate|doctor': 'inspect',
      'synth|synthesize|build': 'project.run',
      'deploy|push|up|provision|bootstrap|sync': 'cloud.change',
      publish: 'publish',
      down: DESTROYS,
      'secret list': 'secret.reveal',
    },
  }),
  'aws-nuke cloud-nuke': { does: 'cloud.destroy', dryRun: '--dry-run' },
  ansible: {
    options: { text: '-i --inventory -m --module-name -a --args -u --user -e --extra-vars -l --limit -f --forks' },
    then(call, given) {
      for (const { text } of valuesOf(given, '-a --args')) call.remoteScript(text);
    },
    when: {
      '-a=*state=absent*|*state=stopped* --args=*state=absent*|*state=stopped* -m=*reboot|*shutdown': 'cloud.destroy',
      '-C --check --list-hosts': { ...UNCLEAR, then: undefined },
    },
  },
  'ansible-playbook': {
    does: 'cloud.change',
    options: { text: '-i --inventory -e --extra-vars -l --limit -t --tags -u --user' },
    verbs: { '** *destroy*|*teardown*|*decommission*|*wipe*': 'cloud.destroy' },
    // A task can opt out of check mode.
    when: { '-C --check': UNCLEAR, '--syntax-check --list-tasks --list-hosts --list-tags': 'inspect' },
  },
  'vagrant multipass limactl colima lxc incus virsh vboxmanage qm pct govc docker-machine knife': service({
    verbs: {
      'undefine|unregistervm|vol-delete|vol-wipe|factory-reset|*.destroy, snapshot restore': 'cloud.destroy',
      'exec|shell': elsewhere(2),
      ssh: remoteScriptIn('-c --command'),
    },
  }),
  wsl: { when: { '--unregister': 'cloud.destroy' } },
  salt: { verbs: { '* cmd.run|cmd.shell': elsewhere(2), '* system.reboot|system.halt|service.stop': 'cloud.destroy' } },
});
