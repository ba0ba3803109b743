import { Module } from '@nestjs/common';
import type { Feature } from '../platform/feature.js';

@Module({})
class GatewaysModule {}

export const gatewaysFeature: Feature = { module: GatewaysModule };
