import { createContext, use, useCallback, useSyncExternalStore } from 'react';
import { usePreferences } from '../../state/preferences';

function useMediaQuery(query: string): boolean {
  const subscribe = useCallback(
    (onChange: () => void) => {
      const list = matchMedia(query);
      list.addEventListener('change', onChange);
      return () => list.removeEventListener('change', onChange);
    },
    [query],
  );
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}

/** Set around a pane that has too little room, though the window may have plenty. */
export const IsCramped = createContext(false);

/** Whether there is room for only one column: in the window, or inside `IsCramped` in the pane. */
export function useIsNarrow(): boolean {
  const isCramped = use(IsCramped);
  return useMediaQuery('(width < 800px)') || isCramped;
}

export function useIsDark(): boolean {
  const theme = usePreferences((preferences) => preferences.theme);
  const systemIsDark = useMediaQuery('(prefers-color-scheme: dark)');
  return theme === 'system' ? systemIsDark : theme === 'dark';
}
