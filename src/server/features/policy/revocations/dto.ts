import { Warnings, type PolicyWarningView } from '../../../access/warnings.js';
import { PickType } from '@nestjs/swagger';
import { Text, Time, Uuid } from '../../../platform/fields.js';
import { LIMITS } from '../../../platform/limits.js';

const optional = true;

export class RevocationView {
  @Uuid() user_id!: string;
  @Text({ optional, min: 0, max: LIMITS.textLength }) reason?: string;
  @Time() revoked_at!: string;
  @Warnings('After a change: the rules that it leaves with nobody who can approve.') warnings?: PolicyWarningView[];
}

export class RevocationInput extends PickType(RevocationView, ['reason']) {}
