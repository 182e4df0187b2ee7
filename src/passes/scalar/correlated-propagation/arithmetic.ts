/** Flags that the ranges justify, and operations whose signs or masks make no difference. */
import { createBinary, createCast } from '../../../core/ir/create';
import { setFlags } from '../../../core/ir/edit';
import { Flag, NO_WRAP } from '../../../core/ir/flags';
import {
  isBinary,
  type BinaryInstruction,
  type CastInstruction,
  type Instruction,
} from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { IntegerRange, type Signedness } from '../../../core/numeric/range';
import {
  canWrap,
  rangesOverflow,
  resizeRange,
  type WrappingOperation,
} from '../../../core/numeric/range-arithmetic';
import { uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { operandsOf, rebuild, replaceBy, type Context, type Operands } from './context';

export function neverOverflows(
  operation: WrappingOperation,
  [a, b]: readonly IntegerRange[],
  signedness: Signedness,
): boolean {
  if (a.isEmpty || b.isEmpty) return true;
  if (operation === 'shl' && b.bounds('unsigned')[0] >= b.width) return true;
  return rangesOverflow(operation, a, b, signedness) === false;
}

export function addNoWrapFlags(value: Value, cx: Context): void {
  if (!isBinary(value) || !canWrap(value.opcode) || value.has(NO_WRAP)) return;
  const known = operandsOf(value, 2, cx);
  const unsigned = neverOverflows(value.opcode, known.ranges, 'unsigned') ? Flag.nuw : 0;
  const signed = neverOverflows(value.opcode, known.ranges, 'signed') ? Flag.nsw : 0;
  addFlags(value, unsigned | signed, known, cx);
}

function addFlags(inst: Instruction, flags: number, known: Operands, cx: Context): void {
  const added = flags & ~inst.flags;
  if (added === 0) return;
  const words = (['nuw', 'nsw', 'nneg'] as const).filter((word) => added & Flag[word]).join(' ');
  cx.rewrite(why`Marked ${inst} ${words}, because ${known.because()}`, () =>
    setFlags(inst, inst.flags | added),
  );
}

export function narrowCast(inst: CastInstruction, cx: Context): void {
  if (inst.has(NO_WRAP) || inst.has(Flag.nneg)) return;
  const known = operandsOf(inst, 1, cx);
  const [range] = known.ranges;
  if (inst.opcode === 'trunc') {
    const fits = (cast: 'zext' | 'sext'): boolean =>
      resizeRange(cast, IntegerRange.full(scalarWidth(inst.type)), range.width).contains(range);
    return addFlags(inst, (fits('zext') ? Flag.nuw : 0) | (fits('sext') ? Flag.nsw : 0), known, cx);
  }
  if (!range.isNonNegative) return;
  if (inst.opcode === 'zext' || inst.opcode === 'uitofp')
    return addFlags(inst, Flag.nneg, known, cx);
  const opcode = inst.opcode === 'sext' ? 'zext' : 'uitofp';
  rebuild(
    inst,
    why`The ${inst.opcode} ${inst} became a ${opcode}, because ${known.because()}`,
    (builder) => builder.add(createCast(opcode, inst.value, inst.type, Flag.nneg)),
    cx,
  );
}

/** An arithmetic shift copies the sign bit: that leaves 0 and -1 alone, and may only copy zeros. */
export function simplifyShift(inst: BinaryInstruction, cx: Context): void {
  const known = operandsOf(inst, 1, cx);
  const [range] = known.ranges;
  if (IntegerRange.between(range.width, -1n, 0n).contains(range)) {
    return replaceBy(inst, inst.left, known, cx);
  }
  if (!range.isNonNegative) return;
  rebuild(
    inst,
    why`The ashr ${inst} became an lshr, because ${known.because()}`,
    (builder) => builder.add(createBinary('lshr', inst.left, inst.right, inst.flags)),
    cx,
  );
}

/** `x & 255` is `x` where that is at most 255. */
export function dropMask(inst: BinaryInstruction, cx: Context): void {
  const mask = uniformInteger(inst.right);
  if (!mask || !isPowerOfTwo(mask + 1n)) return;
  const known = operandsOf(inst, 1, cx);
  if (known.ranges[0].bounds('unsigned')[1] <= mask) replaceBy(inst, inst.left, known, cx);
}
