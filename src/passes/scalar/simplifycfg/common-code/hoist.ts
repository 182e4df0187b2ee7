/**
 * Moves instructions that every successor starts with up above the branch.
 *
 *      br i1 %c, label %a, label %b                %x = load i32, ptr %p
 *   a: %x = load i32, ptr %p             =>        br i1 %c, label %a, label %b
 *   b: %y = load i32, ptr %p
 */
import { isDeadEnd, type ConditionalBranch } from '../../../../core/analysis/block-shape';
import { isSafeToSpeculate } from '../../../../core/analysis/speculation';
import type { BasicBlock } from '../../../../core/ir/block';
import { move } from '../../../../core/ir/edit';
import {
  alwaysContinues,
  mayHaveSideEffects,
  mayReadMemory,
  mayWriteMemory,
} from '../../../../core/ir/effects';
import { is, isCompare, type Instruction, type Switch } from '../../../../core/ir/instruction';
import { isCommutative } from '../../../../core/ir/operation';
import { swappedPredicate } from '../../../../core/ir/predicates';
import { isInstruction } from '../../../../core/ir/values';
import { replaceAndErase } from '../../../../core/transform/dead-code';
import {
  isCompatibleOperation,
  mayBeMerged,
  standFor,
} from '../../../../core/transform/merge-instructions';
import { why, type Reason } from '../../../reason';
import { mustPrecedeReturn } from '../blocks/merge-exits';
import type { Context } from '../options';
import { commonRecords, hoistCommonRecords } from './common-records';
import { hoistCommonTerminator } from './hoist-terminator';

export function hoistCommonCode(terminator: ConditionalBranch | Switch, cx: Context): boolean {
  const { block } = terminator;
  const { allowHoisting, hoistCommon, hoistSkipLimit } = cx.options;
  let sides = [...new Set(terminator.successors)];
  const isPrivate = (side: BasicBlock): boolean =>
    !side.hasAddressTaken &&
    !is(side.first, 'phi') &&
    side !== block &&
    (side.uniquePredecessor !== undefined || isDeadEnd(side));
  if (!allowHoisting || sides.length < 2 || !sides.every(isPrivate)) return false;
  // Hoisting only a part is asked for separately, since it can hinder later passes.
  if (!hoistCommon && !areCopies(sides)) {
    const [first, ...others] = sides.map((side) => side.firstNonPhi);
    if (!first.isTerminator && others.every((other) => isInterchangeable(first, other))) {
      cx.missed(why`${sides} each start with ${first}, but hoist-common-insts is off`);
    }
    return false;
  }
  if (sides.length > 2) sides = sides.filter((side) => !isDeadEnd(side));
  if (sides.length < 2) return false;

  const { version } = block.fn;
  const skipped = sides.map((): Instruction[] => []);
  for (let row = sides.map((side) => side.firstNonPhi); ;) {
    const [kept, ...others] = row;
    const isCommon = others.every((other) => isInterchangeable(kept, other));
    if (row.some((inst) => inst.isTerminator)) {
      if (!isCommon || skipped[0].length > 0 || !hoistCommonTerminator(terminator, row, cx)) {
        hoistRecordsAlone(terminator, row, cx);
      }
      break;
    }
    const next = row.map((inst) => inst.next ?? inst);
    if (isCommon && skipped[0].length === 0 && row.every(isReturnedTailCall)) {
      const calls = row;
      cx.rewrite(
        why`Hoisted ${kept} and its ret into ${block}: they are the same in ${sides}`,
        () => {
          hoist(calls, terminator);
          hoistCommonTerminator(terminator, next, cx);
        },
      );
      break;
    }
    const obstacle = isCommon
      ? row.map((inst, at) => findObstacle(inst, skipped[at])).find(Boolean)
      : undefined;
    if (isCommon && !obstacle) {
      const current = row;
      cx.rewrite(why`Hoisted ${kept} into ${block}: it is the same in ${sides}`, () =>
        hoist(current, terminator),
      );
    } else {
      if (obstacle) {
        cx.missed(why`Did not hoist ${kept}, though it is the same in ${sides}: ${obstacle}`);
      }
      if (skipped[0].length >= hoistSkipLimit) break;
      row.forEach((inst, at) => skipped[at].push(inst));
    }
    row = next;
  }
  return block.fn.version !== version;
}

function isReturnedTailCall(inst: Instruction): boolean {
  if (!is(inst, 'call') || inst.details.tail !== 'musttail' || !mayBeMerged(inst)) return false;
  return is(inst.next, 'ret') && (inst.next.returnValue ?? inst) === inst;
}

function areCopies(sides: readonly BasicBlock[]): boolean {
  return sides.slice(1).every((side) => {
    let [a, b] = [sides[0].first, side.first];
    while (a && b && isInterchangeable(a, b)) [a, b] = [a.next, b.next];
    return !a && !b;
  });
}

/** Whether they compute the same, perhaps with their first two operands exchanged. */
function isInterchangeable(a: Instruction, b: Instruction): boolean {
  if (a.opcode !== b.opcode || a.metadata('mmra') !== b.metadata('mmra')) return false;
  const isSwapped = (): boolean =>
    a.operands.every((operand, index) => operand === b.operand(index < 2 ? 1 - index : index));
  if (isCompare(a) && isCompare(b)) {
    if (a.details.predicate === swappedPredicate(b.details.predicate) && isSwapped()) return true;
  }
  if (!isCompatibleOperation(a, b) || a.keys.some((key, index) => key !== b.keys[index])) {
    return false;
  }
  if (a.operands.every((operand, index) => operand === b.operand(index))) return true;
  return isCommutative(a) && isSwapped();
}

/** Why the instruction cannot move above those that were left behind, if it cannot. */
function findObstacle(inst: Instruction, skipped: readonly Instruction[]): Reason | undefined {
  if (mustPrecedeReturn(inst)) return why`it must stay in front of its ret`;
  if (!mayBeMerged(inst)) {
    return why`a nomerge or convergent call may not be merged with another`;
  }
  const needed = inst.operands.find((o) => isInstruction(o) && o.block === inst.block);
  if (needed) return why`it needs ${needed}, which stays`;
  const hasEffect = (other: Instruction): boolean =>
    mayHaveSideEffects(other) || is(other, 'alloca');
  const barrier = skipped.find((other) => {
    if (mayReadMemory(other) && mayWriteMemory(inst)) return true;
    if (hasEffect(other) && (hasEffect(inst) || mayReadMemory(inst))) return true;
    return !alwaysContinues(other) && !isSafeToSpeculate(inst);
  });
  return barrier && why`it may not pass ${barrier}`;
}

function hoist(row: readonly Instruction[], terminator: Instruction): void {
  const [kept, ...others] = row;
  hoistCommonRecords(terminator, row);
  move(kept, terminator);
  for (const other of others) {
    standFor(kept, other);
    replaceAndErase(other, kept);
  }
}

function hoistRecordsAlone(
  terminator: Instruction,
  row: readonly Instruction[],
  cx: Context,
): void {
  if (commonRecords(row).length === 0) return;
  cx.rewrite(
    why`Hoisted the debug records that all successors of ${terminator.block} share`,
    () => {
      hoistCommonRecords(terminator, row);
    },
  );
}
