/** Putting new blocks on the edges into, round and out of loops, with the forest kept right. */
import type { Loop, LoopForest } from '../analysis/loops';
import type { BasicBlock } from '../ir/block';
import { addDebugRecords, setDebugLocation, setMetadata, takeDebugRecords } from '../ir/edit';
import { is, type Instruction } from '../ir/instruction';
import type { MDNode } from '../ir/metadata';
import type { Value } from '../ir/values';
import { addPhi } from './phis';
import { splitBlock, splitLandingPad, splitPredecessors } from './split-blocks';

/** An `indirectbr` cannot be pointed elsewhere, and most exception pads cannot be copied. */
export function canGatherEdges(block: BasicBlock, sources: readonly BasicBlock[]): boolean {
  if (block.isPad && !is(block.firstNonPhi, 'landingpad')) return false;
  return sources.every((source) => !is(source.terminator, 'indirectbr'));
}

/**
 * Makes the edges from `sources` meet in a new block on their way to `block`. With `keepClosed`, a
 * new exit of a loop gets phis of its own, as loop-closed form requires.
 */
export function gatherEdges(
  forest: LoopForest,
  block: BasicBlock,
  sources: readonly BasicBlock[],
  suffix: string,
  keepClosed = false,
): BasicBlock {
  const gather = (group: readonly BasicBlock[], ending: string): BasicBlock => {
    const leavesLoop = group.some((source) => forest.loopOf(source)?.has(block) === false);
    const meeting = splitPredecessors(block, group, ending, keepClosed && leavesLoop);
    forest.add(meeting, deepest(group.map((source) => forest.commonLoop(source, block))));
    return meeting;
  };
  if (is(block.firstNonPhi, 'landingpad')) return splitLandingPad(block, sources, suffix, gather);

  const loop = forest.loopOf(block);
  const headed = loop?.header === block ? loop : undefined;
  const start = headed && startLocation(headed);
  const oldLatch = headed?.latch;
  const meeting = gather(sources, suffix);
  if (headed) setDebugLocation(meeting.terminator, start);
  if (oldLatch && headed.latch === meeting) handOverProperties(oldLatch, meeting, forest);
  return meeting;
}

/**
 * Moves `first` and all below it into a new block of the same loop. The debug records above it stay,
 * unless it is the first instruction of its block.
 */
export function splitInLoop(
  first: Instruction,
  forest: LoopForest,
  name = `${first.block.name}.split`,
): BasicBlock {
  const { block } = first;
  const records = first.previous || first.isTerminator ? takeDebugRecords(first) : [];
  const tail = splitBlock(first, name);
  addDebugRecords(block.terminator, records);
  forest.add(tail, forest.loopOf(block));
  return tail;
}

/** `!llvm.loop` belongs on the back edge. The old latch keeps it only for an inner loop's sake. */
function handOverProperties(oldLatch: BasicBlock, latch: BasicBlock, forest: LoopForest): void {
  setMetadata(latch.terminator, 'llvm.loop', oldLatch.terminator.metadata('llvm.loop'));
  if (forest.loopOf(oldLatch)?.latch === oldLatch) return;
  setMetadata(oldLatch.terminator, 'llvm.loop', undefined);
}

/** Of loops that are nested in each other. */
function deepest(loops: readonly (Loop | undefined)[]): Loop | undefined {
  return loops.reduce((best, loop) => (loop && (!best || best.has(loop.header)) ? loop : best));
}

/** Where the loop starts in the source program. */
function startLocation(loop: Loop): MDNode | undefined {
  const nodes = loop.properties?.operands.filter((operand) => operand?.kind === 'node');
  return (
    nodes?.find((node) => node.tag === 'DILocation') ??
    loop.preheader?.terminator.debugLocation ??
    loop.header.terminator.debugLocation
  );
}

/** Puts `!llvm.loop` on every back edge. */
export function setLoopProperties(loop: Loop, properties: MDNode | undefined): void {
  for (const latch of loop.latches) setMetadata(latch.terminator, 'llvm.loop', properties);
}

/** The value as an exit block may use it: through a new phi, if it comes from inside a loop. */
export function valueAtExit(
  value: Value,
  exit: BasicBlock,
  sources: readonly BasicBlock[],
  forest: LoopForest,
): Value {
  if (value.kind !== 'instruction' || value.type.kind === 'token') return value;
  if (forest.loopOf(value.block)?.has(exit) !== false) return value;
  const entries = sources.map((block) => ({ value, block }));
  return addPhi(exit, value.type, entries, `${value.name}.lcssa`);
}
