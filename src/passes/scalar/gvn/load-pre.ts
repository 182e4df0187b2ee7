/**
 * A load whose value is known on all paths but one moves to that path, so no path loads more often.
 *
 *   left:   store i32 1, ptr %p            left:   store i32 1, ptr %p
 *   right:                           =>    right:  %v.pre = load i32, ptr %p
 *   join:   %v = load i32, ptr %p          join:   %v = phi i32 [ 1, %left ], [ %v.pre, %right ]
 */
import { translateAddress } from '../../../core/analysis/address-translation';
import { dominatorTree } from '../../../core/analysis/dominators';
import { dependenceInBlock } from '../../../core/analysis/memory-dependence';
import { cannotBeFreed } from '../../../core/analysis/pointers';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import type { BasicBlock } from '../../../core/ir/block';
import { copyInstruction, createLoad } from '../../../core/ir/create';
import { insert, setAttachments, setDebugLocation, setFlags, setName } from '../../../core/ir/edit';
import { mayWriteMemory } from '../../../core/ir/effects';
import { is, isCast, type Load } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { canSplitEdge } from '../../../core/transform/critical-edges';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { dropLocation } from '../../../core/transform/debug-info';
import { isIdentical } from '../../../core/transform/merge-instructions';
import { mergeMetadata } from '../../../core/transform/merge-metadata';
import { why, type Reason } from '../../reason';
import { isKnownAtEnd, replaceByKnownValues, type Availability } from './availability';
import { exitAtOrAbove, type State } from './state';

const COPIED_METADATA =
  /^(tbaa(\.struct)?|alias\.scope|noalias|invariant\.(load|group)|range|nofpclass)$/;
/** How far down a block a twin of the load is looked for. */
const MAX_INSTRUCTIONS = 100;

function reloadAtEnd(block: BasicBlock, load: Load, address: Value, { known }: Availability): Load {
  const copy = insert(createLoad(load.type, address, load.details), block.terminator);
  setName(copy, `${load.name}.pre`);
  setDebugLocation(copy, load.debugLocation);
  setAttachments(
    copy,
    load.attachments.filter(({ kind }) => COPIED_METADATA.test(kind)),
  );
  known.set(block, { origin: copy, description: why`${copy}`, build: () => copy });
  return copy;
}

/** The same load at the top of the branch's other side. One load above the branch serves both. */
function twinAcross(source: BasicBlock, join: BasicBlock, load: Load): Load | undefined {
  const { successors } = source;
  const other = successors.find((block) => block !== join);
  const isPlain = is(source.terminator, 'br') || is(source.terminator, 'switch');
  if (!isPlain || successors.length !== 2 || !other?.singlePredecessor) return undefined;
  // An address that the join computes would be another one above the branch.
  if (isInstruction(load.pointer) && dominatorTree(load.fn).dominates(join, load.pointer.block)) {
    return undefined;
  }
  const twin = other.instructions
    .slice(0, MAX_INSTRUCTIONS)
    .find((inst) => isIdentical(inst, load));
  if (!is(twin, 'load') || twin === load) return undefined;
  return dependenceInBlock(twin) || exitAtOrAbove(twin) ? undefined : twin;
}

/** Whether a load at the end of the block runs just when its one edge is taken. */
function hasOneWayOut(block: BasicBlock): boolean {
  return block.singleSuccessor !== undefined && !is(block.terminator, 'callbr');
}

export function reloadInPredecessor(load: Load, availability: Availability, state: State): void {
  const decline = (reason: Reason): void => {
    state.nearMisses.set(load, why`${load} is known on some paths only, and ${reason}`);
  };
  let join = load.block;
  let exit = exitAtOrAbove(load);
  for (let above = join.singlePredecessor; above; above = join.singlePredecessor) {
    if (availability.unknown.has(above)) return;
    if (!above.singleSuccessor) return decline(why`above ${above} it would run when not needed`);
    join = above;
    exit ??= exitAtOrAbove(above.last);
  }

  const tree = dominatorTree(load.fn);
  if (join.predecessors.some((source) => source.terminator.info.pad)) return;
  const lacking = join.predecessors.filter((source) => !isKnownAtEnd(source, availability));
  const twins = new Map<BasicBlock, Load>();
  for (const source of lacking) {
    if (!tree.isReachable(source)) return;
    if (hasOneWayOut(source)) continue;
    if (!canSplitEdge(source, join)) return decline(why`the edge from ${source} cannot be split`);
    if (tree.dominates(join, source) && !state.cx.options.splitBackedges) {
      return decline(why`a copy would need a new block on the way back from ${source}`);
    }
    const twin = twinAcross(source, join, load);
    if (twin) twins.set(source, twin);
  }
  if (lacking.length === 0) return;
  if (lacking.length - twins.size > 1) return decline(why`each of ${lacking} would need a copy`);
  const isSafeFrom = (source: BasicBlock): boolean =>
    isSafeToSpeculate(
      load,
      hasOneWayOut(source) || twins.has(source) ? source.terminator : join.firstNonPhi,
    );
  if (exit && !lacking.every(isSafeFrom)) {
    return decline(why`it could trap if moved above ${exit}, which may not return`);
  }
  const canReach = (from: BasicBlock): boolean =>
    translateAddress(load.pointer, { from, to: join }, (step) => step) !== undefined;
  if (!lacking.every(canReach)) return decline(why`its address is not known above ${join}`);

  const paths = why`every path into ${join} but that from ${lacking}`;
  state.cx.rewrite(why`${load} is known on ${paths}, so it is loaded only there`, () => {
    const copies = lacking.map((source) => {
      const isOwn = twins.has(source) || hasOneWayOut(source);
      const from = isOwn ? source : state.splitEdge(source, join);
      return reloadAtEnd(from, load, addressIn(from, join, load, state), availability);
    });
    replaceByKnownValues(load, availability);
    for (const copy of copies) {
      const twin = twins.get(copy.block);
      if (!twin) continue;
      mergeMetadata(copy, twin, true);
      replaceAndErase(twin, copy);
    }
  });
}

/** Computes, at the end of `from`, whatever the load's address still lacks there. */
function addressIn(from: BasicBlock, to: BasicBlock, load: Load, { table }: State): Value {
  const address = translateAddress(load.pointer, { from, to }, (step, operands) => {
    const copy = insert(copyInstruction(step, operands), from.terminator);
    setName(copy, `${step.name}.phi.trans.insert`);
    if (isCast(copy)) setFlags(copy, 0);
    dropLocation(copy);
    table.numberOf(copy);
    return copy;
  });
  return present(address, 'an address that was found to be translatable');
}

/** A header load that one side path may clobber is done before the loop and on that path. */
export function reloadInLoop(load: Load, availability: Availability, state: State): boolean {
  const { pointer } = load;
  const forest = state.loopsOf(load.fn);
  const loop = forest.loopOf(load.block);
  if (loop?.header !== load.block || !cannotBeFreed(pointer) || exitAtOrAbove(load)) return false;
  const { preheader, latch } = loop;
  const blockers = [...availability.unknown.keys()].filter((block) => loop.has(block));
  if (!preheader || !latch || blockers.length !== 1) return false;
  if (!loop.isInvariant(pointer)) return false;
  const [side] = blockers;
  const runsEveryTurn = dominatorTree(load.fn).dominates(side, latch);
  if (forest.loopOf(side) !== loop || runsEveryTurn || mayWriteMemory(side.terminator)) {
    return false;
  }
  const cause = why`In this loop only ${side} may change what ${load} reads`;
  state.cx.rewrite(why`${cause}, so it is loaded there and before the loop`, () => {
    for (const block of [side, preheader]) reloadAtEnd(block, load, pointer, availability);
    replaceByKnownValues(load, availability);
  });
  return true;
}
