import { Body, Controller, Module, Param, Query, type Type } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Actor } from '../access/actor.js';
import { Caller, Context, type CommandContext } from '../access/context.js';
import { GetOrganisation } from '../organisations/queries.js';
import { BusController } from '../platform/bus-controller.js';
import type { Feature } from '../platform/feature.js';
import { HttpUrl, Text } from '../platform/fields.js';
import { LIMITS } from '../platform/limits.js';
import { pageBy, PageQuery, type Page } from '../platform/paging.js';
import { ORG, Route } from '../platform/route.js';
import { catalogEntry, entryName, RemoveCatalogEntry, SetCatalogEntry } from './catalog.js';
import type { Catalog } from './events.js';

class CatalogEntryInput {
  @Text({ optional: true, min: 0, max: LIMITS.textLength }) description?: string;
  @HttpUrl({ optional: true, nullable: true, description: 'Where the gateway sends requests.' }) url?: string | null;
}

class CatalogEntryView extends CatalogEntryInput {
  @Text() name!: string;
}

const READERS = ['org:manage', 'agentpolicy:read'] as const;

function controllerOf(catalog: Catalog, name: string): Type {
  @ApiTags('Catalogs')
  @Controller(`${ORG}/catalog/${catalog}`)
  class CatalogController extends BusController {
    @Route('GET', '', {
      summary: `List the catalog of ${catalog}`,
      access: READERS,
      returns: { page: CatalogEntryView },
    })
    async list(@Caller() { orgId }: Actor, @Query() query: PageQuery): Promise<Page<CatalogEntryView>> {
      const { state } = await this.queries.execute(new GetOrganisation(orgId));
      return pageBy(state[catalog].values(), query, (entry) => entry.name);
    }

    @Route('GET', ':name', { summary: `Read an entry of ${catalog}`, access: READERS, returns: CatalogEntryView })
    async read(@Caller() { orgId }: Actor, @Param('name') name: string): Promise<CatalogEntryView> {
      return catalogEntry((await this.queries.execute(new GetOrganisation(orgId))).state, catalog, name);
    }

    @Route('PUT', ':name', {
      summary: `Add or replace an entry of ${catalog}`,
      access: 'org:manage',
      returns: CatalogEntryView,
    })
    async set(
      @Context() context: CommandContext,
      @Param('name') name: string,
      @Body() body: CatalogEntryInput,
    ): Promise<CatalogEntryView> {
      const entry = { name: entryName(catalog, name), description: body.description ?? '', url: body.url ?? null };
      await this.commands.execute(new SetCatalogEntry(context, { catalog, entry }));
      return entry;
    }

    @Route('DELETE', ':name', {
      summary: `Remove an entry of ${catalog}`,
      access: 'org:manage',
      errors: { 409: 'A rule names it.' },
    })
    async remove(@Context() context: CommandContext, @Param('name') name: string): Promise<void> {
      await this.commands.execute(new RemoveCatalogEntry(context, { catalog, name }));
    }
  }
  return Object.defineProperty(CatalogController, 'name', { value: name });
}

@Module({
  controllers: [controllerOf('mcp-servers', 'McpServersController'), controllerOf('models', 'ModelsController')],
  providers: [SetCatalogEntry.Handler, RemoveCatalogEntry.Handler],
})
class CatalogModule {}

export const catalogFeature: Feature = { module: CatalogModule };
