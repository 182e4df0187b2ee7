/** The range of an integer, as far as its own instruction shows it. */
import { Flag, NO_WRAP } from '../../ir/flags';
import { isBinary, type BinaryInstruction, type Instruction } from '../../ir/instruction';
import { match, uniformInteger } from '../../pattern/match';
import { isFloatOpcode } from '../../ir/opcodes';
import { operatorOf } from '../../ir/operation';
import { scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { allOnes, countTrailingZeros, signedMin, toSigned } from '../../numeric/integer';
import { KnownBits } from '../../numeric/known-bits';
import { greater, IntegerRange, lesser } from '../../numeric/range';
import { computeRange } from '../../numeric/range-arithmetic';
import { isNeverUndef } from '../poison';
import { assumedFacts, declaredRange } from './assumptions';
import { about, comparisonOf } from './comparison';
import { asExtremum } from './extremum';
import { intrinsicRange, RANGED_INTRINSICS, vscaleRange } from './intrinsic-range';
import { laneSources } from './lanes';
import { atDepth, deeper, MAX_DEPTH, noWrapOf, type Query } from './query';

/** The lanes of a constant. Anything that is no plain integer may have any value. */
export function constantRange(value: Value): IntegerRange {
  const width = scalarWidth(value.type);
  if (value.kind === 'int') return IntegerRange.single(width, value.value);
  const lanes = (value.kind === 'aggregate' ? laneSources(value) : [value]).map(uniformInteger);
  if (!lanes.every((lane) => lane !== undefined)) return IntegerRange.full(width);
  return IntegerRange.covering(
    width,
    lanes.map((lane) => [lane, lane]),
  );
}

/** What one look at the instruction shows: `x %u 10` is below 10, whatever `x` is. */
export function evidentRange(value: Value, query: Query): IntegerRange {
  if (isConstant(value)) return constantRange(value);
  let range = declaredRange(value) ?? IntegerRange.full(scalarWidth(value.type));
  if (query.depth >= MAX_DEPTH) return range;
  if (value.kind === 'instruction') range = range.intersect(instructionRange(value, deeper(query)));
  for (const { condition, holds } of assumedFacts(value, query)) {
    const comparison = about(value, comparisonOf(condition, holds));
    if (!comparison) continue;
    const other = evidentRange(comparison.right, atDepth(query, MAX_DEPTH));
    range = range.intersect(IntegerRange.whereSome(comparison.predicate, other));
  }
  return range;
}

function instructionRange(inst: Instruction, query: Query): IntegerRange {
  const width = scalarWidth(inst.type);
  if (isBinary(inst)) return binaryRange(inst, width);
  if (inst.opcode === 'select') {
    const arms = evidentRange(inst.trueValue, query).union(evidentRange(inst.falseValue, query));
    return arms.intersect(selectedRange(inst, width));
  }
  const operator = operatorOf(inst);
  if (operator === 'vscale') return vscaleRange(inst.parent?.fn, width);
  if (operator === 'ucmp' || operator === 'scmp') return IntegerRange.between(width, -1n, 1n);
  if (!RANGED_INTRINSICS.has(operator)) return IntegerRange.full(width);
  return intrinsicRange(operator, inst.operands.slice(0, -1).map(constantRange), width);
}

function binaryRange(inst: BinaryInstruction, width: number): IntegerRange {
  const { opcode, left, right } = inst;
  const full = IntegerRange.full(width);
  const lowest = match(inst, 'x & -x');
  if (lowest && isNeverUndef(lowest.x)) return IntegerRange.between(width, 0n, signedMin(width));
  const [a, b] = [uniformInteger(left), uniformInteger(right)];
  if (isFloatOpcode(opcode) || (a ?? b) === undefined || ['mul', 'xor'].includes(opcode)) {
    return full;
  }
  if (opcode === 'sdiv' && a === signedMin(width)) return IntegerRange.between(width, -a, a / 2n);
  let amounts = constantRange(right);
  const isShift = opcode === 'shl' || opcode === 'lshr' || opcode === 'ashr';
  if (isShift && a !== undefined && b === undefined) {
    const shifted = KnownBits.constant(width, a);
    if (opcode === 'shl' && !(inst.flags & NO_WRAP)) {
      // At the most, all its ones end up at the top.
      const highest = allOnes(shifted.fewestOnes) << BigInt(width - shifted.fewestOnes);
      return IntegerRange.between(width, a & 1n, highest);
    }
    const most = Math.min(mostPlaces(inst, shifted), width - 1);
    amounts = IntegerRange.between(width, 0n, BigInt(most));
  }
  const range = computeRange(opcode, constantRange(left), amounts, noWrapOf(inst.flags));
  return range.isEmpty ? full : range;
}

/** How far a constant can be shifted before the instruction's flags make the result poison. */
function mostPlaces(shift: BinaryInstruction, constant: KnownBits): number {
  if (shift.has(Flag.exact)) return countTrailingZeros(constant.one, constant.width);
  if (shift.has(Flag.nsw) && (constant.isNonNegative || !shift.has(Flag.nuw))) {
    return constant.signBits - 1;
  }
  return shift.has(Flag.nuw) ? constant.leadingZeros : constant.width;
}

/** For a `select` that is an absolute value, or a minimum or maximum with a constant. */
function selectedRange(select: Instruction, width: number): IntegerRange {
  const [condition, ifTrue, ifFalse] = select.operands;
  const full = IntegerRange.full(width);
  const regionOf = (value: Value, outcome: boolean): IntegerRange | undefined => {
    const comparison = about(value, comparisonOf(condition, outcome));
    return (
      comparison && IntegerRange.whereSome(comparison.predicate, constantRange(comparison.right))
    );
  };
  // An undef arm need not be what the condition saw. LLVM overlooks that in a minimum, maximum or abs.
  const isIdiom = asExtremum(select) || match(ifTrue, '-x') || match(ifFalse, '-x');
  const armRange = (arm: Value, outcome: boolean): IntegerRange => {
    if (isConstant(arm)) return constantRange(arm);
    const direct = regionOf(arm, outcome);
    if (direct) return isIdiom || isNeverUndef(arm) ? direct : full;
    const negation = match(arm, '-x');
    const region = negation && regionOf(negation.x, outcome);
    if (!region || region.isEmpty || arm.kind !== 'instruction') return full;
    if (!arm.has(Flag.nsw)) return computeRange('sub', IntegerRange.single(width, 0n), region);
    const [low, high] = region.bounds('signed');
    const least = toSigned(signedMin(width), width);
    return IntegerRange.between(width, lesser(-high, -least - 1n), -greater(low, least + 1n));
  };
  return armRange(ifTrue, true).union(armRange(ifFalse, false));
}
