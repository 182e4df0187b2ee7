/** Short messages that appear over the page. */
import { create } from 'zustand';

export interface Notice {
  readonly id: number;
  /** An error or an offer stays until it is dismissed. */
  readonly tone: 'info' | 'offer' | 'error';
  readonly message: string;
  readonly action?: { readonly label: string; readonly run: () => void };
}

export const useNotices = create<{ notices: readonly Notice[] }>(() => ({ notices: [] }));

let lastId = 0;

/** A new notice takes the place of older news, but not of other errors and offers. */
export function notify(notice: Omit<Notice, 'id'>): void {
  useNotices.setState(({ notices }) => {
    const kept = notices.filter((old) => old.tone !== 'info' && old.message !== notice.message);
    return { notices: [...kept, { ...notice, id: ++lastId }] };
  });
}

export function dismiss(id: number): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}
