/** What an intrinsic asks of its calls beyond its signature. */
import type { CallLike } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import type { Complaint, Report } from '../report';

/** Its complaint continues a sentence that starts with the name of the intrinsic. */
export type Rule = (call: CallLike, args: readonly Value[], report: Report) => Complaint;

/** Names are without `llvm.`, and a row may have several, with spaces between. */
export type RuleRows = Readonly<Record<string, Rule>>;

/** The value of an integer constant, or NaN, for which no comparison holds. */
export function numberOf(value: Value | undefined): number {
  return value?.kind === 'int' ? Number(value.value) : Number.NaN;
}

/** The text of an argument such as `metadata !"round.dynamic"`. */
export function wordOf(value: Value): string {
  return value.kind === 'metadata' && value.metadata.kind === 'string' ? value.metadata.bytes : '';
}
