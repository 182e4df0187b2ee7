/** Selects between `x op K` and a constant, on a comparison of that `x` with a constant. */
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { WINNING_PREDICATES, type Extremum } from '../../../core/analysis/values/extremum';
import { intrinsicRange } from '../../../core/analysis/values/intrinsic-range';
import { foldOperation } from '../../../core/analysis/fold';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { copyInstruction } from '../../../core/ir/create';
import { setDetails, setFlags } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { foldBinary, foldCompare } from '../../../core/ir/fold';
import { is, isBinary, type Instruction, type Select } from '../../../core/ir/instruction';
import { isIntegerDivision } from '../../../core/ir/opcodes';
import { applyTo, operatorOf, type Operation } from '../../../core/ir/operation';
import { isEqualityPredicate, isTrueWhenEqual } from '../../../core/ir/predicates';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import type { IntegerOperation } from '../../../core/numeric/integer';
import { IntegerRange } from '../../../core/numeric/range';
import { computeRange } from '../../../core/numeric/range-arithmetic';
import { impliesFlag } from '../../../core/analysis/values/implied-flags';
import { isImmediate, uniformInteger } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { dropPoisonAnnotations } from '../../../core/transform/drop-annotations';
import { why } from '../../reason';
import { combine } from '../combine';

/** `chosen` is the outcome of the condition for which the select gives the operation. */
function guardedOperation(
  inst: Select,
): { operation: Instruction; fallback: Value; chosen: boolean } | undefined {
  const chosen = !isImmediate(inst.trueValue);
  const [operation, fallback] = [inst.operand(chosen ? 1 : 2), inst.operand(chosen ? 2 : 1)];
  const comparison = comparisonOf(inst.condition);
  if (!comparison || operation.kind !== 'instruction' || !isImmediate(fallback)) return undefined;
  if (!isBinary(operation) && !(operatorOf(operation) in WINNING_PREDICATES)) return undefined;
  const fits =
    operation.operand(0) === comparison.left &&
    isImmediate(operation.operand(1)) &&
    isImmediate(comparison.right);
  return fits ? { operation, fallback, chosen } : undefined;
}

/** `x <u 8 ? 0 : x >>u 3` is `x >>u 3`, which gives that constant anyway. */
export const NEEDLESS_GUARD = combine(['select'], (inst, cx) => {
  const guarded = guardedOperation(inst);
  const comparison = guarded && comparisonOf(inst.condition, !guarded.chosen);
  if (!guarded || !comparison) return false;
  const { operation, fallback } = guarded;
  const [bound, operand] = [integerValue(comparison.right), integerValue(operation.operand(1))];
  if (bound === undefined || operand === undefined) return false;
  const width = scalarWidth(inst.type);
  const ranges = [
    IntegerRange.where(comparison.predicate, bound, width),
    IntegerRange.single(width, operand),
  ];
  const results = isBinary(operation)
    ? computeRange(operation.opcode as IntegerOperation, ranges[0], ranges[1])
    : intrinsicRange(operatorOf(operation), ranges, width);
  if (results.onlyValue === undefined || results.onlyValue !== integerValue(fallback)) return false;
  return cx.replace(
    inst,
    why`${operation} is ${fallback} too wherever ${inst} chooses that`,
    () => {
      dropPoisonAnnotations(operation);
      return operation;
    },
  );
});

/** `x >s 4 ? x + 1 : 5` is `smax(x, 4) + 1`. */
export const OPERATION_ON_EXTREMUM = combine(['select'], (inst, cx) => {
  const guarded = guardedOperation(inst);
  const comparison = guarded && comparisonOf(inst.condition, guarded.chosen);
  if (!guarded || !comparison || isEqualityPredicate(comparison.predicate)) return false;
  const { operation, fallback } = guarded;
  const { predicate, left, right } = comparison;
  if (!operation.hasOneUse || isIntegerDivision(operation.opcode) || !isImmediate(right))
    return false;
  if (!isBinary(operation) && inst.type.kind === 'vector') return false;
  // The constant on either side of the boundary will do.
  const rises = (predicate[1] === 'g') !== isTrueWhenEqual(predicate);
  const next = foldBinary(rises ? 'add' : 'sub', right, integerOfType(right.type, 1));
  const isOrdered =
    next && foldCompare(`${predicate[0] as 'u' | 's'}${rises ? 'lt' : 'gt'}`, right, next);
  const bounds = isOrdered && uniformInteger(isOrdered) === 1n ? [right, next] : [right];
  const bound = bounds.find(
    (each) => foldOperation(on(operation, each), cx.query.layout) === fallback,
  );
  if (!bound) return false;
  const kind = `${predicate[0]}${predicate[1] === 'g' ? 'max' : 'min'}` as Extremum;
  const reason = why`${fallback} is what ${operation} gives for ${bound}, so it may work on a ${kind}`;
  return cx.replace(inst, reason, (builder) => {
    const extremum = buildFormula(builder, `${kind}(x, y)`, { x: left, y: bound });
    const copy = copyInstruction(operation, on(operation, extremum).operands);
    builder.add(copy);
    dropPoisonAnnotations(copy);
    if (is(copy, 'call')) setDetails(copy, { tail: undefined });
    // It now runs on the bound as well.
    for (const flag of ['add', 'sub', 'mul'].includes(copy.opcode) ? [Flag.nuw, Flag.nsw] : []) {
      if (operation.has(flag) && impliesFlag(on(operation, bound), flag, cx.query))
        setFlags(copy, copy.flags | flag);
    }
    return copy;
  });
});

function on(operation: Instruction, first: Value): Operation {
  return applyTo(operation, operation.operands.with(0, first));
}
