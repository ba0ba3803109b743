import type { UseQueryResult } from '@tanstack/react-query';
import { api } from './client';
import { useRead } from './hooks';
import type { Settings } from './types';

export function useSettings(): UseQueryResult<Settings> {
  return useRead(['settings'], () => api.GET('/agent-policy/settings'));
}
