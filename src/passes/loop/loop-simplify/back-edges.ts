/** A header with several back edges heads either two nested loops, or one with several latches. */
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import { simplifyInstruction } from '../../../core/analysis/simplify';
import { BasicBlock } from '../../../core/ir/block';
import { createJump, createPhi } from '../../../core/ir/create';
import {
  addIncoming,
  insert,
  insertBlock,
  removeIncoming,
  setDebugLocation,
  setMetadata,
  setName,
} from '../../../core/ir/edit';
import { callHas } from '../../../core/ir/effects';
import { isCallLike, type Phi } from '../../../core/ir/instruction';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { redirectEdges } from '../../../core/transform/edges';
import { canGatherEdges, gatherEdges, setLoopProperties } from '../../../core/transform/loop-edges';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { dedicateExits, placeAfterSource } from './entry-and-exits';

/** With this many, as in an interpreter's loop, peeling off one nest at a time is not worth it. */
const TOO_MANY_BACK_EDGES = 8;

export function simplifyHeaderPhis(loop: Loop, cx: PassContext<unknown>): void {
  for (const phi of loop.header.phis) simplifyPhi(phi, cx);
}

function simplifyPhi(phi: Phi, cx: PassContext<unknown>): boolean {
  const value = simplifyInstruction(phi);
  if (value) cx.rewrite(why`${phi} is always ${value}`, () => replaceAndErase(phi, value));
  return value !== undefined;
}

/** The back edges that leave some phi unchanged make an inner loop. Gives the new outer one. */
export function splitOffOuterLoop(
  loop: Loop,
  forest: LoopForest,
  cx: PassContext<unknown>,
): Loop | undefined {
  const { header, latches } = loop;
  if (latches.length < 2 || latches.length >= TOO_MANY_BACK_EDGES) return undefined;
  if (!loop.preheader || hasConvergentCall(loop)) return undefined;
  const phi = header.phis.find((each) => !simplifyPhi(each, cx) && each.operands.includes(each));
  if (!phi) return undefined;
  const sources = phi.incoming.filter(({ value }) => value !== phi).map(({ block }) => block);
  if (sources.every((source) => !loop.has(source))) return undefined;
  if (!canGatherEdges(header, sources)) return undefined;

  const reason = why`The loop at ${header} became two nested loops:
    ${phi} changes only on some of its back edges`;
  const outer = cx.rewrite(reason, () => {
    const outerHeader = gatherEdges(forest, header, sources, '.outer');
    placeAfterSource(outerHeader, sources, loop);
    const kept = new Set([header, ...header.predecessors.filter((b) => b !== outerHeader)]);
    for (const block of kept) {
      if (block !== header) for (const source of block.predecessors) kept.add(source);
    }
    return forest.wrap(loop, outerHeader, kept);
  });
  dedicateExits(loop, forest, cx);
  return outer;
}

/** Another nesting would change which threads run such a call together. */
function hasConvergentCall(loop: Loop): boolean {
  return [...loop.blocks].some((block) =>
    block.instructions.some((inst) => isCallLike(inst) && callHas(inst, 'convergent')),
  );
}

export function mergeBackEdges(loop: Loop, forest: LoopForest, cx: PassContext<unknown>): void {
  const { header, latches, preheader } = loop;
  if (latches.length < 2 || !preheader) return;
  if (!canGatherEdges(header, latches)) {
    cx.missed(why`The loop at ${header} keeps its back edges: one of them is an indirectbr`);
    return;
  }
  cx.rewrite(why`The ${latches.length} back edges to ${header} now meet in one latch`, () => {
    const latch = new BasicBlock(`${header.name}.backedge`);
    insertBlock(latch, header.fn, latches.at(-1)?.next);
    const jump = insert(createJump(header), latch);
    setDebugLocation(jump, header.firstNonPhi.debugLocation);
    for (const phi of header.phis) splitPhi(phi, preheader, latch);
    const properties = latches.map(({ terminator }) => terminator.metadata('llvm.loop'));
    setLoopProperties(loop, undefined);
    setMetadata(jump, 'llvm.loop', properties.find(Boolean));
    for (const source of new Set(latches)) redirectEdges(source, header, latch);
    forest.add(latch, loop);
  });
}

/** Leaves the header's phi with two entries, and chooses among the others in the latch. */
function splitPhi(phi: Phi, preheader: BasicBlock, latch: BasicBlock): void {
  const initial = phi.valueFrom(preheader);
  const entries = phi.incoming.filter(({ block }) => block !== preheader);
  let next = entries[0].value;
  if (entries.some(({ value }) => value !== next)) {
    next = insert(createPhi(phi.type, entries), latch.terminator);
    setName(next, `${phi.name}.be`);
  }
  while (phi.operandCount > 0) removeIncoming(phi, phi.operandCount - 1);
  addIncoming(phi, initial, preheader);
  addIncoming(phi, next, latch);
}
