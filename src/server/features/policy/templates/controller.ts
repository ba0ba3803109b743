import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { targetOf, type Rule } from '../../../../core/policy-engine/index.js';
import { Context, type CommandContext } from '../../../access/context.js';
import { AGENT_POLICY, Route } from '../../../access/route.js';
import { withWarnings } from '../../../access/warnings.js';
import { RULE_READERS, RULE_WRITERS } from '../../../domain/directory/permissions.js';
import type { OrganisationState } from '../../../domain/organisation/state.js';
import { BusController } from '../../../platform/bus-controller.js';
import { found } from '../../../platform/errors.js';
import { pageBy, PageQuery, type Page } from '../../../platform/paging.js';
import { GetOrganisation } from '../../directory/organisations/queries.js';
import { assertMayAdd } from '../rules/authority.js';
import { TEMPLATES } from './catalog.js';
import { planApplication, warningsAbout, type Application } from './decide.js';
import { TemplateApplication, TemplateReport, TemplateView } from './dto.js';
import { ApplyTemplate } from './handlers.js';

function report(state: OrganisationState, application: Application, created: readonly Rule[]): TemplateReport {
  const plan = planApplication(state, application);
  const ids = new Map(created.map((rule) => [targetOf(rule), rule.id]));
  const added = plan.added.map((rule) => ({ id: ids.get(targetOf(rule)) ?? null, ...rule }));
  return withWarnings({ ...plan, added }, warningsAbout(state, application, plan));
}

@ApiTags('Templates')
@Controller(`${AGENT_POLICY}/templates`)
export class TemplatesController extends BusController {
  @Route('GET', '', { summary: 'List the templates', access: RULE_READERS, returns: { page: TemplateView } })
  list(@Query() query: PageQuery): Page<TemplateView> {
    // `general` comes first, since the others build on it.
    return pageBy(TEMPLATES.values(), query, ({ id }) => (id === 'general' ? '0' : id));
  }

  @Route('GET', ':id', { summary: 'Read a template', access: RULE_READERS, returns: TemplateView })
  read(@Param('id') id: string): TemplateView {
    return found(TEMPLATES, 'template', id);
  }

  @Route('POST', ':id/apply', {
    summary: 'Apply a template',
    description: 'Adds what is missing in one change. It never loosens, and applying it again changes nothing.',
    access: RULE_WRITERS,
    returns: TemplateReport,
    errors: { 409: 'The organisation has no room for that many rules.' },
  })
  async apply(
    @Context() context: CommandContext,
    @Param('id') template_id: string,
    @Body() { scope, scope_id, dry_run }: TemplateApplication,
  ): Promise<TemplateReport> {
    const application = { template_id, scope, scope_id };
    const { orgId } = context.actor;
    if (dry_run) {
      const { state } = await this.queries.execute(new GetOrganisation(orgId));
      assertMayAdd(state, context.actor, application);
      return report(state, application, []);
    }

    const { state, events } = await this.commands.execute(new ApplyTemplate(context, application));
    const [first] = events;
    // Planned again on the state just before the change, so that a retried request gets the first one's report.
    const before = first && (await this.queries.execute(new GetOrganisation(orgId, { revision: first.position - 1 })));
    const created = events.flatMap((event) => (event.type === 'agentpolicy.rule.created' ? [event.data.rule] : []));
    return report(before?.state ?? state, application, created);
  }
}
