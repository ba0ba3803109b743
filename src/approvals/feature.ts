import { Module } from '@nestjs/common';
import { Approvals1800000000150 } from '../../migrations/approvals.js';
import { approvalsProjection } from '../../projections/approvals/projection.js';
import type { Feature } from '../platform/feature.js';
import { ConsumeApprovalHandler } from './consume.js';
import { ApprovalsController } from './controller.js';
import { DecideApprovalHandler } from './decide.js';
import { Expiry } from './expiry.js';
import { PassGatewayHandler } from './gateway.js';
import { Assessor } from './needs.js';
import { OpenApprovalHandler } from './open.js';
import { AwaitApprovalHandler, ListApprovalsHandler } from './queries.js';
import { Requests } from './requests.js';
import { ApprovalTexts } from './texts.js';

@Module({
  controllers: [ApprovalsController],
  providers: [
    Assessor,
    Requests,
    Expiry,
    OpenApprovalHandler,
    DecideApprovalHandler,
    ConsumeApprovalHandler,
    PassGatewayHandler,
    AwaitApprovalHandler,
    ListApprovalsHandler,
  ],
})
class ApprovalsModule {}

export const approvalsFeature: Feature = {
  module: ApprovalsModule,
  projections: [approvalsProjection],
  entities: [ApprovalTexts],
  migrations: [Approvals1800000000150],
};
