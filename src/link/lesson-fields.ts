import { wishedName, wishedNumber } from './wishes';

/** What a link holds of a lesson. */
export const LESSON_FIELDS = {
  /** The name of a built-in lesson. */
  lesson: wishedName,
  /** The Markdown of somebody's own lesson. It wins over `lesson`. */
  lessonText: wishedName,
  /** Counts the lesson's steps from 1. */
  lessonStep: wishedNumber,
};
