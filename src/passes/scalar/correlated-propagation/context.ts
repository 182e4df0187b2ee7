import { inRange, rangeOf } from '../../../core/analysis/lattice/value';
import type { LazyValues } from '../../../core/analysis/lazy-values';
import { Builder } from '../../../core/ir/builder';
import { takeName } from '../../../core/ir/edit';
import type { Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import type { IntegerRange } from '../../../core/numeric/range';
import { replaceAndErase } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { knownValues } from '../../shared/range-reasons';

export interface Context extends PassContext<unknown> {
  readonly values: LazyValues;
}

/** The ranges of an instruction's first operands, wherever its result matters. */
export interface Operands {
  readonly ranges: readonly IntegerRange[];
  /** The same in words. */
  because(): Reason;
}

/** If the operand at `neverUndef` were undef, `inst` could be poison or undefined behaviour. */
export function operandsOf(
  inst: Instruction,
  count: number,
  cx: Context,
  neverUndef = -1,
): Operands {
  const uses = inst.operandUses.slice(0, count);
  const operands = uses.map(({ value }) => value);
  const states = uses.map((use) => {
    const state = cx.values.atUse(use);
    return use.index === neverUndef && state.kind === 'range' ? inRange(state.range) : state;
  });
  return {
    ranges: states.map((state, index) => rangeOf(state, operands[index].type)),
    because: () => knownValues(operands, states, inst, cx),
  };
}

export function replaceBy(inst: Instruction, value: Value, known: Operands, cx: Context): void {
  cx.rewrite(why`${inst} is ${value}, because ${known.because()}`, () =>
    replaceAndErase(inst, value),
  );
}

/** Puts what `build` makes in the place of `inst`, under its name. */
export function rebuild(
  inst: Instruction,
  reason: Reason,
  build: (builder: Builder) => Value,
  cx: Context,
): Value {
  return cx.rewrite(reason, () => {
    const result = build(new Builder(inst));
    takeName(result, inst);
    replaceAndErase(inst, result);
    return result;
  });
}

/** Signed and unsigned order agree on two values of one sign. */
export function haveSameSign([a, b]: readonly IntegerRange[]): boolean {
  if (a.isEmpty || b.isEmpty) return true;
  return (a.isNonNegative && b.isNonNegative) || (a.isNegative && b.isNegative);
}
