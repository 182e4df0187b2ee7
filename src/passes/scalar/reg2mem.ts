/**
 * Leaves SSA form: every value that is used outside its block, and every phi, gets a stack slot.
 * Blocks then share nothing but memory, so they can be copied or rewired freely.
 * `mem2reg` undoes it.
 *
 *   a:  br label %j                       a:  store i32 1, ptr %p.reg2mem
 *                                             br label %j
 *   j:  %p = phi i32 [1, %a], ...    =>   j:  %p.reload = load i32, ptr %p.reg2mem
 */
import { eachPredecessor } from '../../core/analysis/block-shape';
import { LoopForest } from '../../core/analysis/loops';
import type { BasicBlock } from '../../core/ir/block';
import { constantInt } from '../../core/ir/constants';
import {
  createAlloca,
  createCast,
  createLoad,
  createStore,
  plainAccess,
} from '../../core/ir/create';
import {
  erase,
  insert,
  replaceOperand,
  setName,
  setOperand,
  type Position,
} from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { is, type Alloca, type Instruction, type Load, type Phi } from '../../core/ir/instruction';
import { abiAlignment, isSized, preferredAlignment } from '../../core/ir/type-layout';
import { I32 } from '../../core/ir/types';
import type { Use } from '../../core/ir/use';
import { isInstruction, type Value } from '../../core/ir/values';
import { present } from '../../core/support/invariant';
import { addTo } from '../../core/support/lists';
import { splitEdge } from '../../core/transform/critical-edges';
import { replaceAndErase } from '../../core/transform/dead-code';
import { canGatherEdges, gatherEdges } from '../../core/transform/loop-edges';
import { foldSingleEntryPhis } from '../../core/transform/phis';
import { blockOfUse } from '../../core/transform/ssa-updater';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';

export const reg2mem = definePass({
  name: 'reg2mem',
  className: 'RegToMemPass',
  summary: 'Move phis, and values that cross blocks, into memory',
  whenIdle: 'no value is used outside its block',
  run(fn, cx) {
    const forest = new LoopForest(fn);
    for (const block of fn.blocks) makeRoomOnEdges(block, forest, cx);
    const marker = cx.rewrite(why`Marked the place in ${fn.entry} where new slots go`, () =>
      addMarker(fn),
    );
    for (const inst of fn.instructions.filter(crossesBlocks).toReversed()) {
      const exits = inst.uses.filter(({ user }) => is(user, 'phi')).map(blockOfUse);
      if (!hasRoom([inst.block, ...exits], inst, cx)) continue;
      cx.rewrite(why`${inst} is needed beyond ${inst.block}, so it is stored and reloaded`, () =>
        demoteValue(inst, newSlot(inst, marker)),
      );
    }
    for (const phi of fn.blocks.flatMap((block) => block.phis).toReversed()) {
      if (!phi.hasUses) {
        cx.rewrite(why`Deleted ${phi}, which is not used`, () => erase(phi));
      } else if (hasRoom([phi.block, ...phi.incomingBlocks], phi, cx)) {
        cx.rewrite(why`${phi} becomes a load of what each predecessor has stored`, () =>
          demotePhi(phi, newSlot(phi, marker)),
        );
      }
    }
  },
});

/** An edge from a block with several exits to one with several entries has no place for a store. */
function makeRoomOnEdges(block: BasicBlock, forest: LoopForest, cx: PassContext<unknown>): void {
  const { opcode, successorUses, successors } = block.terminator;
  if (successors.length < 2 || opcode === 'indirectbr') return;
  for (const [index, target] of successors.entries()) {
    if (target.isPad) continue;
    if (!target.singlePredecessor) {
      cx.rewrite(
        why`Gave the critical edge from ${block} to ${target} a block, to hold stores`,
        () => splitKeepingLoops(block, target, successorUses[index], forest),
      );
    } else if (target.phis.some((phi) => phi.operand(0) === block.terminator)) {
      // The result of an `invoke` cannot be stored before the `invoke` has run.
      cx.rewrite(why`${target} has one predecessor, so it needs no phis`, () =>
        foldSingleEntryPhis(target),
      );
    }
  }
}

/** If only a loop led to `to`, its other edges there get a block too: exits stay the loop's own. */
function splitKeepingLoops(from: BasicBlock, to: BasicBlock, edge: Use, forest: LoopForest): void {
  const loop = forest.loopOf(from);
  const others = loop && !loop.has(to) ? otherExitEdges(from, to, forest) : [];
  forest.add(splitEdge(from, to, edge), forest.commonLoop(from, to));
  if (others.length > 0 && canGatherEdges(to, others)) gatherEdges(forest, to, others, 'split');
}

/** None, unless all come from the same loop as `from`. */
function otherExitEdges(from: BasicBlock, to: BasicBlock, forest: LoopForest): BasicBlock[] {
  const others: BasicBlock[] = [];
  for (const source of eachPredecessor(to)) {
    if (forest.loopOf(source) !== forest.loopOf(from)) return [];
    if (source !== from) others.push(source);
  }
  return others;
}

/** An instruction that does nothing. LLVM leaves it behind too. */
function addMarker({ entry }: IRFunction): Instruction {
  const above = entry.instructions.find(({ opcode }) => opcode !== 'alloca') ?? entry.terminator;
  const marker = insert(createCast('bitcast', constantInt(I32, 0), I32), above);
  setName(marker, 'reg2mem alloca point');
  return marker;
}

function crossesBlocks(inst: Instruction): boolean {
  if (!isSized(inst.type) || (inst.opcode === 'alloca' && inst.block.isEntry)) return false;
  return inst.users
    .filter(isInstruction)
    .some((user) => user.block !== inst.block || is(user, 'phi'));
}

function hasRoom(
  blocks: readonly BasicBlock[],
  inst: Instruction,
  cx: PassContext<unknown>,
): boolean {
  const full = blocks.find((block) => !block.firstInsertionPoint);
  if (full) cx.missed(why`${inst} stays a value: the catchswitch block ${full} can hold no access`);
  return !full;
}

function newSlot({ type, name, fn }: Instruction, marker: Instruction): Alloca {
  const { layout } = fn.module;
  const slot = insert(
    createAlloca(type, preferredAlignment(layout, type), layout.allocaSpace),
    marker,
  );
  setName(slot, `${name}.reg2mem`);
  return slot;
}

function store(value: Value, slot: Alloca, position: Position): void {
  const align = abiAlignment(slot.fn.module.layout, value.type);
  insert(createStore(value, slot, plainAccess(align)), position);
}

function reload({ type, name }: Instruction, slot: Alloca, position: Position): Load {
  const access = plainAccess(abiAlignment(slot.fn.module.layout, type));
  const load = insert(createLoad(type, slot, access), position);
  setName(load, `${name}.reload`);
  return load;
}

function topOf(block: BasicBlock): Instruction {
  return present(block.firstInsertionPoint, 'a place for a load or store');
}

function demoteValue(inst: Instruction, slot: Alloca): void {
  const usesByUser = new Map<Instruction, Use[]>();
  for (const use of inst.uses) {
    if (isInstruction(use.user)) addTo(usesByUser, use.user, use);
  }
  for (const [user, uses] of usesByUser) {
    if (user.opcode !== 'phi') {
      replaceOperand(user, inst, reload(inst, slot, user));
      continue;
    }
    const loads = new Map<BasicBlock, Load>();
    for (const { index } of uses.sort((a, b) => a.index - b.index)) {
      const block = user.incomingBlocks[index];
      const load = loads.get(block) ?? reload(inst, slot, block.terminator);
      loads.set(block, load);
      setOperand(user, index, load);
    }
  }
  if (inst.isTerminator) {
    for (const block of inst.successors) {
      if (!block.isPad) store(inst, slot, { above: topOf(block) });
    }
  } else {
    store(inst, slot, inst.opcode === 'phi' || !inst.next ? topOf(inst.block) : inst.next);
  }
}

function demotePhi(phi: Phi, slot: Alloca): void {
  for (const { value, block } of phi.incoming) store(value, slot, block.terminator);
  replaceAndErase(phi, reload(phi, slot, topOf(phi.block)));
}
