/**
 * A switch on a reversible function of `x` can switch on `x`, with each case mapped back.
 *
 *   %t = add i32 %x, 1
 *   switch i32 %t, … [ i32 5, label %a ]     =>     switch i32 %x, … [ i32 4, label %a ]
 */
import { isNeverUndef } from '../../../core/analysis/poison';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { knownBits } from '../../../core/analysis/values/known-bits';
import type { Builder } from '../../../core/ir/builder';
import { constantInt, type ConstantInt } from '../../../core/ir/constants';
import { setCaseValue, setOperand } from '../../../core/ir/edit';
import { Flag, NO_WRAP } from '../../../core/ir/flags';
import { is, isBinary, type Switch } from '../../../core/ir/instruction';
import { integerType, scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { allOnes, fitsSigned, fitsUnsigned, wrap } from '../../../core/numeric/integer';
import { KnownBits } from '../../../core/numeric/known-bits';
import { IntegerRange } from '../../../core/numeric/range';
import { invariant } from '../../../core/support/invariant';
import { destinationFor } from '../../../core/transform/terminators';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { mayChangeWidth } from '../shared/widths';

function setCases(inst: Switch, condition: Value, values: readonly bigint[]): void {
  const { type } = condition;
  invariant(type.kind === 'integer', 'a switch tests an integer');
  setOperand(inst, 0, condition);
  for (const [at, value] of values.entries()) setCaseValue(inst, at, constantInt(type, value));
}

interface Reversal {
  readonly source: (builder: Builder) => Value;
  /** The value of the source that gives this one, if there is any. */
  readonly undo: (value: ConstantInt) => bigint | undefined;
}

function reversalOf(condition: Value): Reversal | undefined {
  if (is(condition, 'zext') || is(condition, 'sext')) {
    const width = scalarWidth(condition.value.type);
    const fits = ({ value, signed }: ConstantInt): boolean =>
      condition.opcode === 'zext' ? fitsUnsigned(value, width) : fitsSigned(signed, width);
    return { source: () => condition.value, undo: (own) => (fits(own) ? own.value : undefined) };
  }
  if (!isBinary(condition)) return undefined;
  const { opcode, left, right } = condition;
  if (opcode === 'sub' && left.kind === 'int') {
    return { source: () => right, undo: ({ value }) => left.value - value };
  }
  if (right.kind !== 'int') return undefined;
  const constant = right.value;
  if (opcode === 'add') return { source: () => left, undo: ({ value }) => value - constant };
  if (opcode === 'xor' && condition.hasOneUse) {
    return { source: () => left, undo: ({ value }) => value ^ constant };
  }
  const losesBits = (condition.flags & NO_WRAP) === 0;
  if (opcode !== 'shl' || constant >= right.type.width || (losesBits && !condition.hasOneUse)) {
    return undefined;
  }
  const kept = constantInt(right.type, allOnes(right.type.width) >> constant);
  return {
    source: (b) => (losesBits ? b.binary('and', left, kept) : left),
    undo({ value, signed }) {
      if (wrap(value, Number(constant)) !== 0n) return undefined;
      return (condition.has(Flag.nsw) ? signed : value) >> constant;
    },
  };
}

function undoOperation(inst: Switch, cx: Combiner): boolean {
  const reversal = reversalOf(inst.condition);
  const values = reversal && inst.cases.map(({ value }) => reversal.undo(value));
  if (!reversal || !values?.every((value) => value !== undefined)) return false;
  return cx.change(inst, why`${inst} undoes ${inst.condition} in its cases instead`, (b) =>
    setCases(inst, reversal.source(b), values),
  );
}

/** `x < 4 ? x : 9` is as good as `x`, if 9 and all that is not below 4 go to the default. */
function skipClamp(inst: Switch, cx: Combiner): boolean {
  const { condition: select, cases, defaultBlock } = inst;
  if (!is(select, 'select')) return false;
  return [true, false].some((outcome) => {
    const [chosen, fallback] = outcome
      ? [select.trueValue, select.falseValue]
      : [select.falseValue, select.trueValue];
    const test = comparisonOf(select.condition, outcome);
    if (fallback.kind !== 'int' || test?.left !== chosen || test.right.kind !== 'int') return false;
    const range = IntegerRange.where(test.predicate, test.right.value, fallback.type.width);
    if (destinationFor(inst, fallback) !== defaultBlock) return false;
    if (!cases.every(({ value }) => range.has(value.value))) return false;
    if (!isNeverUndef(chosen)) {
      const risk = why`${chosen} may be partly undef, and a switch on that is undefined behaviour`;
      cx.pass.note(why`${select} stays, though LLVM 22 switches on ${chosen} itself: ${risk}`);
      return false;
    }
    return cx.change(inst, why`${inst} takes its default wherever ${select} is not ${chosen}`, () =>
      setOperand(inst, 0, chosen),
    );
  });
}

/** High bits that the condition and all cases have in common decide nothing. */
function narrow(inst: Switch, cx: Combiner): boolean {
  const { condition, cases } = inst;
  const known = knownBits(condition, cx.query);
  if (known.leadingZeros === 0 && known.leadingOnes === 0) return false;
  const all = cases.reduce(
    (bits, { value }) => bits.either(KnownBits.constant(known.width, value.value)),
    known,
  );
  const width = known.width - Math.max(all.leadingZeros, all.leadingOnes);
  if (width === 0 || width === known.width || !mayChangeWidth(cx.layout, known.width, width)) {
    return false;
  }
  return cx.change(inst, why`Only the low ${width} bits of ${condition} decide ${inst}`, (b) => {
    const values = cases.map(({ value }) => value.value);
    setCases(inst, b.cast('trunc', condition, integerType(width), 'trunc'), values);
  });
}

export const SWITCHES = combine(
  ['switch'],
  (inst, cx) => undoOperation(inst, cx) || skipClamp(inst, cx) || narrow(inst, cx),
);
