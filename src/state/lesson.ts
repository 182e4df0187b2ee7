/** The open lesson. Which one it is, and the reader's place in it, are fields of the work. */
import { create } from 'zustand';
import { didYouMean } from '../core/support/nearest-names';
import type { Work } from '../link/format';
import type { Lesson, LessonProblem, LessonStep } from '../lessons/format/lesson';
import { MAX_LESSON_LENGTH, readLesson } from '../lessons/format/read';
import { IS_EMBEDDED } from './embedding';
import { giveConsent, hasConsent } from './my-pass/consent';
import { showPass } from './my-pass/user-pass';
import { notify } from './notices';
import { fetchSample, LESSONS } from './samples';
import { inSameEntry } from './saved-work';
import { useView } from './view';
import { lessonPlaceOf, replaceWork, updateWork, useWork, type LessonPlace } from './work';

interface LessonState {
  /** The Markdown that `lesson` and `problem` are about. */
  readonly text?: string;
  /** While a teacher's text has a mistake, this is the last form of it that had none. */
  readonly lesson?: Lesson;
  readonly problem?: LessonProblem;
  readonly isEditing: boolean;
}

export const useLesson = create<LessonState>(() => ({ isEditing: false }));

/** What the reader had written in each exercise that they left. */
const attempts = new WeakMap<LessonStep, Work>();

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

function read(text: string, keepsLastGood = false): void {
  const previous = useLesson.getState();
  if (text === previous.text) return;
  const result = readLesson(text);
  if ('steps' in result) useLesson.setState({ text, lesson: result, problem: undefined });
  else
    useLesson.setState({
      text,
      lesson: keepsLastGood ? previous.lesson : undefined,
      problem: result,
    });
}

/** Reads the lesson that the work names, and leaves the playground as it is. */
export async function loadLesson(): Promise<void> {
  const place = lessonPlaceOf(useWork.getState().work);
  const text = await textOf(place);
  if (!isOpen(place)) return;
  if (text === undefined) useLesson.setState({ text, lesson: undefined, problem: undefined });
  else read(text);
}

function isOpen({ lesson, lessonText }: LessonPlace): boolean {
  const { work } = useWork.getState();
  return work.lesson === lesson && work.lessonText === lessonText;
}

/** A link may name a step past the end. */
export function stepNumberIn({ steps }: Lesson, wanted = 1): number {
  return Math.min(wanted, steps.length);
}

function currentStep(): LessonStep | undefined {
  const { lesson } = useLesson.getState();
  return lesson?.steps[stepNumberIn(lesson, useWork.getState().work.lessonStep) - 1];
}

/** The source, and whatever else takes several lines to write, such as a pass. */
function hasTextsBeyond(work: Work, other: Partial<Work> = {}): boolean {
  return Object.entries(work).some(([name, value]) => {
    if (name === 'lessonText' || typeof value !== 'string' || value.trim() === '') return false;
    return (name === 'source' || value.includes('\n')) && value !== other[name as keyof Work];
  });
}

const REPLACED = IS_EMBEDDED
  ? 'The lesson replaced your text.'
  : 'The lesson set the input. Your text is in Recent.';

/** `left` is the step that the playground was last set for, if its text need not be kept. */
function show(scene: Partial<Work>, place: LessonPlace, left?: LessonStep): void {
  const { work } = useWork.getState();
  const next: Work = {
    ...(scene.source === undefined ? work : { source: '' }),
    ...scene,
    ...place,
  };
  const losesText = hasTextsBeyond(work, left?.work) && hasTextsBeyond(work, next);
  const isLeftOver = scene.source === undefined && scene.pipeline === undefined;
  const follows = isLeftOver ? useWork.getState().followsRunLine : undefined;
  const replace = (): void => replaceWork(next, losesText ? REPLACED : undefined, follows);
  // Were each step to leave an entry, one lesson would push the reader's own work out of Recent.
  if (left && !losesText) inSameEntry(replace);
  else replace();
  if (next.pass !== undefined && next.pass !== work.pass) showPass();
  useView.setState({ prefersComparison: true });
}

export async function openLesson(wanted: LessonPlace, isEditing = false): Promise<boolean> {
  const text = await textOf(wanted);
  if (text === undefined) return false;
  // A built-in lesson can be had again, so an untouched step of one need not be kept.
  const left = useWork.getState().work.lesson === undefined ? undefined : currentStep();
  read(text);
  const { lesson } = useLesson.getState();
  const lessonStep = lesson ? stepNumberIn(lesson, wanted.lessonStep) : 1;
  useLesson.setState({ isEditing: isEditing || !lesson });
  show(lesson?.steps[lessonStep - 1].work ?? {}, { ...lessonPlaceOf(wanted), lessonStep }, left);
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
  const step = useLesson.getState().lesson?.steps[lessonStep - 1];
  if (!step) return;
  const { work } = useWork.getState();
  const left = currentStep();
  if (left?.exercise) attempts.set(left, work);
  show(attempts.get(step) ?? step.work, { ...lessonPlaceOf(work), lessonStep }, left);
}

export function walkLesson(distance: 1 | -1): void {
  const { lesson } = useLesson.getState();
  if (lesson) goToStep(stepNumberIn(lesson, useWork.getState().work.lessonStep) + distance);
}

/** Sets the playground as the step has it, with `changes` on top. */
export function resetStep(changes: Partial<Work> = {}): void {
  const step = currentStep();
  if (step) show({ ...step.work, ...changes }, lessonPlaceOf(useWork.getState().work), step);
}

export function closeLesson(): void {
  const { work, followsRunLine } = useWork.getState();
  const isOwn = work.lessonText !== undefined && !IS_EMBEDDED;
  const message = isOwn ? 'Closed the lesson. It is in Recent.' : undefined;
  replaceWork({ ...work, ...lessonPlaceOf({}) }, message, followsRunLine);
  useLesson.setState({ isEditing: false });
}

/** Takes the teacher's text, and shows the step that has the line `caretLine` of it. */
export function editLesson(lessonText: string, caretLine: number): void {
  const left = currentStep();
  const isChanged = lessonText !== useLesson.getState().text;
  read(lessonText, true);
  useLesson.setState({ isEditing: true });
  if (isChanged) updateWork({ lesson: undefined, lessonText });
  const steps = useLesson.getState().lesson?.steps ?? [];
  const index = Math.max(
    0,
    steps.findLastIndex(({ line }) => line <= caretLine),
  );
  const place = { ...lessonPlaceOf(useWork.getState().work), lessonStep: index + 1 };
  const scene = steps.at(index)?.work;
  if (scene && JSON.stringify(scene) !== JSON.stringify(left?.work)) show(scene, place, left);
  else updateWork(place);
}
