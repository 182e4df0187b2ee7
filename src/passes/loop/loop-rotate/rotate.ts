/** The rotation itself: copy the header into the preheader, mend SSA form, and tidy the edges. */
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import { simplifyInstruction } from '../../../core/analysis/simplify';
import type { BasicBlock } from '../../../core/ir/block';
import { integerValue, poison } from '../../../core/ir/constants';
import { copyInstruction, createJump, createPhi } from '../../../core/ir/create';
import {
  addDebugRecords,
  erase,
  insert,
  move,
  moveBlock,
  removeIncoming,
  setName,
  setOperand,
} from '../../../core/ir/edit';

import { mayHaveSideEffects, mayTouchMemory } from '../../../core/ir/effects';
import { is, type Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import {
  declaredScopeList,
  renewScopes,
  scopesDeclaredBy,
} from '../../../core/transform/clone-blocks';
import { copyWith } from '../../../core/transform/copying';
import { splitEdge } from '../../../core/transform/critical-edges';
import { renamedRecord, retargetRecords } from '../../../core/transform/debug-info/retarget';
import { replaceTerminator } from '../../../core/transform/edges';
import { mergeablePredecessor, mergeIntoPredecessor } from '../../../core/transform/merge-blocks';
import {
  addPredecessorLike,
  foldSingleEntryPhis,
  removePredecessor,
} from '../../../core/transform/phis';
import { instructionsFrom } from '../../../core/transform/split-blocks';
import { blockOfUse, SSAUpdater } from '../../../core/transform/ssa-updater';
import { describeNewPhis, dropRepeatedRecords, statementOf } from './debug-records';
import { shareWeights } from './weights';

export function rotate(loop: Loop, preheader: BasicBlock, forest: LoopForest): void {
  const { header } = loop;
  const bodyEdge = header.successors.findIndex((block) => loop.has(block));
  const [body, exit] = [header.successors[bodyEdge], header.successors[1 - bodyEdge]];
  foldSingleEntryPhis(body);

  const firstValues = copyHeader(loop, preheader, forest);
  for (const successor of header.successors) addPredecessorLike(successor, preheader, header);
  for (const phi of header.phis) removeIncoming(phi, phi.incomingBlocks.indexOf(preheader));
  separateScopes(header, body, firstValues);
  joinValues(header, preheader, firstValues);
  loop.header = body;
  const swapped = new Map([
    [header, body],
    [body, header],
  ]);
  loop.blocks = new Set([...loop.blocks].map((block) => swapped.get(block) ?? block));

  const guard = preheader.terminator;
  const isAlwaysEntered = integerValue(guard.operand(0)) === BigInt(1 - bodyEdge);
  shareWeights(guard, header.terminator, bodyEdge, isAlwaysEntered);
  if (isAlwaysEntered) {
    removePredecessor(exit, preheader, true);
    replaceTerminator(preheader, createJump(body));
  } else {
    // The guard leads both into the loop and past it, so the loop needs a preheader and exit anew.
    const newPreheader = splitLoopEdge(preheader, body, forest);
    setName(newPreheader, `${body.name}.lr.ph`);
    for (const source of exit.predecessors) {
      const isLeaving = forest.loopOf(source)?.has(exit) === false;
      if (!isLeaving || source.singleSuccessor || is(source.terminator, 'indirectbr')) continue;
      const newExit = splitLoopEdge(source, exit, forest);
      moveBlock(newExit, exit);
    }
  }

  const oldLatch = mergeablePredecessor(header);
  if (!oldLatch) return;
  forest.remove(header);
  mergeIntoPredecessor(header, oldLatch);
  dropRepeatedRecords(oldLatch);
}

/** Gives what each value of the header is in the first iteration. */
function copyHeader(loop: Loop, preheader: BasicBlock, forest: LoopForest): Map<Value, Value> {
  const firstValues = new Map<Value, Value>();
  const jump = preheader.terminator;
  const alreadySaid = new Set(jump.debugRecords.map(statementOf));
  const records = new Map(loop.header.instructions.map((inst) => [inst, inst.debugRecords]));
  for (const [inst, above] of records) {
    if (is(inst, 'phi')) {
      firstValues.set(inst, inst.valueFrom(preheader));
      continue;
    }
    const renamed = (value: Value): Value => firstValues.get(value) ?? value;
    for (const copy of above.map((record) => renamedRecord(record, renamed))) {
      if (alreadySaid.has(statementOf(copy))) copy.release();
      else addDebugRecords(jump, [copy]);
    }
    if (needsToRunOnce(inst, loop)) {
      move(inst, jump);
      continue;
    }
    const copy = insert(copyWith(inst, firstValues), jump);
    const simpler = inst.isTerminator ? undefined : simplifyInstruction(copy);
    const home = simpler?.kind === 'instruction' ? forest.loopOf(simpler.block) : undefined;
    // A value from inside another loop may be used only through that loop's exit phis.
    const value = simpler && (!home || home.has(preheader)) ? simpler : copy;
    firstValues.set(inst, value);
    if (value !== copy && !mayHaveSideEffects(copy)) erase(copy);
    else setName(copy, inst.name);
  }
  erase(jump);
  return firstValues;
}

/**
 * A `noalias` scope that the header declares lasts for one iteration. The body now runs after
 * either copy of the header, so each of the three gets a declaration and scopes of its own.
 */
function separateScopes(
  header: BasicBlock,
  body: BasicBlock,
  firstValues: ReadonlyMap<Value, Value>,
): void {
  const declarations = header.instructions.filter(declaredScopeList);
  if (declarations.length === 0) return;
  const scopes = scopesDeclaredBy(declarations);
  const top = body.firstNonPhi;
  for (const declaration of declarations) insert(copyInstruction(declaration), { above: top });
  renewScopes(scopes, header.instructions, 'h.rot');
  renewScopes(scopes, instructionsFrom(firstValues.get(declarations[0]) as Instruction), 'pre.rot');
}

/** Such an instruction is moved rather than copied. */
function needsToRunOnce(inst: Instruction, loop: Loop): boolean {
  if (inst.isTerminator || is(inst, 'alloca') || mayTouchMemory(inst)) return false;
  // A coroutine may resume on another thread, where even a call that reads nothing differs.
  if (inst.fn.attributes.fn.has('presplitcoroutine')) return false;
  return inst.operands.every((operand) => loop.isInvariant(operand));
}

/** Each value of the header now has two definitions, which meet in new phis. */
function joinValues(
  header: BasicBlock,
  preheader: BasicBlock,
  firstValues: ReadonlyMap<Value, Value>,
): void {
  const updaters: SSAUpdater[] = [];
  for (const inst of header.instructions) {
    const first = firstValues.get(inst);
    if (!first || !inst.hasUses) continue;
    const updater = new SSAUpdater(inst.type, inst.name);
    updater.define(header, inst);
    updater.define(preheader, first);
    for (const use of inst.uses) {
      if (is(use.user, 'phi') || blockOfUse(use) !== header) updater.rewriteUse(use);
    }
    retargetRecords(inst, (block) => {
      if (block === header || block === preheader) return updater.knownAtEnd(block);
      return updater.knownAtEnd(block) ? updater.valueAtStart(block) : poison(inst.type);
    });
    updaters.push(updater);
  }
  describeNewPhis(
    header,
    updaters.flatMap(({ insertedPhis }) => insertedPhis),
  );
}

/** Puts a block on one edge. If the edge leaves a loop, the block gets that loop's exit phis. */
function splitLoopEdge(from: BasicBlock, to: BasicBlock, forest: LoopForest): BasicBlock {
  const block = splitEdge(from, to);
  forest.add(block, forest.commonLoop(from, to));
  const isLeaving = forest.loopOf(from)?.has(to) === false;
  if (!isLeaving) return block;
  for (const phi of to.phis) {
    const index = phi.incomingBlocks.indexOf(block);
    const entries = [{ value: phi.operand(index), block: from }];
    const closing = insert(createPhi(phi.type, entries), block.terminator);
    setName(closing, 'split');
    setOperand(phi, index, closing);
  }
  return block;
}
