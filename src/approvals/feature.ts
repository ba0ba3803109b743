import { Module } from '@nestjs/common';
import type { Feature } from '../platform/feature.js';

@Module({})
class ApprovalsModule {}

export const approvalsFeature: Feature = { module: ApprovalsModule };
