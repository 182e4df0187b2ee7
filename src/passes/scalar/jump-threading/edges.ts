/** Chooses the paths to thread, among those on which a block's condition is known. */
import { isConditional } from '../../../core/analysis/block-shape';
import { foldOperation } from '../../../core/analysis/fold';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE, TRUE, type Constant } from '../../../core/ir/constants';
import { erase } from '../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import { is, isCompare } from '../../../core/ir/instruction';
import { applyTo } from '../../../core/ir/operation';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { groupedBy } from '../../../core/support/lists';
import { destinationFor } from '../../../core/transform/terminators';
import { why, type Reason } from '../../reason';
import type { Context } from './context';
import { copyForEdge, gatherPredecessors, simplifyCopy } from './copy';
import { obstacleToCopying } from './cost';
import { jumpOnlyTo, replaceAtEnd, targetForUndef } from './fold';
import { knownOnArrival, type KnownValue } from './known-values';

/** Where the condition is undef, there is no target: any will do. */
interface Path extends KnownValue {
  readonly target: BasicBlock | undefined;
}

export function threadKnownEdges(block: BasicBlock, condition: Value, cx: Context): boolean {
  if (cx.loopHeaders.has(block)) return reportLoopHeader(block, condition, cx);
  const known = knownOnArrival(condition, block.terminator, cx);
  if (known.length === 0) return threadThroughTwoBlocks(block, condition, cx);
  const seen = new Set<BasicBlock>();
  let paths = known
    .filter(({ from }) => !seen.has(from) && seen.add(from) && !is(from.terminator, 'indirectbr'))
    .map((path): Path => ({ ...path, target: targetFor(block, path.value) }));
  if (paths.length === 0) return false;

  let [{ target }] = paths;
  if (paths.some((path) => path.target !== target)) {
    paths = paths.filter((path) => !path.target || !cx.loopHeaders.has(path.target));
    if (paths.length === 0) return false;
    target = mostPopularTarget(block, paths);
    paths = paths.filter((path) => path.target === target);
  } else if (target && paths.length === block.predecessors.length) {
    foldForAllPaths(block, condition, target, paths, cx);
    return true;
  }
  const sources = paths.map(({ from }) => from);
  const outcome = paths.every(({ value }) => value === paths[0].value) ? paths[0].value : 'known';
  const cause = why`coming from ${sources}, ${condition} is ${outcome}`;
  const destination = target ?? targetForUndef(block);
  if (!mayThread([block], destination, cause, cx)) return false;
  threadEdges(sources, block, destination, cause, cx);
  return true;
}

function reportLoopHeader(block: BasicBlock, condition: Value, cx: Context): false {
  const isLocalPhi = is(condition, 'phi') && condition.block === block;
  if (isLocalPhi && condition.operands.some(isConstant)) {
    cx.missed(why`${block} is not threaded, though ${condition} is known on some ways in: it is
      the header of a loop, which would get a second entrance`);
  }
  return false;
}

function targetFor(
  { terminator, successors }: BasicBlock,
  value: Constant,
): BasicBlock | undefined {
  if (value.kind === 'blockaddress') return successors.find((to) => to === value.block);
  const isDirect = is(terminator, 'br') || is(terminator, 'switch');
  return isDirect && value.kind === 'int' ? destinationFor(terminator, value) : undefined;
}

/** The earliest successor wins a tie. */
function mostPopularTarget(block: BasicBlock, paths: readonly Path[]): BasicBlock | undefined {
  const groups = groupedBy(paths, ({ target }) => target);
  const count = (target: BasicBlock | undefined): number =>
    target ? (groups.get(target)?.length ?? 0) : 0;
  return block.successors.reduce<BasicBlock | undefined>(
    (best, target) => (count(target) > count(best) ? target : best),
    undefined,
  );
}

function foldForAllPaths(
  block: BasicBlock,
  condition: Value,
  target: BasicBlock,
  [{ value }, ...others]: readonly Path[],
  cx: Context,
): void {
  const reason = why`${block} now jumps straight to ${target}: on every way in, ${condition} leads there`;
  cx.rewrite(reason, () => {
    jumpOnlyTo(block, target);
    if (!isInstruction(condition)) return;
    if (!condition.hasUses && !mayHaveSideEffects(condition)) erase(condition);
    else if (others.every((path) => path.value === value)) replaceAtEnd(condition, value, block);
  });
}

/** `blocks` are those to copy, from the last to the first. */
function mayThread(
  blocks: readonly BasicBlock[],
  target: BasicBlock,
  cause: Reason,
  cx: Context,
): boolean {
  const obstacle =
    target === blocks[0] || cx.loopHeaders.has(target)
      ? why`it would lead straight to ${target}, the header of a loop`
      : obstacleToCopying(blocks, cx);
  if (obstacle) cx.missed(why`${blocks[0]} is not threaded, though ${cause}: ${obstacle}`);
  return !obstacle;
}

function threadEdges(
  sources: readonly BasicBlock[],
  block: BasicBlock,
  target: BasicBlock,
  cause: Reason,
  cx: Context,
): void {
  const reason = why`Threaded ${sources} to ${target} through a copy of ${block}: ${cause}`;
  const copy = cx.rewrite(reason, () => {
    const flow = cx.profile.flowInto(block, sources);
    const from = gatherPredecessors(block, sources);
    cx.values.noteBypass(block, target);
    const threaded = copyForEdge(from, block, target);
    cx.profile.noteCopy(block, threaded, flow);
    cx.profile.divert(block, target, flow);
    return threaded;
  });
  simplifyCopy(copy, cx);
}

/** A block with one way in knows nothing by that, but the block above it may have several. */
function threadThroughTwoBlocks(block: BasicBlock, condition: Value, cx: Context): boolean {
  const above = block.singlePredecessor;
  if (!is(block.terminator, 'br') || !above || !isConditional(above.terminator)) return false;
  if (above.singlePredecessor || above.successors.includes(above)) return false;
  if (cx.loopHeaders.has(above) || above.isPad) return false;
  const sources = above.predecessors.filter(({ terminator }) => !is(terminator, 'indirectbr'));
  const outcomes = groupedBy(sources, (from) => valueTwoBlocksOn(condition, from, block, cx));
  const outcome = [FALSE, TRUE].find((value) => outcomes.get(value)?.length === 1);
  const from = outcome && outcomes.get(outcome)?.[0];
  if (!from) return false;

  const target = block.successors[outcome === TRUE ? 0 : 1];
  const cause = why`coming from ${from} by way of ${above}, ${condition} is ${outcome}`;
  if (!mayThread([block, above], target, cause, cx)) return false;
  const flow = cx.profile.flowInto(above, [from]);
  const copy = cx.rewrite(why`Gave ${from} its own copy of ${above}: ${cause}`, () =>
    copyForEdge(from, above),
  );
  cx.profile.noteCopy(above, copy, flow);
  simplifyCopy(copy, cx);
  simplifyCopy(above, cx);
  threadEdges([copy], block, target, why`${condition} is ${outcome} on that path`, cx);
  return true;
}

const MAX_NESTED_COMPARES = 8;

/** The value in `block`, when control came to its only predecessor from `from`. */
function valueTwoBlocksOn(
  value: Value,
  from: BasicBlock,
  block: BasicBlock,
  cx: Context,
  depth = 0,
): Constant | undefined {
  const [above] = block.predecessors;
  if (isConstant(value)) return value;
  if (!isInstruction(value) || (value.block !== block && value.block !== above)) {
    return cx.values.constantOnEdge(value, from, above);
  }
  if (is(value, 'phi') && value.block === above) return [value.valueFrom(from)].find(isConstant);
  if (!isCompare(value) || value.block !== block || depth === MAX_NESTED_COMPARES) return undefined;
  const [left, right] = value.operands.map((operand) =>
    valueTwoBlocksOn(operand, from, block, cx, depth + 1),
  );
  return left && right && foldOperation(applyTo(value, [left, right]), block.fn.module.layout);
}
