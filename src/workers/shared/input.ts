import type { SourceText } from '../../core/support/diagnostic';
import type { ParseResult } from '../../core/syntax/parse-module';
import { loadModule } from '../../core/verify/load';

/** The name that the text has in `; ModuleID =`, and in the copied command. */
const FILE_NAME = 'input.ll';

/** Reads and verifies the text of the editor. */
export function loadInput(source: SourceText): ParseResult {
  return loadModule(source, FILE_NAME);
}
