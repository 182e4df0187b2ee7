/** Phis that repeat the condition of a branch, or that are only tested for zero. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE, integerOfType, integerValue, isNullValue, TRUE } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { is, type Branch, type Switch } from '../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { allOnes } from '../../../core/numeric/integer';
import { dropPoisonAnnotations } from '../../../core/transform/drop-annotations';
import { why } from '../../reason';
import { combine } from '../combine';

/** Where a branch or a switch goes for each value that has a successor to itself. */
function targetsByValue(exit: Branch | Switch): Map<Value, BasicBlock> {
  const { successors } = exit;
  const cases = is(exit, 'switch')
    ? exit.cases
    : successors.map((block, at) => ({ block, value: at === 0 ? TRUE : FALSE }));
  const counts = new Map<BasicBlock, number>();
  for (const block of successors) counts.set(block, (counts.get(block) ?? 0) + 1);
  return new Map(
    cases.flatMap(({ value, block }) => (counts.get(block) === 1 ? [[value, block]] : [])),
  );
}

/** `phi [true, %then], [false, %else]`, below `br %c, %then, %else`, is `%c`. */
export const REPEATED_CONDITION = combine(['phi'], (phi, cx) => {
  const { block, type } = phi;
  if (!phi.operandUses.every(({ value }) => value.kind === 'int')) return false;
  const tree = dominatorTree(cx.fn);
  const exit = tree.isReachable(block) ? tree.parent(block)?.terminator : undefined;
  if ((!is(exit, 'br') && !is(exit, 'switch')) || exit.condition?.type !== type) return false;
  const { condition } = exit;
  const targets = targetsByValue(exit);
  const tells = (flipped: bigint): boolean =>
    phi.incoming.every(({ value, block: from }) => {
      const target = targets.get(integerOfType(type, (integerValue(value) ?? 0n) ^ flipped));
      if (!target) return false;
      return (
        (from === exit.block && target === block) || tree.edgeDominates(exit.block, target, from)
      );
    });
  if (tells(0n))
    return cx.replace(phi, why`On every path, ${phi} is ${condition}`, () => condition);
  if (!block.firstInsertionPoint || !tells(allOnes(scalarWidth(type)))) return false;
  return cx.replace(phi, why`On every path, ${phi} is the inverse of ${condition}`, (builder) =>
    builder.not(condition),
  );
});

function isTestForZero(value: Value | undefined): boolean {
  return (
    is(value, 'icmp') && isEqualityPredicate(value.details.predicate) && isNullValue(value.right)
  );
}

/** If users only ask whether it is zero, one constant will do for every entry that is not. */
export const ONLY_TESTED_FOR_ZERO = combine(['phi'], (phi, cx) => {
  if (phi.type.kind !== 'integer' || phi.firstUse?.next?.next) return false;
  const { users } = phi;
  const isTested = (user: Value): boolean =>
    isTestForZero(is(user, 'or') && user.hasOneUse ? user.firstUse?.user : user);
  if (!users.every(isTested)) return false;
  const constant =
    phi.operands.find((value) => value.kind === 'int' && value.value !== 0n) ??
    integerOfType(phi.type, 1);
  const entries = phi.operandUses.filter(
    ({ value, index }) =>
      value !== constant && isKnownNonZero(value, cx.queryAt(phi.incomingBlocks[index].terminator)),
  );
  if (entries.length === 0) return false;
  const reason = why`${phi} is only tested for zero, so ${constant} will do for ${entries.map(({ value }) => value)}`;
  return cx.change(phi, reason, () => {
    for (const { index } of entries) setOperand(phi, index, constant);
    for (const user of users) {
      if (is(user, 'or')) dropPoisonAnnotations(user);
      const test = is(user, 'or') ? user.firstUse?.user : user;
      if (is(test, 'icmp')) dropPoisonAnnotations(test);
    }
  });
});
