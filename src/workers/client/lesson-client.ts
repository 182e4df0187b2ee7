import type { ExaminerApi } from '../lesson-protocol';
import LessonWorker from '../lesson.worker?worker';
import { WorkerHandle } from './worker-handle';

export const lessonWorker = new WorkerHandle<ExaminerApi>(
  () => new LessonWorker({ name: 'lesson' }),
);
