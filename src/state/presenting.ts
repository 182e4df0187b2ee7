import { create } from 'zustand';

export const usePresenting = create<{ isPresenting: boolean }>(() => ({ isPresenting: false }));

export function setPresenting(isPresenting: boolean): void {
  usePresenting.setState({ isPresenting });
}
