/** The pane that the user has given the whole window, if any. */
import { create } from 'zustand';
import { useCursor } from './cursor';
import { useUserPass } from './my-pass/user-pass';
import { hasLesson, useWork } from './work';

export type PaneName = 'lesson' | 'input' | 'results';

export const useWholeWindow = create<{ pane?: PaneName }>(() => ({}));

export function giveWholeWindow(pane: PaneName | undefined): void {
  useWholeWindow.setState({ pane });
}

/** What another pane is asked to show must not stay hidden behind this one. */
function uncover(wanted: PaneName): void {
  if (useWholeWindow.getState().pane !== wanted) giveWholeWindow(undefined);
}

useCursor.subscribe(() => uncover('input'));
useUserPass.subscribe(({ wanted, isWaiting }, previous) => {
  if ((wanted && wanted !== previous.wanted) || (isWaiting && !previous.isWaiting))
    uncover('input');
});
useWork.subscribe(({ work }) => {
  if (useWholeWindow.getState().pane === 'lesson' && !hasLesson(work)) giveWholeWindow(undefined);
});
