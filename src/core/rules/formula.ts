/** The right side of a rule by itself, for code that has found the parts in its own way. */
import { queryAnywhere } from '../analysis/values/query';
import type { Builder } from '../ir/builder';
import { integerOfType } from '../ir/constants';
import type { Type } from '../ir/types';
import type { Value } from '../ir/values';
import { invariant } from '../support/invariant';
import { Planner } from './planner';
import { RuleReader } from './reader';
import { TermBuilder } from './terms';
import { BASIC_VOCABULARY } from './vocabulary';

const parsed = new Map<string, ReturnType<RuleReader['rightSide']>>();

export interface FormulaSettings {
  /** The type of the result, where the formula does not tell it. */
  readonly type?: Type;
  /** The fast-math flags of each operation that can have some. */
  readonly fastMath?: number;
}

/**
 * `buildFormula(builder, '(x & C) == 0', { x, C: 7n })` makes two instructions. A `bigint` takes
 * the type of the first value in `parts`. The formula must be well typed.
 */
export function buildFormula(
  builder: Builder,
  text: string,
  parts: Readonly<Record<string, Value | bigint | undefined>>,
  { type, fastMath = 0 }: FormulaSettings = {},
): Value {
  const formula = parsed.get(text) ?? new RuleReader(text, [BASIC_VOCABULARY]).rightSide();
  parsed.set(text, formula);
  const numberType = Object.values(parts).find((part) => typeof part === 'object')?.type ?? type;
  const planner = new Planner(formula, {
    query: queryAnywhere(builder.fn.module.layout),
    named(name) {
      const part = parts[name];
      return typeof part === 'bigint' ? numberType && integerOfType(numberType, part) : part;
    },
    matched: () => undefined,
    extraFlags: (marks) => (marks?.takesFastMath === false ? 0 : fastMath),
  });
  const term = planner.plan(formula.right, type);
  invariant(term, `'${text}' is well typed`);
  const terms = new TermBuilder(builder);
  for (const definition of planner.definitions) terms.build(definition);
  return terms.build(term);
}
