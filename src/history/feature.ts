import { Module } from '@nestjs/common';
import type { Feature } from '../platform/feature.js';

@Module({})
class HistoryModule {}

export const historyFeature: Feature = { module: HistoryModule };
