/** What a link holds of a lesson. */
export const LESSON_FIELDS = {};
