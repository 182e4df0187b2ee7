/** The user's work: the text, the pipeline, and what is being looked at. */
import { create } from 'zustand';
import { differences, isSameWork, setupOf, type Field, type Work } from '../link/work';
import type { Edit } from '../workers/language/protocol';
import { IS_READ_ONLY } from './embedding';
import { dismissNews, notify } from './notices';
import type { Entry } from './saved/entries';
import { isSaving } from './saved/storage';

/** All that it takes to bring work back as it was. */
export interface OpenWork {
  /** Its `pipeline` and `flags` are those in force, even when they came from a RUN line. */
  readonly work: Work;
  /** True until the user edits the pipeline or the flags. */
  readonly followsRunLine: boolean;
  /** Where it came from. The user's first change makes it their own. */
  readonly origin: Pick<Entry, 'kind' | 'title'>;
}

export interface WorkState extends OpenWork {
  /** Goes up when the work is replaced by other work. */
  readonly edition: number;
  /** Goes up with `edition`, unless the old work is not worth keeping in Recent. */
  readonly entry: number;
  /** What the last typing did to the text, one edit after another. A new array each time. */
  readonly keystroke?: readonly Edit[];
}

export const useWork = create<WorkState>(() => ({
  work: { source: '' },
  followsRunLine: true,
  origin: { kind: 'own' },
  edition: 0,
  entry: 0,
}));

export function isLongLength(length: number): boolean {
  return length > 500_000;
}

/**
 * Whether a text is too long to be read, copied or saved at each key. The editor hands it over as
 * pieces that JavaScript joins only when something looks inside, even at its first character.
 */
export function isLong(source: string): boolean {
  return isLongLength(source.length);
}

export function isBlank(source: string): boolean {
  return !isLong(source) && source.trim() === '';
}

/** Whether there is nothing in it that is worth keeping. */
export function isEmpty({ source, pass = '', lessonText = '', after = '' }: Work): boolean {
  return [source, pass, lessonText, after].every(isBlank);
}

/** The fields in which the work differs from `other`, but for those that a RUN line fills in. */
export function userChanges({ work, followsRunLine }: OpenWork, other: Partial<Work>): Field[] {
  const isFilledIn = (field: Field): boolean => field === 'pipeline' || field === 'flags';
  return differences(work, other).filter((field) => !(followsRunLine && isFilledIn(field)));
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

function change(changes: Partial<Work>, others?: Partial<WorkState>): void {
  useWork.setState((previous) => {
    const next = { ...previous, ...others, work: { ...previous.work, ...changes } };
    const becomesOwn = next.origin.kind !== 'own' && userChanges(next, previous.work).length > 0;
    return becomesOwn ? { ...next, origin: { ...next.origin, kind: 'own' } } : next;
  });
}

export function updateWork(changes: Partial<Work>): void {
  change(changes);
}

/** For the user's own typing. Without `keystroke`, anything may have changed. */
export function editSource(source: string, keystroke?: readonly Edit[]): void {
  change({ source }, { keystroke });
}

let typedFlags: string | undefined;

/** Flags that the user did not type came with a text, and must not outlive it. */
export function hasTypedFlags({ flags }: Work): boolean {
  return flags === typedFlags;
}

let pipelineOfRunLine: string | undefined;

export function noteRunLine(pipeline: string): void {
  pipelineOfRunLine = pipeline;
}

/** A pipeline that an earlier text's RUN line filled in was not chosen for C, so `-O2` takes its place. */
export function pipelineForC({ pipeline }: Work): string {
  return pipeline && pipeline !== pipelineOfRunLine ? pipeline : 'default<O2>';
}

/** For the user's own edits of the pipeline or the flags. */
export function editCommand(changes: Pick<Work, 'pipeline' | 'flags'>): void {
  if (refusesEdits()) return;
  typedFlags = changes.flags ?? typedFlags;
  if (changes.pipeline !== undefined) pipelineOfRunLine = undefined;
  const outdated = {
    ignoredFlags: undefined,
    step: undefined,
    invocation: undefined,
    rewrite: undefined,
  };
  change({ ...changes, ...outdated }, { followsRunLine: false });
}

export function followRunLine(): void {
  useWork.setState({ followsRunLine: true });
}

interface Replacement {
  /** By default, whether the work names no pipeline. */
  readonly followsRunLine?: boolean;
  /** By default, it is the user's own. */
  readonly origin?: OpenWork['origin'];
  /** Set if the old work need not stay in Recent. */
  readonly isSameEntry?: boolean;
}

function open(next: OpenWork, announcement?: string, isSameEntry = false): void {
  const previous = useWork.getState();
  const entry = previous.entry + (isSameEntry ? 0 : 1);
  useWork.setState({ ...next, edition: previous.edition + 1, entry });
  if (announcement === undefined) return;
  if (isEmpty(previous.work)) return notify({ tone: 'info', message: announcement });
  const isKept = isSaving() && !isSameEntry && !isSameWork(previous.work, next.work);
  notify({
    tone: 'info',
    message: isKept ? `${announcement} Your earlier work is in Recent.` : announcement,
    action: { label: 'Undo', run: () => restoreWork(previous) },
  });
}

/** Puts other work in the place of the user's. With `announcement`, says so and offers Undo. */
export function replaceWork(work: Work, announcement?: string, how: Replacement = {}): void {
  const { followsRunLine = work.pipeline === undefined, origin = { kind: 'own' } } = how;
  dismissNews();
  open({ work, followsRunLine, origin }, announcement, how.isSameEntry);
}

/** Brings back work that was open before. */
export function restoreWork(earlier: OpenWork, announcement?: string): void {
  const { work, followsRunLine, origin } = earlier;
  dismissNews();
  open({ work, followsRunLine, origin }, announcement);
}

/** Replaces the work by a changed form of it, and keeps all else. */
export function reviseWork(changes: Partial<Work>, announcement?: string): void {
  const { work, followsRunLine, origin } = useWork.getState();
  const revised = { ...work, ...changes };
  open({ work: revised, followsRunLine, origin: { ...origin, kind: 'own' } }, announcement);
}

/** Replaces the text by a changed form of it, and keeps the pipeline and the view. */
export function reviseSource(source: string, announcement?: string): void {
  if (!refusesEdits()) reviseWork({ source }, announcement);
}

const SIGN_OF_IR =
  /^\s*(define |declare |target (triple|datalayout)|source_filename|; ModuleID|[%@!]\S+ = |body: +\||---$)/m;

/** A file goes by its name. What is pasted over C is C too, unless it is plainly IR. */
function languageOf(source: string, fileName: string | undefined, old: Work): Work['language'] {
  if (fileName === undefined)
    return old.language && !SIGN_OF_IR.test(source) ? old.language : undefined;
  if (/\.[chi]$/.test(fileName)) return 'c';
  return /\.(cpp|cc|cxx|hpp|ii|C)$/.test(fileName) ? 'c++' : undefined;
}

/** Replaces the text by an unrelated one. Its RUN line, if it has one, takes over the pipeline. */
export function openSource(source: string, announcement?: string, title?: string): void {
  if (refusesEdits()) return;
  const { work } = useWork.getState();
  const flags = hasTypedFlags(work) ? work.flags : undefined;
  const language = languageOf(source, title, work);
  const compiling = language && {
    language,
    compilerFlags: work.compilerFlags,
    pipeline: pipelineForC(work),
  };
  const next = {
    source,
    ...setupOf(work),
    ...compiling,
    flags,
    tab: work.tab,
    ...lessonPlaceOf(work),
  };
  replaceWork(next, announcement, { followsRunLine: true, origin: { kind: 'own', title } });
}
