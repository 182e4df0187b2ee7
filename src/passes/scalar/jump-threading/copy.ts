/** Gives one edge its own copy of a block, and mends SSA form after it. */
import { BasicBlock } from '../../../core/ir/block';
import { createJump, createPhi } from '../../../core/ir/create';
import {
  addIncoming,
  erase,
  insert,
  insertBlock,
  setDebugLocation,
  setName,
  setUse,
} from '../../../core/ir/edit';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { Worklist } from '../../../core/support/worklist';
import { renewScopes, scopesDeclaredBy } from '../../../core/transform/clone-blocks';
import { copyRecords, copyWith } from '../../../core/transform/copying';
import {
  eraseKeepingDebugInfo,
  isLifetimeMarker,
  isTriviallyDead,
} from '../../../core/transform/dead-code';
import { retargetRecords } from '../../../core/transform/debug-info/retarget';
import { removePredecessor } from '../../../core/transform/phis';
import { splitLandingPad, splitPredecessors } from '../../../core/transform/split-blocks';
import { blockOfUse, SSAUpdater } from '../../../core/transform/ssa-updater';
import { poison } from '../../../core/ir/constants';
import { why } from '../../reason';
import { replaceSimplified } from '../../shared/replace-simplified';
import type { Context } from './context';

/** What stands in the copy for each instruction of the block. */
export type Renaming = Map<Value, Value>;

/** One block from which all these predecessors come, by one edge. */
export function gatherPredecessors(block: BasicBlock, sources: readonly BasicBlock[]): BasicBlock {
  const [first] = sources;
  const isOneEdge =
    sources.length === 1 && first.successors.filter((to) => to === block).length === 1;
  if (isOneEdge) return first;
  return (block.isPad ? splitLandingPad : splitPredecessors)(block, sources, '.thr_comm');
}

/** With a `target`, the copy jumps there. Without one, it ends as the block does. */
export function copyForEdge(from: BasicBlock, block: BasicBlock, target?: BasicBlock): BasicBlock {
  const copy = insertBlock(
    new BasicBlock(`${block.name}.thread`),
    block.fn,
    (target ? from : block).next,
  );
  const renaming: Renaming = new Map();
  const { instructions, terminator } = block;
  for (const inst of target ? instructions.slice(0, -1) : instructions) {
    const twin = is(inst, 'phi')
      ? createPhi(inst.type, [{ value: inst.valueFrom(from), block: from }])
      : copyWith(inst, renaming);
    setName(insert(twin, copy), inst.name);
    copyRecords(inst, twin, renaming);
    renaming.set(inst, twin);
  }
  renewScopes(scopesDeclaredBy(instructions), copy.instructions, 'thread');
  if (target) {
    const jump = insert(createJump(target), copy);
    setDebugLocation(jump, terminator.debugLocation);
    copyRecords(terminator, jump, renaming);
  }
  joinSuccessors(block, copy, renaming);
  for (const use of from.terminator.successorUses) {
    if (use.value !== block) continue;
    removePredecessor(block, from, true);
    setUse(use, copy);
  }
  joinDefinitions(block, copy, renaming);
  return copy;
}

/** Gives the phis below `copy` their entries for it. */
export function joinSuccessors(block: BasicBlock, copy: BasicBlock, renaming: Renaming): void {
  for (const phi of copy.successors.flatMap(({ phis }) => phis)) {
    const value = phi.valueFrom(block);
    addIncoming(phi, renaming.get(value) ?? value, copy);
  }
}

/** Each value of the block now has two definitions, so its uses further on may need phis. */
export function joinDefinitions(block: BasicBlock, copy: BasicBlock, renaming: Renaming): void {
  for (const inst of block.instructions) {
    const twin = renaming.get(inst);
    if (!twin) continue;
    if (is(inst, 'alloca')) dropLifetimeMarkers(inst, twin);
    const updater = new SSAUpdater(inst.type, inst.name);
    updater.define(block, inst);
    updater.define(copy, twin);
    const outside = inst.uses.filter((use) => blockOfUse(use) !== block);
    for (const use of outside.reverse()) updater.rewriteUse(use);
    retargetRecords(inst, (place) => updater.knownAtEnd(place) ?? poison(inst.type));
  }
}

/** A lifetime marker must name an `alloca`, and cannot name a phi of two. */
function dropLifetimeMarkers(alloca: Instruction, twin: Value): void {
  const markersOf = ({ users }: Value): Instruction[] =>
    users.filter(isInstruction).filter(isLifetimeMarker);
  if (markersOf(alloca).every(({ block }) => block === alloca.block)) return;
  for (const marker of [alloca, twin].flatMap(markersOf)) erase(marker);
}

/** With its phis down to one entry, much of a copy is often constant or unused. */
export function simplifyCopy(block: BasicBlock, cx: Context): void {
  const worklist = new Worklist<Instruction>();
  const waiting = new Set<Instruction>();
  const revisit = (values: readonly Value[]): void => {
    for (const inst of values.filter(isInstruction)) {
      worklist.add(inst);
      waiting.add(inst);
    }
  };
  const visit = (inst: Instruction): void => {
    const { operands, users } = inst;
    if (isTriviallyDead(inst)) {
      cx.rewrite(why`Deleted ${inst}, which is not used on this path`, () =>
        eraseKeepingDebugInfo(inst),
      );
      revisit(operands.filter((operand) => isInstruction(operand) && isTriviallyDead(operand)));
    } else if (replaceSimplified(inst, cx)) revisit(users);
  };
  for (const inst of block.instructions.slice(0, -1)) if (!waiting.has(inst)) visit(inst);
  for (const inst of worklist) if (inst.parent) visit(inst);
}
