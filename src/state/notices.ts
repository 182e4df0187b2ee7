/** Short messages that appear over the page. */
import { create } from 'zustand';

export interface Notice {
  readonly id: number;
  /** News goes by itself, an error when the user moves on, and an offer only if dismissed. */
  readonly tone: 'info' | 'offer' | 'error';
  readonly message: string;
  readonly action?: { readonly label: string; readonly run: () => void };
}

export const useNotices = create<{ notices: readonly Notice[] }>(() => ({ notices: [] }));

let lastId = 0;

/** A new notice takes the place of all older ones but offers, so that they never pile up. */
export function notify(notice: Omit<Notice, 'id'>): void {
  useNotices.setState(({ notices }) => {
    const kept = notices.filter((old) => old.tone === 'offer' && old.message !== notice.message);
    return { notices: [...kept, { ...notice, id: ++lastId }] };
  });
}

function dismissWhere(isOver: (notice: Notice) => boolean): void {
  const { notices } = useNotices.getState();
  if (notices.some(isOver)) useNotices.setState({ notices: notices.filter((one) => !isOver(one)) });
}

export function dismiss(id: number): void {
  dismissWhere((notice) => notice.id === id);
}

export function dismissNews(): void {
  dismissWhere(({ tone }) => tone === 'info');
}

export function dismissErrors(): void {
  dismissWhere(({ tone }) => tone === 'error');
}
