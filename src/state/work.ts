/** The user's work: the text, the pipeline, and what is being looked at. */
import { create } from 'zustand';
import type { Work } from '../link/format';
import { notify } from './notices';

export interface WorkState {
  /** Its `pipeline` and `flags` are those in force, even when they came from a RUN line. */
  readonly work: Work;
  /** True until the user edits the pipeline or the flags. */
  readonly followsRunLine: boolean;
  /** Goes up when the text is replaced by another, which leaves the old one in Recent. */
  readonly edition: number;
}

export const useWork = create<WorkState>(() => ({
  work: { source: '' },
  followsRunLine: true,
  edition: 0,
}));

export function updateWork(changes: Partial<Work>): void {
  useWork.setState(({ work }) => ({ work: { ...work, ...changes } }));
}

/** For the user's own edits of the pipeline or the flags. */
export function editCommand(changes: Pick<Work, 'pipeline' | 'flags'>): void {
  useWork.setState(({ work }) => ({
    work: { ...work, ...changes, step: undefined, rewrite: undefined },
    followsRunLine: false,
  }));
}

export function followRunLine(): void {
  useWork.setState({ followsRunLine: true });
}

/** Puts other work in the place of the user's. With `announcement`, says so and offers Undo. */
export function replaceWork(
  work: Work,
  announcement?: string,
  followsRunLine = work.pipeline === undefined,
): void {
  const previous = useWork.getState();
  useWork.setState({ work, followsRunLine, edition: previous.edition + 1 });
  if (announcement === undefined) return;
  const undo = (): void => replaceWork(previous.work, undefined, previous.followsRunLine);
  const action = previous.work.source === '' ? undefined : { label: 'Undo', run: undo };
  notify({ tone: 'info', message: announcement, action });
}

/** Replaces the text by a changed form of it, and keeps the pipeline and the view. */
export function reviseSource(source: string, announcement?: string): void {
  const { work, followsRunLine } = useWork.getState();
  replaceWork({ ...work, source }, announcement, followsRunLine);
}

/** Replaces the text by an unrelated one. Its RUN line, if it has one, takes over the pipeline. */
export function openSource(source: string, announcement?: string): void {
  const { pipeline, flags, tab } = useWork.getState().work;
  replaceWork({ source, pipeline, flags, tab }, announcement, true);
}
