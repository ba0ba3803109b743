import { Module } from '@nestjs/common';
import type { Feature } from '../platform/feature.js';

@Module({})
class PlansModule {}

export const plansFeature: Feature = { module: PlansModule };
