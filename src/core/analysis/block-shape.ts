/** What a block looks like: how it ends, what it holds, and who uses that. */
import type { BasicBlock } from '../ir/block';
import { mayHaveSideEffects } from '../ir/effects';
import { intrinsicOf, is, type Branch, type Instruction, type Phi } from '../ir/instruction';
import { positionOfKey } from '../ir/key-positions';
import type { Value } from '../ir/values';

export type ConditionalBranch = Branch & { readonly condition: Value };

export function isConditional(inst: Instruction): inst is ConditionalBranch {
  return inst.opcode === 'br' && inst.operandCount > 1;
}

/** Where the block goes, if it ends in an unconditional `br`. */
export function jumpTarget(block: BasicBlock): BasicBlock | undefined {
  return is(block.terminator, 'br') ? block.singleSuccessor : undefined;
}

/** Whether nothing but phis comes before an `unreachable`. */
export function isDeadEnd(block: BasicBlock): boolean {
  return block.firstNonPhi.opcode === 'unreachable';
}

/** The instructions above the terminator. */
export function bodyOf(block: BasicBlock): Instruction[] {
  return block.instructions.slice(0, -1);
}

const MAX_BODY_LENGTH = 256;

/** The body of the block, unless it is so long that no rewrite would copy or hoist it. */
export function shortBodyOf(block: BasicBlock): Instruction[] | undefined {
  const body: Instruction[] = [];
  for (let inst = block.first; inst?.next; inst = inst.next) {
    if (body.push(inst) > MAX_BODY_LENGTH) return undefined;
  }
  return body;
}

/**
 * The instructions of a block that serve only an `llvm.assume`. They become no machine code, and
 * so do not count towards its size.
 */
export function assumptionsIn(body: readonly Instruction[]): Set<Value> {
  const found = new Set<Value>();
  for (const inst of body.toReversed()) {
    const servesOnlyThem = !mayHaveSideEffects(inst) && inst.users.every((user) => found.has(user));
    if (servesOnlyThem || intrinsicOf(inst) === 'llvm.assume') found.add(inst);
  }
  return found;
}

/** The block of each edge that leads here. Unlike `predecessors`, this costs only what is read. */
export function* eachPredecessor(block: BasicBlock): Generator<BasicBlock> {
  for (let use = block.firstUse; use; use = use.next) {
    if (use.user.kind === 'instruction' && use.user.isTerminator) yield use.user.block;
  }
}

/** Stops at the first that fails, however many there are. */
export function everyPredecessor(
  block: BasicBlock,
  test: (source: BasicBlock) => boolean,
): boolean {
  for (const source of eachPredecessor(block)) if (!test(source)) return false;
  return true;
}

/** The successors of `block` that `other` has too, and whose phis tell the two apart. */
export function contestedSuccessors(block: BasicBlock, other: BasicBlock): BasicBlock[] {
  const differs = (phi: Phi): boolean =>
    positionOfKey(phi.keys, other) >= 0 && phi.valueFrom(other) !== phi.valueFrom(block);
  return [...new Set(block.successors)].filter((successor) => successor.phis.some(differs));
}

/** Whether it is used only in its own block, and by phis on the edges that leave it. */
export function isUsedOnlyLocally(inst: Instruction): boolean {
  return inst.uses.every(({ user, index }) => {
    if (is(user, 'phi')) return user.incomingBlocks[index] === inst.block;
    return user.kind === 'instruction' && user.block === inst.block;
  });
}

/** Whether the block ends by handing over to a slower version of the function. */
export function deoptimizes({ terminator: { previous } }: BasicBlock): boolean {
  return previous !== undefined && intrinsicOf(previous) === 'llvm.experimental.deoptimize';
}
