import { Module } from '@nestjs/common';
import { rulesProjection } from '../../projections/rules/projection.js';
import type { Feature } from '../platform/feature.js';
import { ClearRevocation, RevokePerson } from './revocations.js';
import { CountHitsHandler, ListRulesHandler } from './rule-queries.js';
import { RulesController } from './rules.controller.js';
import { CreateRule, DeleteRule, UpdateRule } from './rules.js';
import { RevocationsController, SettingsController } from './settings.controller.js';
import { UpdateSettings } from './settings.js';

const commands = [UpdateSettings, CreateRule, UpdateRule, DeleteRule, RevokePerson, ClearRevocation];

@Module({
  controllers: [SettingsController, RulesController, RevocationsController],
  providers: [ListRulesHandler, CountHitsHandler, ...commands.map(({ Handler }) => Handler)],
})
class PolicyModule {}

export const policyFeature: Feature = { module: PolicyModule, projections: [rulesProjection] };
