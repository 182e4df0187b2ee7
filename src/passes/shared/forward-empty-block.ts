/**
 * Removes a block that holds nothing but phis and a jump, sending its predecessors straight on.
 *
 *   a:    br i1 %c, label %hop, label %b
 *   hop:  br label %next                      =>   a: br i1 %c, label %next, label %b
 */
import { isUsedOnlyLocally, jumpTarget } from '../../core/analysis/block-shape';
import { isNeverPoison } from '../../core/analysis/poison';
import type { BasicBlock } from '../../core/ir/block';
import { isUndefOrPoison } from '../../core/ir/constants';
import {
  addDebugRecords,
  addIncoming,
  erase,
  eraseBlock,
  moveWithRecords,
  removeIncoming,
  replaceAllUses,
  replaceUsesIf,
  takeDebugRecords,
  takeName,
} from '../../core/ir/edit';
import { is, type Incoming, type Phi } from '../../core/ir/instruction';
import { positionOfKey } from '../../core/ir/key-positions';
import type { Value } from '../../core/ir/values';
import { copyMetadata } from '../../core/transform/merge-metadata';
import { setIncomingValue } from '../../core/transform/phis';
import { why } from '../reason';
import type { PassContext } from '../pass';
import { orderAfterHandingDown, orderUses, type Use } from '../../core/ir/use';

/** Removing a block with many predecessors makes every phi below it longer. */
const MAX_NEW_PHI_ENTRIES = 1000;

/** With this many, handing them down a ladder rung by rung is slow. The quick way ends the same. */
const MANY_PREDECESSORS = 256;

type Context = PassContext<unknown>;

/** Whether the empty block must stay on the way to `next`. */
type Keeps = (block: BasicBlock, next: BasicBlock) => boolean;

export function forwardEmptyBlock(block: BasicBlock, keeps: Keeps, cx: Context): boolean {
  if (!targetIfEmpty(block)) return false;
  const ladder = block.predecessors.length > MANY_PREDECESSORS ? ladderFrom(block, keeps) : [];
  if (ladder.length < 4) return forward(block, keeps, cx);
  removeLadder(ladder, cx);
  return true;
}

/** The bare jumps that follow each other from this one on, and so would be removed one after another. */
function ladderFrom(block: BasicBlock, keeps: Keeps): BasicBlock[] {
  const rungs: BasicBlock[] = [];
  for (let rung: BasicBlock | undefined = block; rung; rung = rung.next) {
    const { first, terminator } = rung;
    const isBare = first === terminator && terminator.debugRecords.length === 0;
    if (!isBare || rung.hasAddressTaken || hasLoopHints(rung) || keeps(block, rung)) break;
    rungs.push(rung);
    if (targetIfEmpty(rung) !== rung.next) break;
  }
  return rungs;
}

/**
 * Removes all rungs but the last, from the bottom up, so that each edge moves once. The edges end
 * in the order that going from the top down would give them, which phis show.
 */
function removeLadder(rungs: readonly BasicBlock[], cx: Context): void {
  const [last, ...above] = rungs.toReversed();
  const edgesTo = (rung: BasicBlock): Use[] =>
    rung.uses.filter(({ user }) => rung === rungs[0] || user !== rung.previous?.terminator);
  const order = orderAfterHandingDown(rungs.map(edgesTo));
  for (const rung of above) {
    cx.rewrite(why`Removed ${rung}, which only jumped to ${last}`, () => {
      bypass(rung, last);
      if (rung === rungs[0]) orderUses(order);
    });
  }
}

function targetIfEmpty(block: BasicBlock): BasicBlock | undefined {
  const next = jumpTarget(block);
  return next !== block && block.firstNonPhi.isTerminator && !block.isEntry ? next : undefined;
}

function forward(block: BasicBlock, keeps: Keeps, cx: Context): boolean {
  const next = targetIfEmpty(block);
  if (!next || keeps(block, next)) return false;
  const sources = block.predecessors;
  if (!next.singlePredecessor && !block.phis.every(isUsedOnlyLocally)) return false;
  const widened = next.phis.filter((phi) => !isPhiOf(block, phi.valueFrom(block)));
  if ((sources.length - 1) * widened.length > MAX_NEW_PHI_ENTRIES) return false;
  if (hasLoopHints(block) && sources.some(hasLoopHints)) return false;

  const conflict = next.phis.find((phi) => !mergedEntries(phi, block, reconcile));
  if (!conflict) {
    cx.rewrite(why`Removed ${block}, which only jumped to ${next}`, () => bypass(block, next));
    return true;
  }
  if (next.phis.every((phi) => mergedEntries(phi, block, reconcileCarelessly))) {
    cx.note(
      why`${block} stays, though opt removes it:
        ${conflict} would get a value that may be poison on a path where it is only undef`,
    );
  }
  if (bypassInPart(block, next, conflict, cx)) return true;
  cx.missed(why`${block} is empty but stays: ${conflict} needs it to tell two paths apart`);
  return false;
}

function isPhiOf(block: BasicBlock, value: Value): value is Phi {
  return is(value, 'phi') && value.block === block;
}

/** The entries that `phi` needs in place of its one for `block`. */
function entriesThrough(phi: Phi, block: BasicBlock): Incoming[] {
  const value = phi.valueFrom(block);
  if (isPhiOf(block, value)) return value.incoming;
  return block.predecessors.map((source) => ({ value, block: source }));
}

type Reconcile = (a: Value, b: Value) => Value | undefined;

/**
 * One value that will do for both. Undef may become any value, but not poison, so it gives way
 * only to a value that is never poison.
 */
const reconcile: Reconcile = (a, b) => {
  const value = reconcileCarelessly(a, b);
  const replacesUndef = value?.kind !== 'undef' && (a.kind === 'undef' || b.kind === 'undef');
  return value && (!replacesUndef || isNeverPoison(value)) ? value : undefined;
};

const reconcileCarelessly: Reconcile = (a, b) => {
  if (a === b || b.kind === 'poison') return a;
  if (isUndefOrPoison(a)) return b;
  return b.kind === 'undef' ? a : undefined;
};

/** The entries that replace the one for `block`, or nothing if a source would need two values. */
function mergedEntries(phi: Phi, block: BasicBlock, merge: Reconcile): Incoming[] | undefined {
  const entries: Incoming[] = [];
  for (const entry of entriesThrough(phi, block)) {
    const position = positionOfKey(phi.keys, entry.block);
    const value = position < 0 ? entry.value : merge(phi.operand(position), entry.value);
    if (!value) return undefined;
    entries.push({ value, block: entry.block });
  }
  return entries;
}

function bypass(block: BasicBlock, next: BasicBlock): void {
  const isOnlyWayIn = next.singlePredecessor !== undefined;
  for (const phi of next.phis) {
    const added = mergedEntries(phi, block, reconcile) ?? [];
    removeIncoming(phi, positionOfKey(phi.keys, block));
    for (const { value, block: source } of added) {
      const position = positionOfKey(phi.keys, source);
      if (position >= 0 && phi.operand(position) !== value) setIncomingValue(phi, source, value);
      addIncoming(phi, value, source);
    }
  }
  passOnLoopHints(block);
  const records = isOnlyWayIn ? takeDebugRecords(block.terminator) : [];
  addDebugRecords(next.firstNonPhi, records, 'first');
  erase(block.terminator);
  if (isOnlyWayIn) moveWithRecords(block.phis, { above: next.firstNonPhi });
  replaceAllUses(block, next);
  if (next.name === '') takeName(next, block);
  eraseBlock(block);
}

/** An `!llvm.loop` that holds only source locations asks nothing of the loop passes. */
function hasLoopHints({ terminator }: BasicBlock): boolean {
  const hints = terminator.metadata('llvm.loop')?.operands.slice(1) ?? [];
  return hints.some((hint) => hint?.kind !== 'node' || hint.tag !== 'DILocation');
}

function passOnLoopHints(block: BasicBlock): void {
  if (!hasLoopHints(block)) return;
  for (const { terminator } of block.predecessors) {
    copyMetadata(terminator, block.terminator, 'llvm.loop');
  }
}

/** If only one predecessor leads to both blocks, all the others can still go straight on. */
function bypassInPart(block: BasicBlock, next: BasicBlock, conflict: Phi, cx: Context): boolean {
  const sources = block.predecessors;
  if (!is(block.first, 'phi') || sources.some((s) => is(s.terminator, 'indirectbr'))) return false;
  const shared = new Set(sources.filter((source) => positionOfKey(conflict.keys, source) >= 0));
  const [staying] = shared;
  const others = sources.filter((source) => source !== staying);
  if (shared.size > 1 || others.length === 0) return false;
  if (next.predecessors.filter((source) => source === staying).length > 1) return false;

  cx.rewrite(why`Sent ${others} past ${block}, which only jumps to ${next}`, () => {
    for (const phi of next.phis) {
      const entries = entriesThrough(phi, block);
      removeIncoming(phi, positionOfKey(phi.keys, block));
      for (const entry of entries) {
        if (entry.block !== staying) addIncoming(phi, entry.value, entry.block);
      }
      const own = entries.find((entry) => entry.block === staying);
      if (own) addIncoming(phi, own.value, block);
    }
    for (const phi of block.phis) erase(phi);
    passOnLoopHints(block);
    replaceUsesIf(block, next, ({ user }) => user !== staying.terminator);
  });
  return true;
}
