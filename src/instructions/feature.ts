import { Module } from '@nestjs/common';
import type { Feature } from '../platform/feature.js';

@Module({})
class InstructionsModule {}

export const instructionsFeature: Feature = { module: InstructionsModule };
