/** Rewrites of a block that only compares the value that the switch above it has switched on. */
import { jumpTarget } from '../../../../core/analysis/block-shape';
import { BasicBlock } from '../../../../core/ir/block';
import { FALSE, TRUE, type ConstantInt } from '../../../../core/ir/constants';
import { createJump } from '../../../../core/ir/create';
import {
  addIncoming,
  erase,
  insert,
  insertBlock,
  setDebugLocation,
} from '../../../../core/ir/edit';
import {
  is,
  type Instruction,
  type IntegerCompare,
  type Switch,
} from '../../../../core/ir/instruction';
import { positionOfKey } from '../../../../core/ir/key-positions';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import { setWeights, weightsOf } from '../../../../core/transform/branch-weights';
import { replaceAndErase } from '../../../../core/transform/dead-code';
import { why } from '../../../reason';
import type { Context } from '../options';
import { appendCase } from '../../../../core/transform/switch-cases';

interface LoneCompare {
  readonly earlier: Switch;
  readonly compare: IntegerCompare;
  readonly value: ConstantInt;
  /** The compare itself, or a select on it. */
  readonly result: Instruction;
}

function loneCompareIn(block: BasicBlock): LoneCompare | undefined {
  const { first: compare, terminator } = block;
  const earlier = block.singlePredecessor?.terminator;
  if (!is(compare, 'icmp') || !is(earlier, 'switch') || compare.left !== earlier.condition) {
    return undefined;
  }
  const { right: value, next } = compare;
  if (value.kind !== 'int' || !isEqualityPredicate(compare.details.predicate)) return undefined;
  const result = is(next, 'select') && next.condition === compare ? next : compare;
  const isLone = result.next === terminator && compare.hasOneUse && result.hasOneUse;
  return isLone ? { earlier, compare, value, result } : undefined;
}

export function decideCompareAfterSwitch(block: BasicBlock, cx: Context): boolean {
  const found = loneCompareIn(block);
  if (!found) return false;
  const { earlier, compare, value } = found;
  const position = positionOfKey(earlier.keys, value);
  if (position < 0 && earlier.defaultBlock === block) return false;
  const isEqual = position >= 0 && earlier.operand(position + 2) === block;
  const outcome = isEqual === (compare.details.predicate === 'eq') ? TRUE : FALSE;
  cx.rewrite(why`${compare} is ${outcome}: the switch in ${earlier.block} has decided that`, () => {
    replaceAndErase(compare, outcome);
  });
  return true;
}

/**
 * Makes the compare in a default block one more case.
 *
 *            switch i8 %x, label %default [ i8 1, label %end ]
 *   default: %c = icmp eq i8 %x, 9
 *   end:     phi i1 [ true, %entry ], [ %c, %default ]            =>   a case for 9 that gives true
 */
export function absorbCompareIntoSwitch(block: BasicBlock, cx: Context): boolean {
  const [found, end] = [loneCompareIn(block), jumpTarget(block)];
  if (!found || !end) return false;
  const { earlier, compare, value, result } = found;
  const [phi] = result.users;
  if (!is(phi, 'phi') || phi !== end.first || is(phi.next, 'phi')) return false;
  const choices = is(result, 'select') ? [result.trueValue, result.falseValue] : [TRUE, FALSE];
  const [ifEqual, otherwise] = compare.details.predicate === 'eq' ? choices : choices.toReversed();

  cx.rewrite(why`${compare} became a case of the switch in ${earlier.block}`, () => {
    replaceAndErase(result, otherwise);
    if (result !== compare) erase(compare);
    const edge = insertBlock(new BasicBlock('switch.edge'), block.fn, block);
    const weights = weightsOf(earlier);
    appendCase(earlier, value.value, edge);
    setDebugLocation(insert(createJump(end), edge), earlier.debugLocation);
    addIncoming(phi, ifEqual, edge);
    if (!weights) return;
    const half = (weights[0] + 1n) / 2n;
    setWeights(earlier, [half, ...weights.slice(1), half]);
  });
  return true;
}
