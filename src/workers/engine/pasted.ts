/** What the page needs to know about text that was pasted or opened. */
import type { Diagnostic } from '../../core/support/diagnostic';
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { repairText } from '../../paste';
import { commandIn } from '../../paste/command';
import { logIn } from '../../paste/dumps';
import { diagnoseBytes, diagnoseLanguage, diagnoseMisreading } from '../../paste/foreign';
import { llcRunLine } from '../../tools/llc-run-line';
import { runLineCommand } from '../../tools/run-line-command';
import type { RunLineCommand, SourceRepair } from './protocol';

export function repairSource(source: string, choice?: number): SourceRepair | undefined {
  if (logIn(source)) return undefined;
  const { text, repairs, choices, chosen, command: inProse } = repairText(source, choice);
  const written = inProse ?? commandIn(text.match(/^[;#].*/gm)?.join('\n') ?? '');
  const command = written === undefined ? undefined : commandFor(text, written);
  return repairs.length > 0 || command ? { text, repairs, choices, chosen, command } : undefined;
}

/** A RUN line in the text wins. A command that cannot run on this text is left out whole. */
function commandFor(text: string, written: string): RunLineCommand | undefined {
  const commandOf = looksLikeMir(text) ? llcRunLine : runLineCommand;
  if (commandOf(text)) return undefined;
  return commandOf(`; RUN: ${written}`) ?? { pipeline: '', flags: '', ignored: [written] };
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
