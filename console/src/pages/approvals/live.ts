import { useDocumentVisibility } from '@mantine/hooks';
import { useEffect, useState } from 'react';
import { api, bodyOf } from '../../api/client';
import { queryClient } from '../../api/hooks';

const WAIT_SECONDS = 25;
const RETRY_MS = 3000;
const PAUSE_MS = 300;

async function follow(signal: AbortSignal, setConnected: (connected: boolean) => void): Promise<void> {
  let have: string | undefined;
  while (!signal.aborted) {
    const query = { status: 'pending', have, wait: have ? WAIT_SECONDS : 0 } as const;
    const page = await bodyOf(api.GET('/agent-policy/approvals', { params: { query }, signal })).catch(() => undefined);
    if (signal.aborted) return;
    setConnected(page !== undefined);
    // Also when the wait ran out, for a change that the watched page does not show.
    if (page) void queryClient.invalidateQueries({ queryKey: ['approvals'] });
    have = page?.digest;
    await new Promise((resume) => setTimeout(resume, page ? PAUSE_MS : RETRY_MS));
  }
}

/** Reads the approvals again whenever the queue changes, and says whether it can. A hidden tab holds no connection. */
export function useLiveApprovals(): boolean {
  const [connected, setConnected] = useState(true);
  const visible = useDocumentVisibility() === 'visible';
  useEffect(() => {
    const stop = new AbortController();
    if (visible) void follow(stop.signal, setConnected);
    return () => stop.abort();
  }, [visible]);
  return connected;
}
