/**
 * Demanded bits: where a user looks at only some bits of a value, the value may be anything that
 * agrees with it on those.
 *
 *   %t = or i8 %x, 16
 *   %r = and i8 %t, 15     =>     %r = and i8 %x, 15
 *
 * Demand flows down from the user, known bits flow back up, and each operator has a visitor that
 * joins the two. The files beside this one hold the visitors.
 */
import { atDepth, laneWidth, type Query } from '../../../../core/analysis/values/query';
import { Builder } from '../../../../core/ir/builder';
import { clearFlags, setOperand, takeName } from '../../../../core/ir/edit';
import { isCallLike, type Instruction } from '../../../../core/ir/instruction';
import type { Operator } from '../../../../core/ir/operation';
import { allOnes } from '../../../../core/numeric/integer';
import { KnownBits } from '../../../../core/numeric/known-bits';
import { salvageDebugInfo } from '../../../../core/transform/debug-info';
import { dropPoisonAnnotations } from '../../../../core/transform/drop-annotations';
import { combine, type Combine } from '../../combine';
import type { Combiner } from '../../combiner';
import { ARITHMETIC_VISITORS } from './arithmetic';
import { BITWISE_VISITORS } from './bitwise';
import { CAST_VISITORS } from './casts';
import { CHOICE_VISITORS } from './choices';
import { Demand, type Search, type Simplification, type Visitors } from './demand';
import { INTRINSIC_VISITORS } from './intrinsics';
import { SHIFT_VISITORS } from './shifts';

const VISITORS: Visitors = {
  ...BITWISE_VISITORS,
  ...ARITHMETIC_VISITORS,
  ...SHIFT_VISITORS,
  ...CAST_VISITORS,
  ...CHOICE_VISITORS,
  ...INTRINSIC_VISITORS,
};

/** Demands every bit of an integer instruction, which may still be few of each operand's. */
export function demandedBits(operators: readonly Operator[]): Combine {
  return combine(operators, (inst, cx) => {
    const search: Search = { visitors: VISITORS, found: undefined };
    new Demand(search, inst, allOnes(laneWidth(inst.type, cx.query)), cx.query).visit();
    return search.found && simplify(inst, search.found, cx);
  });
}

/**
 * For a user that needs only `mask` of one operand, as `x <s 0` needs the sign bit. `voidFlags` are
 * the flags that it loses if the other bits change.
 */
export function demandOperandBits(
  user: Instruction,
  index: number,
  mask: bigint,
  cx: Combiner,
  voidFlags = 0,
  known: Query = cx.query,
): boolean {
  const search: Search = { visitors: VISITORS, found: undefined };
  // The operand gets the whole depth of the search to itself.
  const query = atDepth(known, -1);
  new Demand(search, user, mask, query).operand(index, mask, voidFlags);
  return search.found !== undefined && simplify(user, search.found, cx);
}

/** What the walk for demanded bits finds out about an operand, which is a little less than `knownBits`. */
export function walkedBits(user: Instruction, index: number, known: Query): KnownBits {
  const query = atDepth(known, -1);
  const value = user.operand(index);
  const mask = allOnes(laneWidth(value.type, query));
  return new Demand({ visitors: VISITORS, found: undefined }, user, mask, query).operand(
    index,
    mask,
  );
}

function simplify(
  root: Instruction,
  { inst, reason, make, path }: Simplification,
  cx: Combiner,
): true {
  if (path.length === 0) return cx.replace(root, reason, make);
  return cx.rewrite(reason, () => {
    cx.worklist.pushUsers(root);
    for (const { user, index, voidFlags } of path.toReversed()) {
      cx.worklist.push(user);
      clearFlags(user, voidFlags);
      if (user !== root && isCallLike(user)) dropPoisonAnnotations(user);
      // The bits that are not demanded change, but a debugger shows those too.
      const operand = user.operand(index);
      if (operand.kind === 'instruction' && operand.hasOneUse) salvageDebugInfo(operand);
    }
    const value = make(new Builder(inst));
    if (value === inst) return;
    if (value.kind === 'instruction' && !value.hasUses && value.name === '') takeName(value, inst);
    setOperand(path[0].user, path[0].index, value);
  });
}
