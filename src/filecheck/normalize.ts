/** Checks and input are compared as bytes, and a run of spaces and tabs counts as one space. */
import { bytesOfText } from '../core/support/bytes';

export function normalize(text: string, strictWhitespace = false): string {
  const bytes = bytesOfText(text).replaceAll('\r\n', '\n');
  return strictWhitespace ? bytes : bytes.replaceAll('\t', ' ').replace(/  +/g, ' ');
}
