import { useEffect } from 'react';
import { create } from 'zustand';

/** Set while the open tab shows one function only, which it may have chosen by itself. */
export const useSoleFunction = create<{ name?: string }>(() => ({}));

/** For such a tab, so that the picker names what is on the screen. */
export function useShowsOnly(name: string | undefined): void {
  useEffect(() => {
    useSoleFunction.setState({ name });
    return () => useSoleFunction.setState({ name: undefined });
  }, [name]);
}
