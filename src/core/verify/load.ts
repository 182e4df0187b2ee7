import type { SourceText } from '../support/diagnostic';
import { parseModule, type ParseResult } from '../syntax/parse-module';
import { verifyModule } from '.';

/** Reads and verifies a module, as `opt` does before it runs anything. */
export function loadModule(source: SourceText, fileName: string): ParseResult {
  const parsed = parseModule(source, fileName);
  const problems = parsed.module ? verifyModule(parsed.module) : [];
  if (problems.length === 0) return parsed;
  const errors = problems.map(({ message, sourceOffset }) => {
    return source.diagnostic('error', message, Math.max(sourceOffset, 0));
  });
  return { diagnostics: [...parsed.diagnostics, ...errors] };
}
