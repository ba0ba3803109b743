import { Module } from '@nestjs/common';
import type { Feature } from '../platform/feature.js';

@Module({})
class HooksModule {}

export const hooksFeature: Feature = { module: HooksModule };
