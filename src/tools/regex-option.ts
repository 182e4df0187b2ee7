import { bytesOfText } from '../core/support/bytes';
import { Cursor } from '../filecheck/cursor';
import { Malformed } from '../filecheck/malformed';
import { regexSteps, search } from '../filecheck/regex/search';
import { Unsupported } from './tool';

/**
 * A POSIX extended expression from a command line, as a test of whether some bytes hold a match.
 */
export function regexTest(source: string, what: string): (bytes: string) => boolean {
  try {
    const steps = regexSteps(new Cursor(bytesOfText(source), 0));
    return (bytes) => search(steps, bytes) !== undefined;
  } catch (error) {
    throw error instanceof Malformed ? new Unsupported(`${what}: ${error.message}`) : error;
  }
}
