/** A mistake in the checks themselves. It unwinds the compiler, which turns it into data. */
export class Malformed extends Error {
  constructor(
    message: string,
    /** Where the mistake is, in the text being compiled. */
    readonly offset: number,
  ) {
    super(message);
  }
}
