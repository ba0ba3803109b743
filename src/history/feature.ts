import { Module } from '@nestjs/common';
import type { Feature } from '../platform/feature.js';
import { PolicyFileModule } from '../policy-file/controller.js';
import { HistoryController } from './controller.js';
import { Evidence } from './evidence.js';
import { ListEventsHandler } from './feed.js';

@Module({ imports: [PolicyFileModule], controllers: [HistoryController], providers: [Evidence, ListEventsHandler] })
class HistoryModule {}

export const historyFeature: Feature = { module: HistoryModule };
