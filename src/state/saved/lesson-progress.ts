/** How far the reader has come in each lesson, with their answers and the verdicts on them. */
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { update } from 'idb-keyval';
import * as v from 'valibot';
import { create } from 'zustand';
import { WorkSchema } from '../../link/work';
import { IS_EMBEDDED } from '../embedding';
import type { LessonPlace } from '../work';
import { allOfKind, database, reportStorageFailure } from './storage';

const AttemptSchema = v.object({
  /** The fields that the reader has changed from what the step sets. */
  changes: v.partial(WorkSchema),
  /** The last verdict, and the answer that it is about. */
  marked: v.optional(
    v.object({
      answer: v.string(),
      mark: v.object({
        isRight: v.boolean(),
        message: v.string(),
        evidence: v.optional(v.pipe(v.array(v.string()), v.readonly())),
      }),
    }),
  ),
  /** Whether any answer has been right. */
  isSolved: v.optional(v.boolean()),
});

export const ProgressSchema = v.object({
  key: v.string(),
  savedAt: v.number(),
  title: v.string(),
  /** That of a teacher's lesson, so that the menu can open it again. */
  lessonText: v.optional(v.string()),
  step: v.pipe(v.number(), v.integer(), v.minValue(1)),
  stepCount: v.number(),
  /** Whether every exercise has been solved, or with no exercises the last step reached. */
  isDone: v.boolean(),
  /** By the title of their step, which stays the same when a lesson gains steps. */
  attempts: v.array(v.tuple([v.string(), AttemptSchema])),
});

export type Attempt = v.InferOutput<typeof AttemptSchema>;
export type Progress = v.InferOutput<typeof ProgressSchema>;

export const useProgress = create<{ readonly lessons: ReadonlyMap<string, Progress> }>(() => ({
  lessons: new Map(),
}));

/** A built-in lesson goes by its name, and a teacher's by its text. */
export function keyOfLesson({ lesson = '', lessonText }: LessonPlace): string {
  return lessonText === undefined ? lesson : bytesToHex(sha256(utf8ToBytes(lessonText)));
}

function remember(...newer: Progress[]): void {
  const lessons = new Map(useProgress.getState().lessons);
  for (const progress of newer) {
    const known = lessons.get(progress.key);
    if (!known || known.savedAt <= progress.savedAt) lessons.set(progress.key, progress);
  }
  useProgress.setState({ lessons });
}

/** Another tab may have added to it since the last time. */
export async function loadProgress(): Promise<void> {
  if (IS_EMBEDDED) return;
  remember(...((await allOfKind('lesson', ProgressSchema).catch(reportStorageFailure)) ?? []));
}

/** `change` is also made to the stored record, so that what another tab has put there stays. */
export async function changeProgress(
  key: string,
  change: (old: Progress | undefined) => Progress,
): Promise<void> {
  remember(change(useProgress.getState().lessons.get(key)));
  if (IS_EMBEDDED) return;
  const changeStored = (old: unknown): Progress => {
    const { success, output } = v.safeParse(ProgressSchema, old);
    return change(success ? output : undefined);
  };
  await update(['lesson', key], changeStored, database).catch(reportStorageFailure);
}
