/**
 * How often a loop runs. Counts are of the back edge, so a body that runs n times has the count
 * n - 1, which always fits the counter's type. The *trip count* is one more.
 */
import type { BasicBlock } from '../../../ir/block';
import { is } from '../../../ir/instruction';
import { greatestCommonDivisor, countTrailingZeros } from '../../../numeric/integer';
import { lesser } from '../../../numeric/range';
import { isConditional } from '../../block-shape';
import type { Loop } from '../../loops';
import type { Expression } from '../expressions';
import type { ScalarEvolution } from '../index';
import { countOfCondition } from './conditions';
import { earliest, UNKNOWN, type Count, type Exit } from './count';
import { stepsToZero } from './equations';

export interface LoopCounts extends Count {
  /** For each exiting block, the count that the loop would have if it were the only one. */
  readonly exits: ReadonlyMap<BasicBlock, Count>;
}

export const NO_COUNTS: LoopCounts = { exits: new Map() };

export function computeCounts(se: ScalarEvolution, loop: Loop): LoopCounts {
  const { exitingBlocks } = loop;
  const exits = new Map<BasicBlock, Count>();
  for (const block of exitingBlocks) {
    if (isNeverTaken(loop, block)) continue;
    exits.set(block, countOfExit(se, block, { loop, isOnly: exitingBlocks.length === 1 }));
  }
  const counts = [...exits.values()];
  const exacts = counts.flatMap(({ exact }) => exact ?? []);
  const bounds = counts.flatMap(({ constantMax }) => constantMax ?? []);
  return {
    exits,
    exact: exacts.length === counts.length ? earliest(se, exacts) : undefined,
    symbolicMax: earliest(
      se,
      counts.flatMap(({ symbolicMax }) => symbolicMax ?? []),
    ),
    constantMax: bounds.length > 0 ? bounds.reduce(lesser) : undefined,
    isMaxOrZero: exitingBlocks.length === 1 && counts[0]?.isMaxOrZero,
  };
}

function isNeverTaken(loop: Loop, block: BasicBlock): boolean {
  const branch = block.terminator;
  if (!isConditional(branch) || branch.condition.kind !== 'int') return false;
  return loop.has(branch.successors[branch.condition.value === 1n ? 0 : 1]);
}

function countOfExit(se: ScalarEvolution, block: BasicBlock, exit: Exit): Count {
  const { loop } = exit;
  const { latch } = loop;
  // A test that some iterations skip may miss the one in which it would have left.
  if (!latch || !se.dominators.dominates(block, latch)) return UNKNOWN;
  const { terminator } = block;
  if (isConditional(terminator)) {
    return countOfCondition(
      se,
      { condition: terminator.condition, outcome: !loop.has(terminator.successors[0]) },
      exit,
    );
  }
  if (!is(terminator, 'switch') || !loop.has(terminator.defaultBlock)) return UNKNOWN;
  const leaving = terminator.cases.filter((each) => !loop.has(each.block));
  if (leaving.length !== 1) return UNKNOWN;
  const tested = se.seenFrom(se.of(terminator.condition), loop);
  return stepsToZero(se, se.minus(tested, se.of(leaving[0].value)), exit);
}

const MAX_SMALL_COUNT = 2n ** 32n - 1n;

/** The trip count for this count of back edges, if it is a constant of at most 32 bits. */
export function smallTripCount(count: bigint | undefined): number | undefined {
  return count !== undefined && count < MAX_SMALL_COUNT ? Number(count) + 1 : undefined;
}

/** `count + 1` in `width` bits. The 1 is added before extending where that cannot wrap. */
export function tripCountFrom(
  se: ScalarEvolution,
  count: Expression,
  width: number,
  loop?: Loop,
): Expression {
  const plusOne = (each: Expression): Expression => se.add([se.constant(1n, each.width), each]);
  const claim = { predicate: 'ne', left: count, right: se.constant(-1n, count.width) } as const;
  const hasRoom =
    width > count.width && (se.isEvident(claim) || (loop && se.holdsOnEntry(claim, loop)));
  return hasRoom
    ? se.resize('unsigned', plusOne(count), width)
    : plusOne(se.resize('unsigned', count, width));
}

/** The largest number known to divide the trip count, if the loop is left by one of these blocks. */
export function tripMultiple(
  se: ScalarEvolution,
  loop: Loop,
  exiting = loop.exitingBlocks,
): number {
  const multiples = exiting.map((block) => {
    const count = se.countsOf(loop).exits.get(block)?.exact;
    if (!count) return 1n;
    const trips = tripCountFrom(se, se.guardsOf(loop).apply(count), count.width + 1);
    const multiple = se.multipleOf(trips);
    return multiple <= MAX_SMALL_COUNT
      ? multiple
      : 1n << BigInt(Math.min(31, countTrailingZeros(multiple, 31)));
  });
  return multiples.length === 0 ? 1 : Number(multiples.reduce(greatestCommonDivisor));
}
