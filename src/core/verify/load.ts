/** The way in for a text of IR: parsing and verifying as one step. */
import { stripDebugInfo } from '../ir/strip-debug-info';
import type { Diagnostic, Severity, SourceText } from '../support/diagnostic';
import { parseModule, type ParseResult } from '../syntax/parse-module';
import type { TargetOverride } from '../target/triple';
import { verifyModule, type Problem } from '.';

/** Reads and verifies a module, as `opt` does before it runs anything. */
export function loadModule(
  source: SourceText,
  fileName: string,
  target?: TargetOverride,
): ParseResult {
  const parsed = parseModule(source, fileName, target);
  const { module } = parsed;
  if (!module) return parsed;
  const diagnostics = [...parsed.diagnostics];
  const diagnostic = (severity: Severity, { message, sourceOffset }: Problem): Diagnostic =>
    source.diagnostic(severity, message, Math.max(sourceOffset, 0));

  let problems = verifyModule(module);
  const first = problems.at(0);
  if (!first) return parsed;
  // The program is still good without its debug info.
  if (first.isInDebugInfo && stripDebugInfo(module)) {
    const message = `ignoring invalid debug info: ${first.message}`;
    diagnostics.push(diagnostic('warning', { ...first, message }));
    problems = verifyModule(module);
  }
  if (problems.length === 0) return { module, diagnostics };
  return { diagnostics: [...diagnostics, ...problems.map((found) => diagnostic('error', found))] };
}
