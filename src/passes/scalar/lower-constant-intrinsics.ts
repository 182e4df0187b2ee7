/**
 * Settles `__builtin_constant_p` and `__builtin_object_size` for good. Until now a question without
 * an answer was left open, since inlining might still bring one.
 *
 *   %known = call i1 @llvm.is.constant.i32(i32 %x)
 *   br i1 %known, label %folded, label %general       =>     br label %general
 */
import { isConditional } from '../../core/analysis/block-shape';
import { reversePostorder } from '../../core/analysis/graph-order';
import { Builder } from '../../core/ir/builder';
import { FALSE, isComposite, TRUE } from '../../core/ir/constants';
import { createJump } from '../../core/ir/create';
import { intrinsicOf, type CallLike, type Instruction } from '../../core/ir/instruction';
import { isConstant, isGlobal, isInstruction, type Value } from '../../core/ir/values';
import { present } from '../../core/support/invariant';
import { replaceAndErase } from '../../core/transform/dead-code';
import { lowerObjectSize } from '../../core/transform/object-size';
import { destinationFor, narrowTerminator } from '../../core/transform/terminators';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';
import { replaceSimplified } from '../shared/replace-simplified';
import { removeUnreachableBlocks } from './simplifycfg/blocks/dead-blocks';

type Context = PassContext<unknown>;

export const lowerConstantIntrinsics = definePass({
  name: 'lower-constant-intrinsics',
  summary: 'Answer llvm.is.constant and llvm.objectsize, and fold the branches on them',
  whenIdle: 'nothing calls llvm.is.constant or llvm.objectsize',
  run(fn, cx) {
    const questions = reversePostorder(fn).flatMap((block) =>
      block.instructions.filter(isQuestion),
    );
    let hasDeadBlocks = false;
    for (const call of questions) {
      if (!call.parent) continue;
      const users = new Set(call.users.filter(isInstruction));
      answer(call, cx);
      simplifyUsers(users, cx);
      for (const user of users) if (foldBranch(user, cx)) hasDeadBlocks = true;
    }
    if (hasDeadBlocks) removeUnreachableBlocks(fn, cx);
  },
});

function isQuestion(inst: Instruction): inst is CallLike {
  const name = intrinsicOf(inst);
  return name === 'llvm.is.constant' || name === 'llvm.objectsize';
}

/** An address does not count: only the linker knows it. */
function isPlainConstant(value: Value): boolean {
  if (!isConstant(value) || isGlobal(value)) return false;
  return (
    !isComposite(value) || (value.operands.length > 0 && value.operands.every(isPlainConstant))
  );
}

function answer(call: CallLike, cx: Context): void {
  const subject = call.operand(0);
  if (call.intrinsic === 'llvm.is.constant') {
    const result = isPlainConstant(subject) ? TRUE : FALSE;
    const reason = why`${call} is ${result}: ${subject} has ${result === TRUE ? '' : 'not '}turned out to be a constant`;
    return cx.rewrite(reason, () => replaceAndErase(call, result));
  }
  const build = present(lowerObjectSize(call, true), 'a final answer');
  cx.rewrite(why`${call} becomes what is known by now of the bytes left at ${subject}`, () =>
    replaceAndErase(call, build(new Builder(call))),
  );
}

/** Adds to the set the users of each one that simplifies. */
function simplifyUsers(users: Set<Instruction>, cx: Context): void {
  for (const user of users) {
    if (!user.parent) continue;
    const next = user.users.filter(isInstruction);
    if (replaceSimplified(user, cx)) for (const inst of next) users.add(inst);
  }
}

/** Tells whether that left a block without a predecessor. */
function foldBranch(branch: Instruction, cx: Context): boolean {
  if (!branch.parent || !isConditional(branch) || branch.condition.kind !== 'int') return false;
  const { block, condition, successors } = branch;
  const target = destinationFor(branch, condition);
  const other = successors.find((successor) => successor !== target);
  if (!other) return false;
  cx.rewrite(
    why`The condition in ${block} is now ${condition}, so it always goes to ${target}`,
    () => narrowTerminator(block, createJump(target)),
  );
  return !other.hasPredecessors;
}
