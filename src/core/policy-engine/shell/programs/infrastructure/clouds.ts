import { valuesOf } from '../../arguments.js';
import type { Family } from '../../program.js';
import { sqlIn } from '../data/client.js';
import { DELETES_OBJECTS } from '../data/storage.js';
import { CHANGING, remoteScriptIn, REMOVING, service, SHORT_HELP, UNCLEAR } from '../service.js';

const AWS_STORES =
  's3api|s3control|glacier|rds|dynamodb|docdb|neptune|redshift*|elasticache|memorydb|efs|fsx|backup|sqs|kinesis|kafka|' +
  'opensearch|es|secretsmanager|kms|ssm|logs|glue|timestream*|keyspaces';
const AWS_REMOVING = 'delete*|batch-delete-*|admin-delete-*|force-delete-*|purge-*|schedule-key-deletion';
const GCLOUD_STORES = 'sql|storage|spanner|bigtable|firestore|datastore|alloydb|redis|filestore|pubsub|secrets|kms';
const AZURE_STORES =
  'storage|sql|postgres|mysql|mariadb|cosmosdb|redis|keyvault|backup|disk|snapshot|servicebus|eventhubs';

export const CLOUDS: Family = () => ({
  'aws awslocal': {
    options: {
      text: `--profile --region --output --query --endpoint-url --filters --filter --max-items --page-size --bucket --prefix
        --name --cluster --since --exclude --include --color`,
    },
    flags: `--*-name --*-names --*-id --*-ids --*-arn --*-identifier --no-cli-pager --no-paginate --recursive --human-readable
      --summarize --follow --services --key --path --names`,
    unsafe: '--endpoint-url',
    verbs: {
      '* describe-*|list-*|head-*|lookup-*|validate-*|filter-log-events|get-log-events|wait|help, help': 'inspect',
      's3 ls, logs tail, sts get-caller-identity, configure list|list-profiles, iam get-*, s3api get-bucket-*':
        'inspect',
      '* create-*|update-*|put-*|modify-*|run-*|start-*|attach-*|associate-*|register-*|set-*|reboot-*|deploy':
        'cloud.change',
      [`* ${AWS_REMOVING}|terminate-*|stop-*|deregister-*|remove-*|detach-*|disable-*|revoke-*|release-*|close-account|leave-*`]:
        {
          does: 'cloud.destroy',
          verbs: { [`${AWS_STORES} ${AWS_REMOVING}, ec2 delete-volume|delete-snapshot`]: 'data.destroy' },
        },
      'route53 change-resource-record-sets': {
        does: 'cloud.change',
        options: { text: '--change-batch' },
        when: { '--change-batch=*delete*': 'cloud.destroy' },
      },
      'ecs|autoscaling update-*|set-*': {
        options: { text: '--desired-count --desired-capacity' },
        when: { '--desired-count=0 --desired-capacity=0': 'cloud.destroy' },
      },
      's3 cp|mv|sync': { operands: ['text', 'text', 'maybe-read...'], when: { '--delete': DELETES_OBJECTS } },
      's3 mv s3:*': { when: { '--recursive': DELETES_OBJECTS } },
      's3 rm|rb': DELETES_OBJECTS,
      'athena|rds-data|redshift-data|dynamodb start-query-execution|execute-statement': sqlIn(
        '--query-string --sql --statement',
      ),
      'ecs execute-command': remoteScriptIn('--command'),
      'ssm send-command': {
        options: { text: '--parameters' },
        then: (call, given) =>
          valuesOf(given, '--parameters').forEach(({ text }) =>
            call.remoteScript(text.replace(/^\W*commands\W*|["\]}]+$|",\s*"/g, '\n')),
          ),
      },
      'lambda update-function-code|publish-*': 'publish',
      // These hold environment variables or a client's secret.
      'lambda list-functions|list-versions-*, ecs describe-task-definition, cognito-idp describe-user-pool-client':
        UNCLEAR,
      'secretsmanager get-secret-value|batch-get-secret-value, kms decrypt, iam create-access-key': 'secret.reveal',
      'sts get-session-token|get-federation-token|assume-role*, configure export-credentials': 'secret.reveal',
      '* get-login*|get-authorization-token|get-token|get-password-data|get-*-credentials|generate-db-auth-token':
        'secret.reveal',
      'configure get *secret*|*token*|*key*': 'secret.reveal',
      '* stop-query*': 'cloud.change',
      '* * help $': 'inspect',
    },
    when: { '--with-decryption --include-value --include-values': 'secret.reveal' },
    dryRun: '--dry-run --dryrun --generate-cli-skeleton',
  },
  gcloud: {
    options: {
      text: '--project --account --configuration --format --region --zone --location --filter --limit --sort-by --instance --secret',
    },
    flags: '-q --quiet',
    verbs: {
      '** list|get-iam-policy, ** describe $, ** describe * $, info|version, config get|get-value': 'inspect',
      'storage ls|du, ** logs read': 'inspect',
      [`** ${CHANGING}|patch|add-*|set-*|execute|submit|call|publish`]: 'cloud.change',
      '** connect|login|activate*|get-credentials|scp': UNCLEAR,
      '** deploy': 'publish',
      [`** ${REMOVING}|stop|reset|disable|abandon*`]: {
        does: 'cloud.destroy',
        verbs: { [`${GCLOUD_STORES}, alpha|beta ${GCLOUD_STORES}, ** disks|snapshots`]: 'data.destroy' },
      },
      'sql backups restore': 'data.destroy',
      'storage cp|mv|rsync': {
        operands: ['text', 'text', 'maybe-read...'],
        when: { '--delete-unmatched-destination-objects': DELETES_OBJECTS },
        dryRun: '--dry-run',
      },
      '** resize': { options: { text: '--num-nodes --size' }, when: { '--num-nodes=0 --size=0': 'cloud.destroy' } },
      '** execute-sql': sqlIn('--sql'),
      '** ssh': remoteScriptIn('--command'),
      '** print-*-token|get-key-string|config-helper, ** secrets versions access': 'secret.reveal',
      'help, logging read': 'inspect',
    },
  },
  az: {
    options: {
      text: '--subscription -g --resource-group -n --name -o --output --query -l --location --vault-name --account-name',
    },
    flags: '--all --only-show-errors',
    verbs: {
      '** list|show $, version, ** what-if|validate $': 'inspect',
      [`** ${CHANGING}`]: 'cloud.change',
      '** deploy|up|publish|config-zip': 'publish',
      [`** ${REMOVING}|stop|deallocate|reimage|flush`]: {
        does: 'cloud.destroy',
        verbs: { [AZURE_STORES]: 'data.destroy' },
      },
      'deployment ** create': { options: { text: '--mode' }, when: { '--mode=complete': 'cloud.destroy' } },
      rest: { options: { text: '-m --method' }, when: { '-m=delete --method=delete': 'cloud.destroy' } },
      'signalr|webpubsub|iot ** key': 'secret.reveal',
      'vm run-command invoke': remoteScriptIn('--scripts'),
      'keyvault secret show|download, ** keys|*-key|credential|appsettings|connection-string list|show|reset':
        'secret.reveal',
      '** get-access-token|list-keys|show-connection-string|list-publishing-*|create-for-rbac|generate-sas':
        'secret.reveal',
    },
    when: { '--show-values --expose-token': 'secret.reveal', ...SHORT_HELP },
    dryRun: '--dryrun --dry-run --what-if',
  },
  'doctl hcloud linode-cli vultr-cli scw civo exo oci ibmcloud openstack aliyun upctl yc databricks': service({
    options: { text: '-o --output --format --context --region' },
    verbs: {
      '** poweroff|power-off|shutdown|rebuild|bulk-delete': 'cloud.destroy',
      'databases list|ls': UNCLEAR,
      'auth token, databases connection, token issue, secrets get-secret': 'secret.reveal',
    },
  }),
  'cli53 flarectl dnscontrol': service({
    verbs: { 'preview|check': 'inspect', push: 'cloud.change', 'rrdelete|rrpurge': 'cloud.destroy' },
  }),
  'octodns-sync': { when: { '--doit': 'cloud.change', '--force': { when: { '--doit': 'cloud.destroy' } } } },
  nsupdate: {
    does: 'cloud.change',
    then: (call) => /^[ \t]*(update\s+)?del(ete)?\s/im.test(call.scope.input ?? '') && call.does('cloud.destroy'),
  },
  certbot: service({ verbs: { certificates: 'inspect' } }),
});
