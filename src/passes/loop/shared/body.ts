/** What passes ask about the body of a loop before they copy or reshape it. */
import { depthFirstSearch } from '../../../core/analysis/graph-order';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { callHas, mayHaveSideEffects } from '../../../core/ir/effects';
import { intrinsicOf, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { why, type Reason } from '../../reason';

export function instructionsOf(loop: Loop): Instruction[] {
  return [...loop.blocks].flatMap((block) => block.instructions);
}

/** The blocks in reverse postorder: each after those that run before it in an iteration. */
export function blocksInOrder(loop: Loop): BasicBlock[] {
  const inside = (block: BasicBlock): BasicBlock[] => block.successors.filter((b) => loop.has(b));
  return depthFirstSearch(loop.header, inside).postorder.toReversed();
}

/** Whether the body has a cycle that is not a loop, because it can be entered at two places. */
export function isIrreducible(loop: Loop, forest: LoopForest): boolean {
  const passed = new Set<BasicBlock>();
  return blocksInOrder(loop).some((block) => {
    passed.add(block);
    return block.successors.some((next) => {
      const home = forest.loopOf(next);
      return passed.has(next) && !(home?.header === next && home.has(block));
    });
  });
}

/** The ephemeral values: those that serve only an `llvm.assume`, and so become no machine code. */
export function ephemeralValues(body: readonly Instruction[]): Set<Value> {
  const found = new Set<Value>(body.filter((inst) => intrinsicOf(inst) === 'llvm.assume'));
  for (const value of found) {
    for (const operand of (value as Instruction).operands.filter(isInstruction)) {
      if (operand.isTerminator || mayHaveSideEffects(operand)) continue;
      if (operand.users.every((user) => found.has(user))) found.add(operand);
    }
  }
  return found;
}

export function isConvergent(inst: Instruction): boolean {
  return isCallLike(inst) && callHas(inst, 'convergent');
}

/** Why there must not be two of this instruction, if that is so. */
export function obstacleToCloning(inst: Instruction): Reason | undefined {
  if (inst.opcode === 'indirectbr') return why`the indirectbr in ${inst.block} cannot be copied`;
  if (isCallLike(inst) && callHas(inst, 'noduplicate')) return why`${inst} is noduplicate`;
  if (inst.type.kind !== 'token' || intrinsicOf(inst)?.includes('.convergence.')) return undefined;
  const isLocal = inst.users.every((user) => isInstruction(user) && user.block === inst.block);
  return isLocal ? undefined : why`${inst} is a token, and no phi could join its copies`;
}

/** A value from inside a loop may be used outside it only through that loop's exit phis. */
export function keepsLoopsClosed(inst: Instruction, value: Value, forest: LoopForest): boolean {
  return !isInstruction(value) || (forest.loopOf(value.block)?.has(inst.block) ?? true);
}
