/** What the page needs to know about text that was pasted or opened. */
import type { Diagnostic } from '../../core/support/diagnostic';
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { repairText } from '../../paste';
import { logIn } from '../../paste/dumps';
import { diagnoseBytes, diagnoseLanguage, diagnoseMisreading } from '../../paste/foreign';
import { llcRunLine } from '../../tools/llc-run-line';
import { runLineCommand } from '../../tools/run-line-command';
import type { SourceRepair } from './protocol';

export function repairSource(source: string, choice?: number): SourceRepair | undefined {
  if (logIn(source)) return undefined;
  const { text, repairs, choices, chosen, command } = repairText(source, choice);
  if (repairs.length === 0) return undefined;
  const commandOf = looksLikeMir(text) ? llcRunLine : runLineCommand;
  const asked = command && !commandOf(text) ? commandOf(`; RUN: ${command}`) : undefined;
  return { text, repairs, choices, chosen, command: asked?.pipeline ? asked : undefined };
}

/** For C or bitcode, one sentence on what it is says more than the parser's first error. */
export function withDiagnosis(source: string, found: readonly Diagnostic[]): readonly Diagnostic[] {
  const fails = found.some(({ severity }) => severity === 'error');
  const foreign = fails ? (diagnoseBytes(source) ?? diagnoseLanguage(source)) : undefined;
  const message = foreign ?? diagnoseMisreading(source);
  if (!message) return found;
  const severity = fails ? 'error' : 'warning';
  return [{ severity, message, line: 1, column: 1, endColumn: 2 }, ...(foreign ? [] : found)];
}
