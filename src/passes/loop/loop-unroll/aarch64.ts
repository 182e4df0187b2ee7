/** Beyond the limits in its table, AArch64 asks for run-time unrolling of a few shapes of loop. */
import { isConditional } from '../../../core/analysis/block-shape';
import type { Loop } from '../../../core/analysis/loops';
import { isLoweredToCall } from '../../../core/facts/target/capabilities';
import { costOf } from '../../../core/facts/target/costs';
import { subtargetOf } from '../../../core/facts/target/subtarget';
import { is, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import type { Limits, Site } from './options';

const APPLE_CORES = /^apple-(m\d+|a1[4-9])$/;
/** A loop that is known to be this short is not worth a remainder. */
const FEW_ITERATIONS = 32n;
const MAX_SEARCH_SIZE = 5;
const MAX_BLOCKS = 8;
const MAX_COPY_SIZE = 10;
/** Apple's cores fetch 16 instructions at a time, and a loop should take at most three fetches. */
const FETCH_WIDTH = 16;
const MAX_UNROLLED_SIZE = 48;
const MAX_DEPTH = 8;

export function wishesOfAArch64(site: Site, body: readonly Instruction[]): Partial<Limits> {
  const { loop, se } = site;
  const { fn } = loop.header;
  const { family, cpu } = subtargetOf(fn);
  if (family !== 'aarch64' || loop.children.length > 0 || body.some(isRealCall)) return {};
  const { exact, symbolicMax, constantMax = FEW_ITERATIONS } = se.countsOf(loop);
  if (!symbolicMax || symbolicMax.constant !== undefined || constantMax < FEW_ITERATIONS) return {};
  if (loop.property('llvm.loop.isvectorized')) return {};
  const size = body.reduce((sum, inst) => sum + costOf(inst, 'code-size'), 0);

  if (loop.exitTargets.length > 1) {
    // As in `std::find`.
    const isSearch =
      loop.blocks.size === 2 &&
      size <= MAX_SEARCH_SIZE &&
      body.filter((inst) => is(inst, 'br')).length === 2;
    return isSearch ? { runtime: true, runtimeCount: 4, manyExits: true, countBudget: 5 } : {};
  }
  if (!APPLE_CORES.test(fn.attributes.fn.string('tune-cpu') ?? cpu)) return {};
  if (exact !== symbolicMax || loop.blocks.size > MAX_BLOCKS) return {};
  if (loop.blocks.size > 1)
    return { countBudget: 1, ...(skipsByLoadedValue(loop) && { runtime: true }) };
  const runtimeCount =
    size <= MAX_COPY_SIZE && storesWhatItLoads(body, site) ? fillingCount(size) : 1;
  return { countBudget: 1, ...(runtimeCount > 1 && { runtime: true, runtimeCount }) };
}

function isRealCall(inst: Instruction): boolean {
  return isCallLike(inst) && (!inst.calledFunction || isLoweredToCall(inst.calledFunction));
}

/** The count that leaves the last fetch fullest. */
function fillingCount(size: number): number {
  const inLastFetch = (count: number): number => (count * size) % FETCH_WIDTH;
  let best = 1;
  for (let count = 2; count <= 8 && count * size <= MAX_UNROLLED_SIZE; count++) {
    if (inLastFetch(count) === 0 || inLastFetch(count) > inLastFetch(best)) best = count;
  }
  return best;
}

/** Copies of such a loop can have several accesses under way at once. */
function storesWhatItLoads(body: readonly Instruction[], { loop, se }: Site): boolean {
  const moves = (pointer: Value): boolean => !se.isInvariant(se.of(pointer), loop);
  const isLoaded = (value: Value): boolean =>
    is(value, 'load') && !loop.isInvariant(value) && moves(value.pointer);
  const isNearlyLoaded = (value: Value): boolean =>
    isLoaded(value) || (isInstruction(value) && value.operands.some(isLoaded));
  return body.some(
    (inst) => is(inst, 'store') && moves(inst.pointer) && isNearlyLoaded(inst.value),
  );
}

/** `if (a[i] < k) continue;`: each copy of that branch gets a prediction of its own. */
function skipsByLoadedValue(loop: Loop): boolean {
  const {
    header,
    latches: [latch],
  } = loop;
  const { terminator: test } = header;
  if (!isConditional(test) || !is(test.condition, 'icmp')) return false;
  if (latch.singlePredecessor || !test.successors.includes(latch)) return false;
  const restsOnLoad = (value: Value, depth: number): boolean => {
    if (!isInstruction(value) || is(value, 'phi') || loop.isInvariant(value) || depth > MAX_DEPTH)
      return false;
    return is(value, 'load') || value.operands.some((operand) => restsOnLoad(operand, depth + 1));
  };
  return restsOnLoad(test.condition.left, 0);
}
