import { Module } from '@nestjs/common';
import type { Feature } from '../platform/feature.js';

@Module({})
class TemplatesModule {}

export const templatesFeature: Feature = { module: TemplatesModule };
