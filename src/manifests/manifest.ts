import { Inject } from '@nestjs/common';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { assertPermitted, permissionsOf, personOf, type Actor } from '../access/actor.js';
import { StreamWatch } from '../event-store/stream-watch.js';
import { KeyRing } from '../keys/key-ring.js';
import { hasEnded, keysStream } from '../keys/keys.js';
import { MANIFEST_TYPE, type ManifestAnswer, type ManifestClaims } from '../manifest-format/manifest.js';
import { Organisations } from '../organisations/organisations.js';
import { organisationStream } from '../organisations/state.js';
import { ApiError } from '../platform/errors.js';
import { metrics } from '../platform/metrics.js';
import { SIGNING_KEYS } from '../platform/tokens.js';
import { normaliseProject } from '../policy-engine/index.js';
import { stoppageOf } from '../policy/revocations.js';
import { settingsOf } from '../policy/settings.js';
import type { Signer, SigningKeys } from '../signing/signing-keys.js';
import type { ManifestQuery } from './dto.js';
import { Fleet } from './fleet.js';
import { DENY_EVERYTHING, Policies } from './policies.js';

export function usableSigner({ signer }: SigningKeys): Signer {
  if (signer?.usableAt(new Date())) return signer;
  const cause = signer ? 'The signing key is not valid yet' : 'The server has no signing key';
  throw new ApiError(503, 'signing_unavailable', `${cause}, and serves nothing unsigned.`);
}

export class GetManifest extends Query<ManifestAnswer> {
  constructor(
    readonly actor: Actor,
    readonly query: ManifestQuery,
    readonly client: { readonly agentVersion: string | null; readonly hangUp: () => AbortSignal },
  ) {
    super();
  }
}

interface Draft {
  readonly claims: ManifestClaims;
  readonly policy: string;
}

@QueryHandler(GetManifest)
export class GetManifestHandler implements IQueryHandler<GetManifest> {
  constructor(
    @Inject(SIGNING_KEYS) private readonly signingKeys: SigningKeys,
    private readonly organisations: Organisations,
    private readonly keys: KeyRing,
    private readonly policies: Policies,
    private readonly watch: StreamWatch,
    private readonly fleet: Fleet,
  ) {}

  async execute({ actor, query, client }: GetManifest): Promise<ManifestAnswer> {
    const signer = usableSigner(this.signingKeys);
    const { have, revoked = false, wait = 0 } = query;
    const streams = [organisationStream(actor.orgId), keysStream(actor.orgId)];
    const { claims, policy } =
      wait === 0
        ? await this.draft(actor, query)
        : await this.watch.until(
            { streams, seconds: wait, signal: client.hangUp() },
            async () => this.draft(await this.stillHolding(actor), query),
            (draft) => draft.claims.policy_sha256 !== have || draft.claims.revoked !== revoked,
          );
    this.fleet.saw(claims, client.agentVersion);
    const changed = claims.policy_sha256 !== have;
    metrics.polls.inc({ answer: claims.revoked ? 'revoked' : changed ? 'changed' : 'unchanged' });
    return { manifest: signer.sign(MANIFEST_TYPE, claims), policy: changed ? policy : undefined };
  }

  private async stillHolding(actor: Actor): Promise<Actor> {
    const key = (await this.keys.current(actor.orgId)).byId.get(actor.credential.id);
    return key && hasEnded(key, Date.now()) ? { ...actor, ended: true } : actor;
  }

  private async draft(actor: Actor, { engine = 'claude-code', project: claimed }: ManifestQuery): Promise<Draft> {
    const userId = personOf(actor);
    const project = claimed ? normaliseProject(claimed) : null;
    // Taken before the state is confirmed: a manifest never claims to be fresher than its policy.
    const iat = Math.floor(Date.now() / 1000);
    const { state, position, last } = await this.organisations.current(actor.orgId);
    const cause = stoppageOf(state, userId) ?? (actor.ended ? 'key_revoked' : undefined);
    if (cause === undefined) assertPermitted(permissionsOf(state, actor), 'agentpolicy:use');
    const { text, sha256 } = cause ? DENY_EVERYTHING : this.policies.of(state, { userId, project, engine });
    const claims: ManifestClaims = {
      org_id: actor.orgId,
      sub: userId,
      key_id: actor.credential.id,
      project,
      engine,
      revision: position,
      head: last?.metadata.hash ?? '',
      iat,
      exp: iat + settingsOf(state).offline_grace_seconds,
      revoked: cause !== undefined,
      revoked_cause: cause,
      policy_sha256: sha256,
    };
    return { claims, policy: text };
  }
}
