/** Renumbers the cases of a sparse switch so that they lie close enough for a jump table. */
import { isDeadEnd } from '../../../../core/analysis/block-shape';
import { Cost, intrinsicCost } from '../../../../core/facts/target/costs';
import { subtargetOf } from '../../../../core/facts/target/subtarget';
import { Builder } from '../../../../core/ir/builder';
import { constantInt, integerOfType, TRUE } from '../../../../core/ir/constants';
import { createBranch } from '../../../../core/ir/create';
import { setCaseValue, setOperand } from '../../../../core/ir/edit';
import type { IRFunction } from '../../../../core/ir/function';
import type { Instruction, Switch } from '../../../../core/ir/instruction';
import type { IntrinsicName } from '../../../../core/ir/intrinsics';
import { integerType } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { bitLength, countTrailingZeros, isPowerOfTwo } from '../../../../core/numeric/integer';
import { greater, lesser } from '../../../../core/numeric/range';
import { declareIntrinsic } from '../../../../core/syntax/intrinsic-declarations';
import { setWeights, totalWeight, weightsOf } from '../../../../core/transform/branch-weights';
import { replaceTerminator } from '../../../../core/transform/edges';
import { addPredecessorLike } from '../../../../core/transform/phis';
import { splitBlock } from '../../../../core/transform/split-blocks';
import { reportGuess } from '../../../shared/costs';
import { why } from '../../../reason';
import { fitsRegister } from '../costs';
import type { Context } from '../options';
import { isDense, widthOf } from '../../../../core/transform/switch-cases';

/** Code generators make no jump table for fewer. */
const MIN_CASES = 4;

function isWorthPacking(inst: Switch): boolean {
  const width = widthOf(inst);
  return inst.keys.length >= MIN_CASES && width <= 64 && fitsRegister(inst.fn.module, width);
}

function spanOf(values: readonly bigint[]): bigint {
  return values.reduce(greater) - values.reduce(lesser) + 1n;
}

function renumber(inst: Switch, condition: Value, values: readonly bigint[]): void {
  const type = integerType(widthOf(inst));
  setOperand(inst, 0, condition);
  values.forEach((value, index) => setCaseValue(inst, index, constantInt(type, value)));
}

/**
 * Cases 100, 104, 108 and 112 become 0 to 3. The condition is rotated, not shifted, so that a
 * value between two cases comes out huge and takes the default.
 */
export function packSparseCases(inst: Switch, cx: Context): boolean {
  if (!isWorthPacking(inst)) return false;
  const { condition, block, fn } = inst;
  const width = widthOf(inst);
  const values = inst.cases.map(({ value }) => value.signed);
  const base = values.reduce(lesser);
  const shift = countTrailingZeros(
    values.reduce((bits, value) => bits | (value - base), 0n),
    width,
  );
  const packed = values.map((value) => (value - base) >> BigInt(shift));
  if (isDense(values.length, spanOf(values)) || !isDense(values.length, spanOf(packed))) {
    return false;
  }

  cx.rewrite(
    why`The cases in ${block} are multiples of ${1n << BigInt(shift)} apart,
      so they were renumbered to fit a jump table`,
    () => {
      const builder = new Builder(inst);
      const offset = builder.binary('sub', condition, integerOfType(condition.type, base));
      const rotate = declareIntrinsic(fn.module, 'llvm.fshl', [condition.type]);
      const amount = integerOfType(condition.type, width - shift);
      renumber(inst, builder.call(rotate, [offset, offset, amount]), packed);
    },
  );
  return true;
}

/** Cases 1, 2, 4 and 8 become 0 to 3, in a switch on the number of trailing zeros. */
export function switchOnExponent(inst: Switch, cx: Context): boolean {
  if (!isWorthPacking(inst)) return false;
  const { condition, block, fn, defaultBlock } = inst;
  const values = inst.cases.map(({ value }) => value.value);
  if (!values.every(isPowerOfTwo)) return false;
  const exponents = values.map((value) => BigInt(bitLength(value) - 1));
  if (!isDense(values.length, spanOf(exponents))) return false;
  const intrinsic = (name: IntrinsicName): IRFunction =>
    declareIntrinsic(fn.module, name, [condition.type]);
  if (subtargetOf(fn).family === 'other') reportGuess(fn.module, why`the cost of llvm.cttz`, cx);
  const cost = intrinsicCost(
    fn,
    'llvm.cttz',
    condition.type,
    [condition, TRUE],
    'size-and-latency',
  );
  if (cost > 2 * Cost.basic) return false;

  cx.rewrite(
    why`The cases in ${block} are all powers of two, so it now switches on the exponent`,
    () => {
      const builder = new Builder(inst);
      if (!isDeadEnd(defaultBlock)) {
        const ones = builder.call(intrinsic('llvm.ctpop'), [condition]);
        const isPower = builder.compare('eq', ones, integerOfType(condition.type, 1));
        const rest = splitBlock(inst, `${block.name}.split`);
        const guard = replaceTerminator(block, createBranch(isPower, rest, defaultBlock));
        addPredecessorLike(defaultBlock, block, rest);
        shareDefaultWeight(guard, inst);
      }
      renumber(inst, builder.call(intrinsic('llvm.cttz'), [condition, TRUE]), exponents);
    },
  );
  return true;
}

/** Nothing tells how the default's weight divides between its two edges, so each gets half. */
function shareDefaultWeight(guard: Instruction, inst: Switch): void {
  const weights = weightsOf(inst);
  if (!weights) return;
  const half = weights[0] / 2n;
  setWeights(guard, [totalWeight(weights) - half, half]);
  setWeights(inst, weights.with(0, half));
}
