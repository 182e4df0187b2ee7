/** Lets waiting messages in: a request for a view, or a newer job. */
export function breathe(milliseconds = 0): Promise<void> {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}
