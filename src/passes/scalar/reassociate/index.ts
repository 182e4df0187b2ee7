/**
 * Regroups sums, products and bitwise operations, so that what is available earliest is combined
 * first. Constants then fold, and later passes find equal parts and parts that can leave a loop.
 *
 *   %a = add i32 %x, 4
 *   %b = add i32 %a, %y            %b = add i32 %x, 10
 *   %c = add i32 %b, 6      =>     %c = add i32 %b, %y
 */
import { reversePostorder } from '../../../core/analysis/graph-order';
import { swapOperands } from '../../../core/ir/edit';
import { isBinary, type Instruction } from '../../../core/ir/instruction';
import { isAssociative } from '../../../core/ir/operation';
import { I1, scalarType } from '../../../core/ir/types';
import { isConstant, isInstruction } from '../../../core/ir/values';
import { spendFuel } from '../../../core/support/fuel';
import { eraseKeepingDebugInfo, isTriviallyDead } from '../../../core/transform/dead-code';
import { definePass } from '../../pass';
import { why } from '../../reason';
import { eraseUnused } from '../../shared/erase-unused';
import { disjointOrToSum, expandSubtraction, shiftToProduct } from './canonicalize';
import { makeFactorsPositive } from './float-signs';
import { allowsRegrouping, familyOf, isInner, negatedValue, onlyUser } from './forms';
import { PairCounts } from './pairs';
import { Ranks } from './ranks';
import { regroup } from './regroup';
import type { State } from './state';

export const reassociate = definePass({
  name: 'reassociate',
  summary: 'Regroup sums and products so that constants and early values meet',
  whenIdle: 'the operands of every sum and product are in order already',
  run(fn, cx) {
    const blocks = reversePostorder(fn);
    const state: State = {
      cx,
      ranks: new Ranks(fn, blocks),
      pairs: new PairCounts(blocks),
      again: new Set(),
    };
    for (const block of blocks) {
      for (let inst = block.first; inst;) inst = visit(inst, state);
      // Dead users go first, since a value with only one user can be taken apart.
      eraseUnused([...state.again], cx);
      for (const inst of state.again) {
        spendFuel();
        state.again.delete(inst);
        if (inst.parent) visit(inst, state);
      }
    }
  },
});

/** Gives the instruction to visit next. */
function visit(inst: Instruction, state: State): Instruction | undefined {
  if (!isTriviallyDead(inst)) return improve(inst, state).next;
  const { next, operands } = inst;
  state.cx.rewrite(why`Deleted ${inst}, which is not used`, () => eraseKeepingDebugInfo(inst));
  for (const operand of operands.filter(isInstruction)) {
    // The expression that the operand is part of may have grown, now that it has one user less.
    const root = rootOf(operand);
    if (state.ranks.has(root)) state.again.add(root);
  }
  return next;
}

function rootOf(part: Instruction): Instruction {
  // Code that never runs can feed on itself.
  const path = new Set([part]);
  let root = part;
  for (root of path) {
    const user = onlyUser(root);
    if (user?.opcode === root.opcode) path.add(user);
  }
  return root;
}

/** Gives the instruction that now stands in the place of `original`. */
function improve(original: Instruction, state: State): Instruction {
  if (!isBinary(original) && original.opcode !== 'fneg') return original;
  let inst = shiftToProduct(original, state) ?? original;
  if (!isSortedAnyway(inst)) orderOperands(inst, state);
  inst = makeFactorsPositive(inst, state);
  if (!allowsRegrouping(inst)) {
    explainStrictFloat(inst, state);
    return inst;
  }
  // Booleans keep their order, which is often that of a short-circuit in the source.
  if (scalarType(inst.type) === I1) return inst;
  inst = disjointOrToSum(inst, state) ?? expandSubtraction(inst, state) ?? inst;
  if (!isAssociative(inst)) return inst;
  const user = onlyUser(inst);
  if (isRoot(inst)) regroup(inst, state);
  else if (user?.opcode === inst.opcode && user !== inst && user.block === inst.block) {
    state.again.add(user);
  }
  return inst;
}

/** A part of a larger expression waits until the whole is reached. */
function isRoot(inst: Instruction): boolean {
  const user = onlyUser(inst);
  if (!user) return true;
  return user.opcode !== inst.opcode && !(familyOf(inst) === 'add' && familyOf(user) === 'sub');
}

/** An expression of two terms gets its order when it is regrouped. */
function isSortedAnyway(inst: Instruction): boolean {
  if (!isAssociative(inst) || scalarType(inst.type) === I1 || !isRoot(inst)) return false;
  return !inst.operands.some(
    (operand) => isInner(operand, familyOf(inst)) || negatedValue(operand),
  );
}

function orderOperands(inst: Instruction, { cx, ranks }: State): void {
  if (!isBinary(inst) || !inst.info.commutative) return;
  const { left, right } = inst;
  if (left === right || isConstant(right)) return;
  if (!isConstant(left) && ranks.of(right) >= ranks.of(left)) return;
  const cause = isConstant(left)
    ? 'a constant goes on the right'
    : why`${right} is available earlier`;
  cx.rewrite(why`Swapped the operands of ${inst}, since ${cause}`, () => swapOperands(inst));
}

function explainStrictFloat(inst: Instruction, { cx }: State): void {
  const part = inst.operands.find(
    (operand) => onlyUser(operand) === inst && isBinary(operand) && operand.opcode === inst.opcode,
  );
  if (!part || !inst.info.commutative) return;
  const cause = 'floats round at each step, so regrouping takes the flags reassoc and nsz';
  cx.missed(why`${inst} and ${part} keep their grouping: ${cause}`);
}
