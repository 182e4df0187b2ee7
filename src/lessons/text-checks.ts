/** Marks IR by FileCheck lines. They see it as `opt` prints it, so comments and layout count for nothing. */
import type { Module } from '../core/ir/module';
import { printModule } from '../core/syntax/print-module';
import { compileChecks, type CompiledChecks } from '../filecheck/compile';
import { reportChecks, type CheckResult } from '../filecheck/report';
import { Mistake, type Body } from './format/lesson';
import { right, wrong, type Mark } from './mark';

/** Throws a {@link Mistake} that names the line of the lesson. */
export function checksIn({ text, line }: Body): CompiledChecks {
  const compiled = compileChecks(text);
  if (!('error' in compiled)) return compiled;
  const { message, diagnostic } = compiled.error;
  throw new Mistake(line + (diagnostic?.line ?? 0) - 1, message);
}

/** The comments of some IR, each on its own line still, if there are checks among them. */
export function checksInComments({ text, line }: Body): Body | undefined {
  const comments = text.split('\n').map((each) => (/^\s*;/.test(each) ? each : ''));
  return /\bCHECK\S*:/.test(comments.join('\n')) ? { text: comments.join('\n'), line } : undefined;
}

/** Without what the printer adds, which would match patterns such as `CHECK-NOT: %loop`. */
export function textOf(module: Module): string {
  return printModule(module).replace(/^(; .*|source_filename = .*)\n| +; preds = .*$/gm, '');
}

/** `subject` is what to call the module, as in "your IR". */
export function markText(checks: Body, module: Module, subject: string): Mark {
  const text = textOf(module);
  const { results, failures } = reportChecks(checksIn(checks), text);
  const [failure] = failures;
  if (!failure) return right('The checks match.');
  const { name, pattern, position, message } = failure;
  const line = lineAtFault(failure, results);
  const quoted = line === undefined ? [] : [`in ${subject}: ${text.split('\n')[line - 1].trim()}`];
  // Where the teacher has words for it, the pattern would only give the answer away.
  const advice = adviceAbove(checks.text, position?.line ?? 0);
  if (advice) return wrong(advice, quoted.length > 0 ? quoted : undefined);
  return wrong(`A check of ${subject} fails: ${message}.`, [`${name}: ${pattern}`, ...quoted]);
}

/** Only if one line is surely to blame. */
function lineAtFault(failure: CheckResult, results: readonly CheckResult[]): number | undefined {
  const { name, searched, matched } = failure;
  if (!matched || !searched) return undefined;
  // What a `NEXT` matched further down is as it should be. The fault is what stands in its way.
  if (name.endsWith('-NEXT')) return matched.line > searched.line ? searched.line + 1 : undefined;
  if (!name.endsWith('-NOT')) return undefined;
  // After a count, a match is one too many, and any of the others may be the one to go.
  const before = results.slice(0, results.indexOf(failure));
  const anchor = before.findLast((result) => !result.name.endsWith('-NOT'));
  return anchor?.name.includes('-COUNT') ? undefined : matched.line;
}

const isAdvice = (line: string): boolean => /\w/.test(line) && !/\b(CHECK\S*|COM|RUN):/.test(line);

/** The nearest run of lines above a check that are not checks: the teacher's words on it. */
function adviceAbove(checks: string, line: number): string | undefined {
  const above = checks.split('\n').slice(0, line);
  const end = above.findLastIndex(isAdvice) + 1;
  const start = above.slice(0, end).findLastIndex((other) => !isAdvice(other)) + 1;
  const words = above.slice(start, end).map((advice) => advice.replace(/^[\s;]+/, '').trimEnd());
  return words.join(' ') || undefined;
}
