import { Module } from '@nestjs/common';
import type { Feature } from '../platform/feature.js';

@Module({})
class ConsoleModule {}

export const consoleFeature: Feature = { module: ConsoleModule };
