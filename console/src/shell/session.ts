import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, bodyOf, connect, server } from '../api/client';
import type { Schemas } from '../api/types';

export type Session = NonNullable<Schemas['SignInState']['session']>;

/** Where the organisation in use is remembered, so that a member of several returns to it. */
export const LAST_ORGANISATION = 'govern-organisation';

let session: Session | null = null;

/** Null when signed out. Permissions are read again from time to time, and the session only once. */
export function useSignedIn(): UseQueryResult<{ session: Session; me: Schemas['Me'] } | null> {
  return useQuery({
    queryKey: ['me'],
    queryFn: async () => {
      if (!session) {
        session = (await bodyOf(server.GET('/auth/session'))).session;
        if (!session) return null;
        connect(session);
        localStorage.setItem(LAST_ORGANISATION, session.org_id);
      }
      return { session, me: await bodyOf(api.GET('/me')) };
    },
    refetchInterval: 60_000,
  });
}
