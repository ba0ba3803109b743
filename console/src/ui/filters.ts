import { useSearchParams } from 'react-router';

export interface Filters<Values> {
  readonly values: Values;
  readonly active: boolean;
  readonly set: (change: Values) => void;
  readonly clear: () => void;
  /** The props of an input that edits one filter. */
  readonly bind: <Key extends keyof Values>(
    key: Key,
  ) => { value: Values[Key]; onChange: (value?: Values[Key]) => void };
}

/** Filters that live in the URL, so that a view can be shared. The server judges their values. */
export function useFilters<Values extends Partial<Record<keyof Values, string>>>(
  keys: readonly (keyof Values & string)[],
): Filters<Values> {
  const [search, setSearch] = useSearchParams();
  const present = keys.filter((key) => search.get(key));
  const values = Object.fromEntries(present.map((key) => [key, search.get(key)])) as Values;
  const set = (change: object): void => {
    // The address itself, since another filter may have changed since this render.
    const next = new URLSearchParams(location.search);
    for (const [key, value] of Object.entries(change)) {
      if (value) next.set(key, value as string);
      else next.delete(key);
    }
    setSearch(next, { replace: true, preventScrollReset: true });
  };
  return {
    values,
    active: present.length > 0,
    set,
    clear: () => set(Object.fromEntries(keys.map((key) => [key, undefined]))),
    bind: (key) => ({ value: values[key], onChange: (value) => set({ [key]: value }) }),
  };
}
