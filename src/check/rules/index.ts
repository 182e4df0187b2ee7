/** Proves a rule: for all its constants, at several widths, with poison and flags. */
import { integerOfType } from '../../core/ir/constants';
import type { IRFunction } from '../../core/ir/function';
import { I1 } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import type { Rule } from '../../core/rules/rule';
import { ModulePrinter } from '../../core/syntax/print-module';
import { typeText } from '../../core/syntax/print/types';
import type { Pair } from '../judge';
import { prove } from '../proof';
import { USUAL_LIMITS, type ProofLimits } from '../proof/limits';
import type { Solver } from '../solver';
import { testRefinement } from '../testing';
import type { Counterexample } from '../verdict';
import { casesOf, restsOnLicence } from './cases';
import { findExample } from './example';
import { immediatesOf, variablesOf, withAllOperands } from './left-side';
import { obligationOf } from './obligation';
import { typingsOf, type Typing } from './typings';

export type RuleVerdict =
  /** `detail` names the types. */
  | { readonly kind: 'proved'; readonly detail: string }
  /** It rests on `reassoc` or a like flag, under which results may differ. */
  | { readonly kind: 'licensed'; readonly detail: string }
  | { readonly kind: 'never applies'; readonly detail: string }
  /** `pair` is the text of the `@src` and `@tgt` that stood in the way. */
  | { readonly kind: 'unknown'; readonly detail: string; readonly pair: string }
  | {
      readonly kind: 'counterexample';
      readonly detail: string;
      readonly pair: string;
      readonly types: string;
      readonly example: Counterexample;
    };

const LIMITS = { ...USUAL_LIMITS, budget: 5 * USUAL_LIMITS.budget };
const BRIEF_LIMITS = { ...USUAL_LIMITS, budget: USUAL_LIMITS.budget / 10 };
/** With floats each unit of work takes much longer, and more of them seldom decide anything. */
const FLOAT_LIMITS = USUAL_LIMITS;
const MAX_TYPINGS_PROVED = 4;
/** For the mask of `is.fpclass`, which has too many values to try them all. */
const SOME_MASKS = [0x3, 0x60, 0x204, 0x1c, 0x1f8, 0x2a9];

function obligationsAt(rule: Rule, typing: Typing, cases = casesOf(rule)): Pair[] {
  const immediates = immediatesOf(rule);
  let choices = [new Map<string, Value>()];
  for (const { name, type } of variablesOf(rule, typing)) {
    if (!immediates.has(name)) continue;
    const values = (type === I1 ? [0, 1] : SOME_MASKS).map((value) => integerOfType(type, value));
    choices = choices.flatMap((chosen) =>
      values.map((value) => new Map([...chosen, [name, value]])),
    );
  }
  return cases.flatMap((chosen) =>
    choices.flatMap((values) => obligationOf(rule, typing, chosen, values) ?? []),
  );
}

function fits(rule: Rule, typing: Typing): boolean {
  return casesOf(rule).some((one) => !one.granted && obligationsAt(rule, typing, [one]).length > 0);
}

function fittingTypings(rule: Rule, size: 'narrow' | 'wide'): Typing[] {
  return typingsOf(rule, size).filter((typing) => fits(rule, typing));
}

function exampleAmong(rule: Rule, narrow: readonly Typing[]): ReturnType<typeof findExample> {
  return findExample(rule, narrow.toReversed()) ?? findExample(rule, fittingTypings(rule, 'wide'));
}

/** A function whose last instruction the rule rewrites. */
export function exampleOf(written: Rule): IRFunction | undefined {
  const rule = withAllOperands(written);
  return exampleAmong(rule, fittingTypings(rule, 'narrow'))?.fn;
}

/** With `triesWidest`, it also makes a brief attempt at 64 bits, where a proof is often too hard. */
export async function proveRule(
  written: Rule,
  solve: Solver,
  { triesWidest = false } = {},
): Promise<RuleVerdict> {
  const rule = withAllOperands(written);
  const narrow = fittingTypings(rule, 'narrow');
  const example = exampleAmong(rule, narrow);
  if (!example) {
    const detail = 'no types and constants were found that fit both sides and meet the conditions';
    return { kind: 'never applies', detail };
  }
  if (restsOnLicence(rule))
    return { kind: 'licensed', detail: 'its fast-math flags allow another result' };

  // The widest comes first, as its counterexamples are the easiest to follow.
  const stride = Math.max(1, (narrow.length - 1) / (MAX_TYPINGS_PROVED - 1));
  const spread = Array.from(
    { length: MAX_TYPINGS_PROVED },
    (_, at) => narrow.at(Math.round(at * stride)) ?? [],
  );
  const typings = [...new Set([...spread.flat().reverse(), example.typing])];
  const hasFloats = variablesOf(rule, example.typing).some(({ type }) => type.kind === 'float');
  const objection = await objectionAt(rule, typings, solve, hasFloats ? FLOAT_LIMITS : LIMITS);
  if (objection) return objection;
  const widest = triesWidest && typingsOf(rule, 'wide').findLast((typing) => fits(rule, typing));
  if (widest) {
    const wide = await objectionAt(rule, [widest], solve, BRIEF_LIMITS);
    if (wide?.kind === 'counterexample') return wide;
    if (!wide) typings.push(widest);
  }
  return { kind: 'proved', detail: `for ${typesIn(rule, typings)}` };
}

/** Nothing if the rule is proved at all of them. */
async function objectionAt(
  rule: Rule,
  typings: readonly Typing[],
  solve: Solver,
  limits: ProofLimits,
): Promise<RuleVerdict | undefined> {
  let undecided: RuleVerdict | undefined;
  const seen = new Set<string>();
  for (const typing of typings) {
    for (const obligation of obligationsAt(rule, typing)) {
      const printer = new ModulePrinter(obligation.source.module);
      const pair =
        printer.functionText(obligation.source) + printer.functionText(obligation.target);
      if (seen.has(pair)) continue;
      seen.add(pair);
      // Once one case is undecided, the others are only searched for an easy counterexample.
      const verdict = await prove(obligation, solve, undecided ? BRIEF_LIMITS : limits);
      const tested = verdict.kind === 'unknown' ? testRefinement(obligation) : verdict;
      if (tested.kind === 'counterexample')
        return { ...tested, pair, types: typesIn(rule, [typing]) };
      if (verdict.kind !== 'proved')
        undecided ??= { kind: 'unknown', detail: verdict.detail, pair };
    }
  }
  return undecided;
}

/** "i1, i8 and i64" */
function typesIn(rule: Rule, typings: readonly Typing[]): string {
  const types = typings.flatMap((typing) => [
    ...variablesOf(rule, typing).map(({ type }) => type),
    ...(rule.left.predicate ? [] : [typing.get(rule.left.index) ?? I1]),
  ]);
  const names = [...new Set(types.map((type) => typeText(type)))];
  const sorted = names.sort(new Intl.Collator('en', { numeric: true }).compare);
  return new Intl.ListFormat('en-GB').format(sorted);
}
