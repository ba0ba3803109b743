import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { DataSource } from 'typeorm';
import { loadOrganisation } from '../../../projections/manifests/projection.js';
import {
  organisation,
  organisationStream,
  type OrganisationEvent,
  type OrganisationState,
} from '../domain/organisation/state.js';
import { timeline } from '../domain/organisation/timeline.js';
import { Clock, CLOCK_MARGIN_MS } from '../platform/clock.js';
import { invalid } from '../platform/errors.js';
import { CommandRunner } from '../platform/event-store/command-runner.js';
import type { EventStore, StoredEvent } from '../platform/event-store/port.js';
import { StreamCache, type Folded } from '../platform/event-store/stream-cache.js';
import { parseStreamName } from '../platform/event-store/streams.js';
import { HeavyWork } from '../platform/heavy-work.js';
import { EVENT_STORE } from '../platform/tokens.js';
import { AsOf } from './dto.js';

const CACHED_PAST_STATES = 8;

/** Reads organisations for authentication, manifests and queries. Commands fold the log for themselves. */
@Injectable()
export class Organisations {
  private readonly present: StreamCache<OrganisationState, OrganisationEvent>;
  private readonly past = new LRUCache<string, Folded<OrganisationState>>({ max: CACHED_PAST_STATES });

  constructor(
    @Inject(EVENT_STORE) private readonly store: EventStore,
    private readonly runner: CommandRunner,
    private readonly clock: Clock,
    private readonly heavy: HeavyWork,
    db: DataSource,
  ) {
    this.present = new StreamCache(store, organisation, {
      load: (stream) => loadOrganisation(db, parseStreamName(stream).orgId),
    });
  }

  /** The manifests projection, confirmed against the log and brought up to its end. Throws if the log is out of reach. */
  current(orgId: string): Promise<Folded<OrganisationState>> {
    return this.present.current(organisationStream(orgId));
  }

  /** For a caller who is not known yet, and so must not make the server load an organisation. */
  currentIfHeld(orgId: string): Promise<Folded<OrganisationState>> | undefined {
    return this.present.held(organisationStream(orgId)) && this.current(orgId);
  }

  /** For a request whose authentication has just confirmed the organisation. It spares a second read of the log. */
  confirmed(orgId: string): Folded<OrganisationState> | Promise<Folded<OrganisationState>> {
    return this.present.held(organisationStream(orgId)) ?? this.current(orgId);
  }

  async asOf(orgId: string, asOf: AsOf): Promise<Folded<OrganisationState>> {
    const revision = await this.revisionAt(orgId, asOf);
    if (revision === undefined) return this.current(orgId);
    const key = (await this.eventAt(orgId, revision)).id;
    const folded =
      this.past.get(key) ??
      (await this.heavy.run(orgId, () => this.runner.loadAt(organisation, organisationStream(orgId), revision)));
    this.past.set(key, folded);
    return folded;
  }

  /** Undefined for now. Half a change was never in force, so a revision inside one stands for its end. */
  async revisionAt(orgId: string, { revision, at }: AsOf): Promise<number | undefined> {
    if (revision !== undefined && at !== undefined)
      throw invalid('invalid_request', 'Give "revision" or "at", not both.');
    const position = at === undefined ? revision : await this.lastPositionBy(orgId, at);
    if (position === undefined) return undefined;
    const { index, count } = (await this.eventAt(orgId, position)).metadata.command;
    return position + count - 1 - index;
  }

  /** Revisions with a date in the future count from the next that has a true one, and in any case for the present. */
  private async lastPositionBy(orgId: string, at: string): Promise<number> {
    const { state: stretches, position, last } = await this.runner.load(timeline, organisationStream(orgId));
    const isMisdated = last !== null && Date.parse(last.metadata.at) > this.clock.latest;
    if (isMisdated && Date.parse(at) >= Date.now() - CLOCK_MARGIN_MS) return position;
    const stretch = stretches.findLast(({ firstAt }) => firstAt <= at);
    if (stretch === undefined) throw invalid('unknown_revision', `The organisation did not exist yet at ${at}.`);
    let { first: low, last: high } = stretch;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((await this.eventAt(orgId, middle)).metadata.at <= at) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private async eventAt(orgId: string, position: number): Promise<StoredEvent> {
    const [event] = await this.store.read(organisationStream(orgId), { from: position, limit: 1 });
    if (event === undefined)
      throw invalid('unknown_revision', `The organisation has not reached revision ${position}.`);
    return event;
  }
}
