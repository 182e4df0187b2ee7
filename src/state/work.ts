/** The user's work: the text, the pipeline, and what is being looked at. */
import { create } from 'zustand';
import type { Work } from '../link/format';
import type { Edit } from '../workers/language/protocol';
import { IS_READ_ONLY } from './embedding';
import { notify } from './notices';

export interface WorkState {
  /** Its `pipeline` and `flags` are those in force, even when they came from a RUN line. */
  readonly work: Work;
  /** True until the user edits the pipeline or the flags. */
  readonly followsRunLine: boolean;
  /** Goes up when the text is replaced by another, which leaves the old one in Recent. */
  readonly edition: number;
  /** What the last typing did to the text, one edit after another. A new array each time. */
  readonly keystroke?: readonly Edit[];
}

export const useWork = create<WorkState>(() => ({
  work: { source: '' },
  followsRunLine: true,
  edition: 0,
}));

const LONG_TEXT = 500_000;

/**
 * Whether a text is too long to be read, copied or saved at each key. The editor hands it over as
 * pieces that JavaScript joins only when something looks inside, even at its first character.
 */
export function isLong(source: string): boolean {
  return source.length > LONG_TEXT;
}

export function isBlank(source: string): boolean {
  return !isLong(source) && source.trim() === '';
}

export type LessonPlace = Pick<Work, 'lesson' | 'lessonText' | 'lessonStep'>;

export function lessonPlaceOf({ lesson, lessonText, lessonStep }: LessonPlace): LessonPlace {
  return { lesson, lessonText, lessonStep };
}

export function hasLesson({ lesson, lessonText }: LessonPlace): boolean {
  return (lesson ?? lessonText) !== undefined;
}

/** In a read-only frame, says so. */
function refusesEdits(): boolean {
  const message = 'This example is read-only. Choose Open in irlab to change it.';
  if (IS_READ_ONLY) notify({ tone: 'info', message });
  return IS_READ_ONLY;
}

export function updateWork(changes: Partial<Work>): void {
  useWork.setState(({ work }) => ({ work: { ...work, ...changes } }));
}

/** For the user's own typing. Without `keystroke`, anything may have changed. */
export function editSource(source: string, keystroke?: readonly Edit[]): void {
  useWork.setState(({ work }) => ({ work: { ...work, source }, keystroke }));
}

let typedFlags: string | undefined;

/** Flags that the user did not type came with a text, and must not outlive it. */
export function hasTypedFlags({ flags }: Work): boolean {
  return flags === typedFlags;
}

/** For the user's own edits of the pipeline or the flags. */
export function editCommand(changes: Pick<Work, 'pipeline' | 'flags'>): void {
  if (refusesEdits()) return;
  typedFlags = changes.flags ?? typedFlags;
  useWork.setState(({ work }) => ({
    work: { ...work, ...changes, ignoredFlags: undefined, step: undefined, rewrite: undefined },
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
  if (refusesEdits()) return;
  const { work, followsRunLine } = useWork.getState();
  replaceWork({ ...work, source }, announcement, followsRunLine);
}

/** Replaces the text by an unrelated one. Its RUN line, if it has one, takes over the pipeline. */
export function openSource(source: string, announcement?: string): void {
  if (refusesEdits()) return;
  const { work } = useWork.getState();
  const { pipeline, tab, pass } = work;
  const flags = hasTypedFlags(work) ? work.flags : undefined;
  replaceWork({ source, pipeline, flags, tab, pass, ...lessonPlaceOf(work) }, announcement, true);
}
