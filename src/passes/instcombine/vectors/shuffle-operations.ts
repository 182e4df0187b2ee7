/** Shuffles that move above the operations that feed them. */
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { poison } from '../../../core/ir/constants';
import { intrinsicOf, is, isBinary, isCast } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { applyLike, permute } from './build';
import { follows, isPadding, isPrefix, isUnary, laneCount, type Shuffle } from './masks';

function isSplatOfFirst(value: Value): value is Shuffle {
  return isUnary(value) && follows(value.details.positions, () => 0);
}

/** Only lane 0 of the operation is used, so its operand need not be a splat already. */
export const SPLAT_OF_OPERATION = combine(['shufflevector'], (shuffle, cx) => {
  const operation = shuffle.operand(0);
  if (
    !isSplatOfFirst(shuffle) ||
    !isBinary(operation) ||
    !operation.hasOneUse ||
    !isSafeToSpeculate(operation)
  )
    return false;
  const side = operation.operands.findIndex(isSplatOfFirst);
  const inner = operation.operands[side];
  if (!is(inner, 'shufflevector') || inner.operand(0).type !== operation.type) return false;
  return cx.replace(
    shuffle,
    why`${shuffle} reads only lane 0 of ${operation}, which ${inner} does not change`,
    (b) =>
      permute(
        b,
        applyLike(b, operation, operation.operands.with(side, inner.operand(0))),
        shuffle.details.positions,
      ),
  );
});

/** A select whose condition was padded, and whose result is cut back. */
export const NARROW_SELECT = combine(['shufflevector'], (shuffle, cx) => {
  const [select, mask] = [shuffle.operand(0), shuffle.details.positions];
  if (!isUnary(shuffle) || !isPrefix(shuffle) || !is(select, 'select') || !select.hasOneUse)
    return false;
  const { condition, trueValue, falseValue } = select;
  if (
    !isUnary(condition) ||
    !condition.hasOneUse ||
    !isPadding(condition) ||
    laneCount(condition.operand(0)) !== mask.length
  )
    return false;
  return cx.replace(
    shuffle,
    why`${shuffle} keeps only the lanes of ${select} that have a condition`,
    (b) =>
      b.select(condition.operand(0), permute(b, trueValue, mask), permute(b, falseValue, mask)),
  );
});

const OF_SIGN_CHANGES = combine(['shufflevector'], (shuffle, cx) => {
  const [left, right] = shuffle.operands;
  const kindOf = (value: Value): string | undefined =>
    is(value, 'fneg') ? 'fneg' : intrinsicOf(value) === 'llvm.fabs' ? 'fabs' : undefined;
  if (
    left.kind !== 'instruction' ||
    right.kind !== 'instruction' ||
    !kindOf(left) ||
    kindOf(left) !== kindOf(right)
  )
    return false;
  if (laneCount(left) === 0 || !(left.hasOneUse || right.hasOneUse)) return false;
  return cx.replace(
    shuffle,
    why`${left} and ${right} do the same to each lane, so ${shuffle} can come first`,
    (b) =>
      applyLike(
        b,
        left,
        [b.shuffle(left.operand(0), right.operand(0), shuffle.details.positions)],
        left.flags & right.flags,
      ),
  );
});

const CONVERSIONS = new Set(['fptosi', 'fptoui', 'sitofp', 'uitofp']);

/** The shuffle goes first only if it then has no more lanes, and no wider ones. */
const OF_CASTS = combine(['shufflevector'], (shuffle, cx) => {
  const [[left, right], mask] = [shuffle.operands, shuffle.details.positions];
  if (!isCast(left) || left.opcode === 'bitcast' || mask.length > laneCount(left)) return false;
  const source = left.value;
  if (right.kind === 'poison') {
    if (!left.hasOneUse || !isPrefix(shuffle)) return false;
  } else {
    if (
      !CONVERSIONS.has(left.opcode) ||
      !is(right, left.opcode) ||
      right.value.type !== source.type
    )
      return false;
    if (scalarWidth(source.type) > scalarWidth(left.type) || !(left.hasOneUse || right.hasOneUse))
      return false;
  }
  return cx.replace(
    shuffle,
    why`Moved ${shuffle} above ${left}, which treats all lanes alike`,
    (b) =>
      applyLike(
        b,
        left,
        [b.shuffle(source, isCast(right) ? right.value : poison(source.type), mask)],
        0,
      ),
  );
});

export const OF_LIKE_OPERATIONS: Combines = [OF_SIGN_CHANGES, OF_CASTS];
