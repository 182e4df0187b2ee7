/** A value that has a wide twin, and a user that still has the narrow one. */
import { isConditional } from '../../../../core/analysis/block-shape';
import { about, comparisonOf } from '../../../../core/analysis/values/comparison';
import { Builder } from '../../../../core/ir/builder';
import { Flag } from '../../../../core/ir/flags';
import type { BasicBlock } from '../../../../core/ir/block';
import { is, type Instruction } from '../../../../core/ir/instruction';
import type { Type } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { toSigned } from '../../../../core/numeric/integer';
import { IntegerRange, type Signedness } from '../../../../core/numeric/range';
import { computeRange } from '../../../../core/numeric/range-arithmetic';
import type { Site } from '../site';

export interface Widened {
  readonly narrow: Instruction;
  readonly wide: Instruction;
  /** The extension that gives `wide` from `narrow`. */
  readonly sign: Signedness;
}

export interface NarrowUse extends Widened {
  readonly user: Instruction;
  /** Then both extensions give the same, as far as this user can tell. */
  readonly isNeverNegative: boolean;
}

export function extendsAs(use: NarrowUse, sign: Signedness): boolean {
  return use.isNeverNegative || use.sign === sign;
}

/** The extension goes outside the loops that the value does not change in. */
export function extend(
  { se }: Site,
  value: Value,
  sign: Signedness,
  type: Type,
  user: Instruction,
): Value {
  let place = user;
  for (
    let loop = se.forest.loopOf(user.block);
    loop?.preheader && loop.isInvariant(value);
    loop = loop.parent
  ) {
    place = loop.preheader.terminator;
  }
  return new Builder(place).cast(sign === 'signed' ? 'sext' : 'zext', value, type);
}

/** For `i + 1` with `nsw`: a test of i inside the loop may rule out that it is negative at the user. */
export function isNeverNegativeAt(
  { se, loop }: Site,
  sum: Instruction,
  user: Instruction,
): boolean {
  if (!is(sum, 'add') || !sum.has(Flag.nsw) || sum.right.kind !== 'int' || is(user, 'phi'))
    return false;
  const { width } = sum.right.type;
  const amount = IntegerRange.single(width, sum.right.value);
  if (toSigned(sum.right.value, width) < 0n || !se.dominators.isReachable(user.block)) return false;
  const above = (block: BasicBlock): BasicBlock | undefined => se.dominators.parent(block);
  for (let block = above(user.block); block && loop.has(block); block = above(block)) {
    const branch = block.terminator;
    if (!isConditional(branch) || block.uniqueSuccessor) continue;
    const way = branch.successors.findIndex((to) =>
      se.dominators.edgeDominates(branch.block, to, user.block),
    );
    const test =
      way === -1 ? undefined : about(sum.left, comparisonOf(branch.condition, way === 0));
    const range =
      test && IntegerRange.whereSome(test.predicate, se.range(se.of(test.right), 'signed'));
    if (range && computeRange('add', range, amount, { signed: true }).isNonNegative) return true;
  }
  return false;
}
