/** Lets waiting messages in: a request for a view, or a newer job. */
export function breathe(): Promise<void> {
  return new Promise((resume) => setTimeout(resume));
}
