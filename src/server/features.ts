import { approvalsFeature } from '../approvals/feature.js';
import { auditFeature } from '../audit/feature.js';
import { catalogFeature } from '../catalog/feature.js';
import { consoleFeature } from '../console/feature.js';
import { decisionsFeature } from '../decisions/feature.js';
import { gatewaysFeature } from '../gateways/feature.js';
import { historyFeature } from '../history/feature.js';
import { hooksFeature } from '../hooks/feature.js';
import { instructionsFeature } from '../instructions/feature.js';
import { keysFeature } from '../keys/feature.js';
import { manifestsFeature } from '../manifests/feature.js';
import { organisationsFeature } from '../organisations/feature.js';
import { plansFeature } from '../plans/feature.js';
import type { Feature } from '../platform/feature.js';
import { policyFeature } from '../policy/feature.js';
import { runsFeature } from '../runs/feature.js';
import { templatesFeature } from '../templates/feature.js';
import { webhooksFeature } from '../webhooks/feature.js';

export const FEATURES: readonly Feature[] = [
  organisationsFeature,
  keysFeature,
  catalogFeature,
  policyFeature,
  manifestsFeature,
  decisionsFeature,
  auditFeature,
  templatesFeature,
  historyFeature,
  approvalsFeature,
  webhooksFeature,
  hooksFeature,
  plansFeature,
  instructionsFeature,
  runsFeature,
  gatewaysFeature,
  consoleFeature,
];

export const PROJECTIONS = FEATURES.flatMap(({ projections = [] }) => projections);
