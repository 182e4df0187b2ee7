import type { ExaminerApi } from '../lesson/protocol';
import LessonWorker from '../lesson/lesson.worker?worker';
import { PipelineWorker } from './pipeline-worker';

export const lessonWorker = new PipelineWorker<ExaminerApi>(
  'lesson',
  () => new LessonWorker({ name: 'lesson' }),
);
