/**
 * What both arms do can be done once, after a select of the operands in which they differ.
 *
 *   c ? x + y : x + z    =>    x + (c ? y : z)
 */
import { isNeverPoison } from '../../../core/analysis/poison';
import {
  comparisonOf,
  mirrored,
  withOtherSignedness,
  type Comparison,
} from '../../../core/analysis/values/comparison';
import { asExtremum } from '../../../core/analysis/values/extremum';
import type { Builder } from '../../../core/ir/builder';
import { integerValue, isAllOnes, nullValue } from '../../../core/ir/constants';
import { setName, setOperand } from '../../../core/ir/edit';
import {
  is,
  isBinary,
  isCast,
  isCompare,
  newInstruction,
  type Instruction,
  type Select,
} from '../../../core/ir/instruction';
import { isIntegerDivision } from '../../../core/ir/opcodes';
import { swappedPredicate } from '../../../core/ir/predicates';
import { haveSameShape, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { buildFormula } from '../../../core/rules/formula';
import { isSameOperation } from '../../../core/transform/merge-instructions';
import { why } from '../../reason';
import { combine, rules } from '../combine';
import { selectLike } from '../shared/into-select';

type Maker = (builder: Builder) => Value;

function canChoose({ condition }: Select, type: Type): boolean {
  return condition.type.kind !== 'vector' || haveSameShape(condition.type, type);
}

function choice(builder: Builder, model: Select, [ifTrue, ifFalse]: readonly Value[]): Value {
  const select = selectLike(builder, model, ifTrue, ifFalse);
  if (is(select, 'select') && model.name) setName(select, `${model.name}.v`);
  return select;
}

/** `index` is the place of the shared operand in the first of two operations. */
interface Factor {
  readonly shared: Value;
  readonly index: number;
  readonly others: readonly Value[];
}

function commonOperand(
  a: readonly Value[],
  b: readonly Value[],
  commutes: boolean,
): Factor | undefined {
  for (const isCrossed of commutes ? [false, true] : [false]) {
    for (const index of [0, 1]) {
      const partner = isCrossed ? 1 - index : index;
      if (a[index] === b[partner])
        return { shared: a[index], index, others: [a[1 - index], b[1 - partner]] };
    }
  }
  return undefined;
}

function ofCasts(inst: Select, a: Instruction, b: Instruction): Maker | undefined {
  if (!isCast(a) || !isSameOperation(a, b) || !canChoose(inst, a.value.type)) return undefined;
  const isFree = a.opcode === 'bitcast' && inst.condition.type.kind === 'vector';
  if (!isFree && !(a.hasOneUse && b.hasOneUse)) return undefined;
  return (builder) =>
    builder.cast(a.opcode, choice(builder, inst, [a.value, b.operand(0)]), inst.type);
}

function ofExtrema(inst: Select, a: Instruction, b: Instruction): Maker | undefined {
  const kind = a.opcode === 'call' ? asExtremum(a)?.kind : undefined;
  const factor =
    kind && kind === asExtremum(b)?.kind && commonOperand(a.operands, b.operands, true);
  if (!factor) return undefined;
  return (builder) =>
    buildFormula(builder, `${kind}(x, y)`, {
      x: choice(builder, inst, factor.others),
      y: factor.shared,
    });
}

/** A predicate that can stand for both. With `samesign`, an order may be read either way. */
function commonPredicate(a: Comparison, b: Comparison): IntegerPredicate | undefined {
  if (a.predicate === b.predicate) return a.predicate;
  if (a.predicate !== withOtherSignedness(b.predicate)) return undefined;
  return a.sameSign ? b.predicate : b.sameSign ? a.predicate : undefined;
}

function ofComparisons(inst: Select, a: Instruction, b: Instruction): Maker | undefined {
  const [first, written] = [comparisonOf(a), comparisonOf(b)];
  if (!first || !written) return undefined;
  for (const second of [written, mirrored(written)]) {
    const predicate = commonPredicate(first, second);
    const factor = commonOperand([first.left, first.right], [second.left, second.right], false);
    if (!predicate || !factor) continue;
    const turned = factor.index === 0 ? predicate : swappedPredicate(predicate);
    return (builder) =>
      builder.compare(turned, factor.shared, choice(builder, inst, factor.others));
  }
  return undefined;
}

function ofBinaries(inst: Select, a: Instruction, b: Instruction): Maker | undefined {
  if (!isBinary(a) && !(is(a, 'getelementptr') && a.operandCount === 2)) return undefined;
  if (!a.hasOneUse || !b.hasOneUse || !isSameOperation(a, b)) return undefined;
  const factor = commonOperand(a.operands, b.operands, a.info.commutative);
  if (!factor || !canChoose(inst, factor.others[0].type)) return undefined;
  // A poison condition would make the operand poison, which a division does not always survive.
  const mayTrap = isIntegerDivision(a.opcode) && (factor.index === 0 || a.opcode.startsWith('s'));
  return (builder) => {
    if (mayTrap && !isNeverPoison(inst.condition))
      setOperand(inst, 0, builder.freeze(inst.condition));
    const operands = a.operands.with(1 - factor.index, choice(builder, inst, factor.others));
    return builder.add(newInstruction(a.opcode, a.type, operands, a.flags & b.flags, a.details));
  };
}

export const SAME_OPERATION = combine(['select'], (inst, cx) => {
  const { trueValue: a, falseValue: b } = inst;
  if (a.kind !== 'instruction' || b.kind !== 'instruction' || a.opcode !== b.opcode) return false;
  const oneDies = a.hasOneUse || b.hasOneUse;
  const make =
    ofCasts(inst, a, b) ??
    (oneDies ? (ofExtrema(inst, a, b) ?? ofComparisons(inst, a, b)) : undefined) ??
    ofBinaries(inst, a, b);
  return (
    make &&
    cx.replace(inst, why`${a} and ${b} are one operation, which can follow the choice`, make)
  );
});

export const SUM_OR_DIFFERENCE = rules(`
  c ? {x + y} : {x - z} = x + (c ? y : -z)
  c ? {x - z} : {x + y} = x + (c ? -z : y)`);

export const NARROW_CHOICE = rules(
  `
  // The select works at the width of its condition's operands, or on booleans.
  for $ext in zext sext:
    c ? {$ext(x)} : K = $ext(c ? x : trunc(K))
      if $ext(trunc(K to x) to K) == K and either x is a boolean or c is a comparison of values like x
    c ? K : {$ext(x)} = $ext(c ? trunc(K) : x)
      if $ext(trunc(K to x) to K) == K and either x is a boolean or c is a comparison of values like x`,
  {
    phrases: {
      'is a comparison of values like': {
        test: (condition, _, x) => isCompare(condition) && condition.left.type === x.type,
        hasObject: true,
      },
    },
  },
);

/** A select of two constants would fold back, unless it is a mere extension of its condition. */
function isWorthChoosing(value: Value): boolean {
  return !isConstant(value) || integerValue(value) === 1n || isAllOnes(value);
}

/** An arm that is left as it is gets the operator's identity. */
export const OPERATION_OR_NONE = rules(
  `
  for ($op $flagged $unit) in (+ +[nuw?,nsw?] 0) (- -[nuw?,nsw?] 0) (<< <<[nuw?,nsw?] 0) (>>u >>u[exact?] 0) (>>s >>s[exact?] 0) (| |[disjoint?] 0) (^ ^ 0):
    c ? {x $op y} : x = x $flagged (c ? y : $unit)    if x is not a constant and y is worth choosing
    c ? x : {x $op y} = x $flagged (c ? $unit : y)    if x is not a constant and y is worth choosing
  c ? {x & y} : x = x & (c ? y : -1)    if x is not a constant and y is not a constant
  c ? x : {x & y} = x & (c ? -1 : y)    if x is not a constant and y is not a constant
  c ? {x * y} : x = x *[nuw?, nsw? if x is not a boolean] (c ? y : 1)    if x is not a constant and y is not a constant
  c ? x : {x * y} = x *[nuw?, nsw? if x is not a boolean] (c ? 1 : y)    if x is not a constant and y is not a constant`,
  { phrases: { 'is worth choosing': { test: isWorthChoosing } } },
);

/** `c ? p + i : p` is `p + (c ? i : 0)`. */
export const ADDRESS_OR_BASE = combine(['select'], (inst, cx) =>
  [1, 2].some((at) => {
    const address = inst.operand(at);
    if (!is(address, 'getelementptr') || address.operandCount !== 2 || !address.hasOneUse)
      return false;
    const [base, index] = address.operands;
    if (base !== inst.operand(3 - at) || !canChoose(inst, index.type)) return false;
    return cx.replace(
      inst,
      why`${base} is ${address} with an index of 0, so ${inst} can choose the index`,
      (builder) => {
        const zero = nullValue(index.type);
        const chosen =
          at === 1
            ? selectLike(builder, inst, index, zero)
            : selectLike(builder, inst, zero, index);
        if (is(chosen, 'select') && inst.name) setName(chosen, `${inst.name}.idx`);
        return builder.address(address.details.elementType, base, [chosen], '', address.flags);
      },
    );
  }),
);
