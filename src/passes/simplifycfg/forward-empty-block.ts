/**
 * Removes a block that holds nothing but phis and a jump, sending its predecessors straight on.
 *
 *   a:    br i1 %c, label %hop, label %b
 *   hop:  br label %next                      =>   a: br i1 %c, label %next, label %b
 */
import type { BasicBlock } from '../../core/ir/block';
import { isUndefOrPoison } from '../../core/ir/constants';
import { isNeverPoison } from '../../core/analysis/poison';
import {
  addIncoming,
  erase,
  eraseBlock,
  moveWithRecords,
  removeIncoming,
  replaceAllUses,
  setMetadata,
  setOperand,
  takeName,
} from '../../core/ir/edit';
import { is, type Incoming, type Phi } from '../../core/ir/instruction';
import type { Value } from '../../core/ir/values';
import { why } from '../reason';
import type { Context } from './options';

export function forwardEmptyBlock(block: BasicBlock, cx: Context): boolean {
  const jump = block.firstNonPhi;
  if (jump.opcode !== 'br' || jump.condition || block.isEntry) return false;
  const [next] = jump.successors;
  if (next === block || shapesLoop(block, next, cx)) return false;

  const conflict = next.phis.find((phi) => !mergedEntries(phi, block));
  if (conflict) {
    cx.missed(why`${block} is empty but stays: ${conflict} needs it to tell two paths apart`);
    return false;
  }
  if (!next.singlePredecessor && !block.phis.every((phi) => onlyFeedsPhis(phi))) return false;
  const loopHints = jump.metadata('llvm.loop');
  if (loopHints && block.predecessors.some((p) => p.terminator.metadata('llvm.loop'))) return false;

  cx.rewrite(why`Removed ${block}, which only jumped to ${next}`, () => bypass(block, next));
  return true;
}

/** Loop passes want one way into a loop and one way back, which empty blocks provide. */
function shapesLoop(
  block: BasicBlock,
  next: BasicBlock,
  { options, loopHeaders }: Context,
): boolean {
  const isByLoop = loopHeaders.has(block) || loopHeaders.has(next);
  return options.keepLoops && isByLoop && !block.singlePredecessor;
}

/** Such a phi can be dissolved into the entries of those it feeds. */
function onlyFeedsPhis(phi: Phi): boolean {
  return phi.uses.every(
    ({ user, index }) => is(user, 'phi') && user.incomingBlocks[index] === phi.block,
  );
}

/** The entries that `phi` needs in place of its one for `block`. */
function entriesThrough(phi: Phi, block: BasicBlock): Incoming[] {
  const value = phi.valueFrom(block);
  if (is(value, 'phi') && value.block === block) return value.incoming;
  return block.predecessors.map((source) => ({ value, block: source }));
}

/**
 * One value that will do for both. Undef may become any value, but not poison, so it gives way
 * only to a value that is never poison.
 */
function reconcile(a: Value, b: Value): Value | undefined {
  if (a === b || b.kind === 'poison') return a;
  if (a.kind === 'poison') return b;
  const defined = isUndefOrPoison(a) ? b : a;
  return (isUndefOrPoison(a) || isUndefOrPoison(b)) && isNeverPoison(defined) ? defined : undefined;
}

/** The value for each predecessor once `block` is gone, or nothing if one would need two. */
function mergedEntries(phi: Phi, block: BasicBlock): Map<BasicBlock, Value> | undefined {
  const values = new Map<BasicBlock, Value>();
  for (const entry of [...phi.incoming, ...entriesThrough(phi, block)]) {
    const value = reconcile(values.get(entry.block) ?? entry.value, entry.value);
    if (!value) return undefined;
    values.set(entry.block, value);
  }
  return values;
}

function bypass(block: BasicBlock, next: BasicBlock): void {
  const isOnlyWayIn = next.singlePredecessor !== undefined;
  for (const phi of next.phis) {
    const values = mergedEntries(phi, block);
    const added = entriesThrough(phi, block);
    removeIncoming(phi, phi.incomingBlocks.indexOf(block));
    for (const entry of added) addIncoming(phi, entry.value, entry.block);
    phi.incoming.forEach(({ value, block: source }, index) => {
      const merged = values?.get(source) ?? value;
      if (merged !== value) setOperand(phi, index, merged);
    });
  }
  const loopHints = block.terminator.metadata('llvm.loop');
  if (loopHints)
    for (const p of block.predecessors) setMetadata(p.terminator, 'llvm.loop', loopHints);

  erase(block.terminator);
  if (isOnlyWayIn) moveWithRecords(block.phis, { above: next.firstNonPhi });
  replaceAllUses(block, next);
  if (next.name === '') takeName(next, block);
  eraseBlock(block);
}
