/** The open lesson. Which one it is, and the reader's place in it, are fields of the work. */
import { create } from 'zustand';
import { didYouMean } from '../core/support/nearest-names';
import { isSameWork, type Work } from '../link/work';
import type { Lesson, LessonProblem, LessonStep } from '../lessons/format/lesson';
import { MAX_LESSON_LENGTH, readLesson } from '../lessons/format/read';
import { attemptAt, changesTo, noteProgress, stepAt, type Place } from './lesson-progress';
import { giveConsent, hasConsent } from './my-pass/consent';
import { showPass } from './my-pass/user-pass';
import { notify } from './notices';
import { fetchSample, LESSONS } from './samples';
import { keyOfLesson, loadProgress, useProgress, type Attempt } from './saved/lesson-progress';
import { useView } from './view';
import {
  isEmpty,
  isLong,
  lessonPlaceOf,
  replaceWork,
  updateWork,
  userChanges,
  useWork,
  type LessonPlace,
  type OpenWork,
} from './work';

interface LessonState {
  /** The Markdown that `lesson` and `problem` are about. */
  readonly text?: string;
  /** How work names that lesson, and what its progress is kept under. */
  readonly named: LessonPlace;
  readonly key: string;
  /** While a teacher's text has a mistake, this is the last form of it that had none. */
  readonly lesson?: Lesson;
  readonly problem?: LessonProblem;
  readonly isEditing: boolean;
}

export const useLesson = create<LessonState>(() => ({ named: {}, key: '', isEditing: false }));

/** The passes of a built-in lesson come with the site, as the sample passes do. */
function allowPassesOf(builtIn: string): void {
  const lesson = readLesson(builtIn);
  const passes = ('steps' in lesson ? lesson.steps : []).flatMap((step) => {
    return [step.work.pass, answerOf(step).pass].filter((pass) => pass !== undefined);
  });
  for (const pass of passes) if (!hasConsent(pass)) giveConsent(pass);
}

/** The change to a step's work that its exercise gives as an answer. */
export function answerOf({ exercise }: LessonStep): Partial<Work> {
  if (!exercise?.answer) return {};
  const { edit, answer } = exercise;
  return { [edit]: edit === 'pipeline' ? answer.text : `${answer.text}\n` };
}

/** Gives nothing, and says why, if a built-in lesson cannot be had. */
async function textOf({ lesson, lessonText }: LessonPlace): Promise<string | undefined> {
  if (lessonText !== undefined || lesson === undefined) return lessonText;
  const listed = LESSONS.find(({ name }) => name === lesson);
  if (listed) {
    const text = await fetchSample(listed);
    if (text !== undefined) allowPassesOf(text);
    return text;
  }
  const hint = didYouMean(
    lesson,
    LESSONS.map(({ name }) => name),
  );
  notify({ tone: 'error', message: `There is no lesson called “${lesson}”${hint || '.'}` });
  return undefined;
}

function read(text: string, place: LessonPlace, keepsLastGood = false): void {
  const previous = useLesson.getState();
  if (text === previous.text && isSameLesson(place, previous.named)) return;
  const result = readLesson(text);
  const lastGood = keepsLastGood ? previous.lesson : undefined;
  const outcome =
    'steps' in result
      ? { lesson: result, problem: undefined }
      : { lesson: lastGood, problem: result };
  useLesson.setState({ text, named: lessonPlaceOf(place), key: keyOfLesson(place), ...outcome });
}

/** Reads the lesson that the work names, and leaves the playground as it is. */
export async function loadLesson(): Promise<void> {
  const place = lessonPlaceOf(useWork.getState().work);
  const [text] = await Promise.all([textOf(place), loadProgress()]);
  if (!isSameLesson(place, useWork.getState().work)) return;
  if (text === undefined) useLesson.setState({ text, lesson: undefined, problem: undefined });
  else read(text, place);
}

function isSameLesson(a: LessonPlace, b: LessonPlace): boolean {
  return a.lesson === b.lesson && a.lessonText === b.lessonText;
}

/** A link may name a step past the end. */
export function stepNumberIn({ steps }: Lesson, wanted = 1): number {
  return Math.min(wanted, steps.length);
}

/** Where the work is in its lesson, once that has been read. */
export function placeOf(work: LessonPlace): Place | undefined {
  const { lesson, named, key } = useLesson.getState();
  if (!lesson || !isSameLesson(work, named)) return undefined;
  return {
    key,
    lesson,
    lessonText: work.lessonText,
    number: stepNumberIn(lesson, work.lessonStep),
  };
}

function currentStep(): LessonStep | undefined {
  const place = placeOf(useWork.getState().work);
  return place && stepAt(place);
}

/** Whether the playground holds nothing but what `step` has set. */
function isUntouched(step: LessonStep | undefined): boolean {
  return step !== undefined && Object.keys(changesTo(step, useWork.getState())).length === 0;
}

interface Showing {
  /** What the reader has made of the scene. */
  readonly changes?: Partial<Work>;
  /** Whether the playground holds a step that can be had again, and so need not be kept. */
  readonly leavesNothing: boolean;
}

function show(scene: Partial<Work>, place: LessonPlace, showing: Showing): void {
  const { changes = {}, leavesNothing } = showing;
  const state = useWork.getState();
  const { work } = state;
  const base = scene.source === undefined ? work : { source: '' };
  const next: Work = { ...base, ...scene, ...changes, ...place };
  const isLeftOver =
    scene.source === undefined && (changes.pipeline ?? scene.pipeline) === undefined;
  const replacesWork =
    !leavesNothing && !isSameWork(work, { ...next, lessonText: work.lessonText });
  const isAnswer = Object.keys(changes).length > 0;
  const isOwn = isAnswer || scene.source === undefined || place.lessonText !== undefined;
  const title = `Lesson: ${useLesson.getState().lesson?.title ?? 'untitled'}`;
  replaceWork(next, replacesWork && !isEmpty(work) ? 'The lesson set the input.' : undefined, {
    followsRunLine: isLeftOver ? state.followsRunLine : undefined,
    origin: { kind: isOwn ? 'own' : 'lesson', title: place.lesson && title },
    // An answer has an entry already, and goes back to that.
    isSameEntry: leavesNothing && !isAnswer,
  });
  if (next.pass !== undefined && next.pass !== work.pass) showPass();
  useView.setState({ prefersComparison: true });
}

/** Shows a step of the lesson that has been read, with the reader's answer if they have one. */
function showStep(wanted: LessonPlace, leavesNothing: boolean): void {
  const place = placeOf(wanted);
  const named = { ...lessonPlaceOf(wanted), lessonStep: place?.number ?? 1 };
  const changes = place && attemptAt(place)?.changes;
  show(place ? stepAt(place).work : {}, named, { changes, leavesNothing });
  if (place && !useLesson.getState().isEditing) noteProgress(place);
}

/** Without a step, it opens at the one that the reader left it at. */
export async function openLesson(wanted: LessonPlace, isEditing = false): Promise<boolean> {
  const [text] = await Promise.all([textOf(wanted), loadProgress()]);
  if (text === undefined) return false;
  const leavesNothing =
    useWork.getState().work.lessonText === undefined && isUntouched(currentStep());
  read(text, wanted);
  const { lesson, key } = useLesson.getState();
  useLesson.setState({ isEditing: isEditing || !lesson });
  const lessonStep = wanted.lessonStep ?? useProgress.getState().lessons.get(key)?.step;
  showStep({ ...wanted, lessonStep }, leavesNothing);
  return true;
}

/** A bug report in Markdown is not a lesson, and has IR to be taken out of it. */
export async function isLessonFile(file: File): Promise<boolean> {
  const opening = await file.slice(0, MAX_LESSON_LENGTH).text();
  return /^(```|~~~)[`~ ]*(\w+ )?set\b/m.test(opening);
}

export async function openLessonFile(file: File): Promise<void> {
  // No character takes more than three bytes for each unit that it adds to a length.
  await openLesson({ lessonText: await file.slice(0, 3 * MAX_LESSON_LENGTH + 4).text() });
}

export function goToStep(lessonStep: number): void {
  if (!useLesson.getState().lesson?.steps[lessonStep - 1]) return;
  showStep({ ...useWork.getState().work, lessonStep }, isUntouched(currentStep()));
}

export function walkLesson(distance: 1 | -1): void {
  const { lesson } = useLesson.getState();
  if (lesson) goToStep(stepNumberIn(lesson, useWork.getState().work.lessonStep) + distance);
}

/** Sets the playground as the step has it, with `changes` on top. */
export function resetStep(changes: Partial<Work> = {}): void {
  const { work } = useWork.getState();
  const place = placeOf(work);
  if (!place) return;
  const step = stepAt(place);
  show(step.work, lessonPlaceOf(work), { changes, leavesNothing: isUntouched(step) });
  if (step.exercise && !useLesson.getState().isEditing) noteProgress(place, { changes });
}

export function closeLesson(): void {
  const { work, followsRunLine, origin } = useWork.getState();
  const message = work.lessonText === undefined ? undefined : 'Closed the lesson.';
  replaceWork({ ...work, ...lessonPlaceOf({}) }, message, { followsRunLine, origin });
  useLesson.setState({ isEditing: false });
}

/** Takes the teacher's text, and shows the step that has the line `caretLine` of it. */
export function editLesson(lessonText: string, caretLine: number): void {
  const left = currentStep();
  const leavesNothing = isUntouched(left);
  useLesson.setState({ isEditing: true });
  if (lessonText !== useLesson.getState().text) {
    read(lessonText, { lessonText }, true);
    updateWork({ lesson: undefined, lessonText });
  }
  const steps = useLesson.getState().lesson?.steps ?? [];
  const index = Math.max(
    0,
    steps.findLastIndex(({ line }) => line <= caretLine),
  );
  const place = { ...lessonPlaceOf(useWork.getState().work), lessonStep: index + 1 };
  const scene = steps.at(index)?.work;
  const isOtherScene = scene && JSON.stringify(scene) !== JSON.stringify(left?.work);
  if (isOtherScene) show(scene, place, { leavesNothing });
  else updateWork(place);
}

/** Keeps the verdict on an answer to the exercise at `place`, which the reader may have left. */
export function noteMark(
  place: Place,
  state: OpenWork,
  marked: NonNullable<Attempt['marked']>,
): void {
  const isSolved = marked.mark.isRight || attemptAt(place)?.isSolved;
  const changes = attemptAt(place)?.changes ?? changesTo(stepAt(place), state);
  noteProgress(place, { changes, marked, isSolved });
}

// What the reader does to an exercise is their answer. What a link brings is somebody else's.
useWork.subscribe((state, previous) => {
  const { work, origin } = state;
  const place = placeOf(work);
  if (!place || !stepAt(place).exercise || useLesson.getState().isEditing) return;
  if (
    origin.kind !== 'own' ||
    isLong(work.source) ||
    userChanges(state, previous.work).length === 0
  )
    return;
  noteProgress(place, { changes: changesTo(stepAt(place), state) });
});
