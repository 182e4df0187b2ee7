import type { SourceText } from '../../core/support/diagnostic';
import type { ParseResult } from '../../core/syntax/parse-module';
import { loadModule } from '../../core/verify/load';
import { addHiddenLines } from '../../core/ir/source-places';
import { lineTableOf } from './line-table';

/** The name that the text has in `; ModuleID =`, and in the copied command. */
const FILE_NAME = 'input.ll';

/** Reads and verifies the text of the editor. */
export function loadInput(source: SourceText): ParseResult {
  const result = loadModule(source, FILE_NAME);
  const lines = lineTableOf(source.text);
  if (result.module && lines?.length) addHiddenLines(result.module, lines);
  return result;
}
