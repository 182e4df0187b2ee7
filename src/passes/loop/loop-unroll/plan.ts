/** Decides what is done to a loop. The first way that fits wins, in the order of `choose`. */
import { counted } from '../../../core/support/words';
import { why, type Reason } from '../../reason';
import { instructionsOf } from '../shared/body';
import { wishesOfAArch64 } from './aarch64';
import {
  allowsRemainder,
  BACK_EDGE_SIZE,
  obstacleInBody,
  sizeOf,
  tripsOf,
  unrolledSize,
  type Trips,
} from './measure';
import { limitsFor, type Limits, type Site } from './options';
import { choosePeeling, type Peeling } from './peel-count';
import { obstacleInProperties, pragmasOf, type Pragmas } from './pragmas';
import { estimatedTripCount, hasProfile } from './profile';
import { simulateUnrolling } from './simulate';

export interface Unrolling {
  readonly kind: 'unroll';
  /** How many copies of the body there will be. */
  readonly count: number;
  readonly because: Reason;
  /** Whether a remainder loop is to do the iterations that are left over. */
  readonly hasRemainder?: boolean;
  readonly unrollsRemainder?: boolean;
  readonly manyExits?: boolean;
  /** If no remainder can be made, every copy keeps its test. */
  readonly isForced?: boolean;
  /** What it may cost to compute the trip count for a remainder. */
  readonly countBudget?: number;
  /** Whether the user asked for it, so that it is not to be done a second time. */
  readonly isRequested?: boolean;
}

interface Refusal {
  readonly kind: 'leave';
  readonly because: Reason;
}

export type Plan = Unrolling | Peeling | Refusal;

interface Facts {
  readonly site: Site;
  readonly limits: Limits;
  readonly pragmas: Pragmas;
  readonly trips: Trips;
  readonly size: number;
  readonly isRequested: boolean;
}

/** A pragma may ask for any count. LLVM stops at so many iterations, and irlab at so many instructions. */
const MAX_PRAGMA_TRIPS = 1_000_000;
const MAX_UNROLLED_INSTRUCTIONS = 100_000;
/** By a profile, a loop that goes round less often than this is not worth a remainder. */
const FLAT_TRIP_COUNT = 5;

const leave = (because: Reason): Refusal => ({ kind: 'leave', because });

export function planFor(site: Site): Plan {
  const { loop, cx } = site;
  if (!loop.isSimplified)
    return leave(why`it lacks a preheader, one back edge or exits of its own`);
  const body = instructionsOf(loop);
  const { isInPreset, isDisabled } = cx.options;
  const obstacle =
    obstacleInProperties(loop, isInPreset && isDisabled) ?? obstacleInBody(body, loop);
  if (obstacle) return leave(obstacle);
  let limits = limitsFor(site, body, wishesOfAArch64(site, body));
  const size = sizeOf(body, site);
  // For size, a loop may still be written out if that makes it no larger.
  if (loop.header.fn.prefersSmallCode)
    limits = { ...limits, threshold: Math.max(limits.threshold, size + 1) };
  if (limits.threshold === 0 && !(limits.partial && limits.partialThreshold > 0)) {
    return leave(why`the threshold is 0`);
  }
  const mayHaveRemainder = allowsRemainder(body, loop);
  if (!mayHaveRemainder) limits = { ...limits, allowsRemainder: false };
  const pragmas = pragmasOf(loop);
  const isRequested = limits.count > 0 || pragmas.count > 0 || pragmas.isFull || pragmas.isEnabled;
  const trips = tripsOf(site);
  const plan = choose({ site, limits, pragmas, trips, size, isRequested });
  if (plan.kind === 'leave') return plan;

  const { count } = plan;
  if (Math.min(count, trips.bound || count) * body.length > MAX_UNROLLED_INSTRUCTIONS) {
    cx.note(why`opt makes ${count} copies of the loop at ${loop.header}. irlab does not, as it
      unrolls to at most ${MAX_UNROLLED_INSTRUCTIONS.toLocaleString('en')} instructions`);
    return leave(why`${count} copies are too many`);
  }
  if (plan.kind === 'peel') return plan;
  if (site.isFullOnly && !(count >= (trips.exact || trips.bound || Infinity))) {
    return leave(
      why`${count} copies are not all of its iterations, which is for loop-unroll to do`,
    );
  }
  const isUneven = mayHaveRemainder && trips.exact === 0 && trips.multiple % count !== 0;
  const { unrollsRemainder, manyExits, countBudget } = limits;
  return {
    countBudget,
    ...plan,
    isRequested,
    unrollsRemainder,
    manyExits,
    hasRemainder: isUneven && !!plan.hasRemainder,
  };
}

function choose(given: Facts): Plan {
  const { site, trips, size, isRequested } = given;
  const { peelCount, pragmaThreshold } = given.limits;
  if (peelCount > 0)
    return { kind: 'peel', count: peelCount, because: why`a flag asks for it`, isFinal: true };
  const requested = asRequested(given);
  if (requested) return requested;

  let { limits } = given;
  if (isRequested && trips.exact > 0) {
    const threshold = Math.max(limits.threshold, pragmaThreshold);
    const partialThreshold = Math.max(limits.partialThreshold, pragmaThreshold);
    limits = { ...limits, threshold, partialThreshold, partial: true };
  }
  const facts = { ...given, limits };
  const full = inFull(facts);
  if (full.kind === 'unroll') return full;
  const peeling = choosePeeling(site, limits, size, trips.exact > 0);
  if (peeling) return peeling;
  const partial = trips.exact > 0 ? inPart(facts) : atRunTime(facts);
  if (partial?.kind === 'leave') return leave(why`${full.because}, and ${partial.because}`);
  return partial ?? full;
}

function asRequested({ limits, pragmas, trips, size }: Facts): Unrolling | undefined {
  const isForced = limits.count > 0 || pragmas.count > 0;
  const unrolling = (count: number, who: string): Unrolling => ({
    kind: 'unroll',
    count,
    because: why`${who} asks for it`,
    hasRemainder: limits.runtime || pragmas.count > 0,
    isForced,
    ...(isForced && { countBudget: Infinity }),
  });
  const { count, allowsRemainder: isAnyCountFine } = limits;
  if (count > 0 && isAnyCountFine && unrolledSize(size, count) < limits.threshold) {
    return unrolling(count, 'a flag');
  }
  if (pragmas.count > 0 && (isAnyCountFine || trips.multiple % pragmas.count === 0)) {
    return unrolling(pragmas.count, 'a pragma');
  }
  if (pragmas.isFull && trips.exact > 0 && trips.exact <= MAX_PRAGMA_TRIPS)
    return unrolling(trips.exact, 'a pragma');
  const hasSmallBound = trips.exact === 0 && trips.bound > 0 && trips.bound <= limits.maxUpperBound;
  return pragmas.isEnabled && hasSmallBound ? unrolling(trips.bound, 'a pragma') : undefined;
}

/** The bound, where each of its iterations could be written out with a test of its own. */
function usableBound({ limits, trips }: Facts): number {
  const isUsable = limits.upperBound || trips.isOnceOrBound;
  return isUsable && trips.bound <= limits.maxUpperBound ? trips.bound : 0;
}

function inFull(facts: Facts): Unrolling | Refusal {
  const { site, limits, trips, size } = facts;
  const { threshold, maxBoost, maxFullCount } = limits;
  const count = trips.exact || usableBound(facts);
  if (count === 0) return leave(why`its trip count is not a constant`);
  const iterations = `${trips.exact ? '' : 'at most '}${counted(count, 'iteration')}`;
  if (count > maxFullCount)
    return leave(why`it has ${iterations}, against a limit of ${maxFullCount}`);
  const total = unrolledSize(size, count);
  const measured = why`its ${iterations} would come to a size of ${total}`;
  if (total < threshold) {
    return { kind: 'unroll', count, because: why`${measured}, below the limit of ${threshold}` };
  }
  const costs =
    count <= limits.maxSimulated &&
    simulateUnrolling(site, count, Math.floor((threshold * maxBoost) / 100));
  if (!costs) return leave(why`${measured}, against a limit of ${threshold}`);
  // The more time it saves, the larger it may grow.
  const boost = Math.min(Math.floor((100 * costs.rolled) / costs.unrolled), maxBoost);
  const limit = Math.floor((threshold * boost) / 100);
  const folded = why`${measured}, or ${costs.unrolled} once constants are folded`;
  if (costs.unrolled >= limit) return leave(why`${folded}, against a limit of ${limit}`);
  return { kind: 'unroll', count, because: why`${folded}, below the limit of ${limit}` };
}

function halvedToFit(first: number, { size, limits }: Facts): number {
  let count = first;
  while (count > 0 && unrolledSize(size, count) > limits.partialThreshold) count >>= 1;
  return count;
}

function inPart(facts: Facts): Unrolling | Refusal | undefined {
  const { limits, trips, size } = facts;
  if (!limits.partial) return undefined;
  const room = Math.max(limits.partialThreshold - BACK_EDGE_SIZE, 1);
  let count = Math.min(trips.exact, Math.floor(room / (size - BACK_EDGE_SIZE)), limits.maxCount);
  // With a count that divides the trip count, only the last copy needs a test.
  while (count > 0 && trips.exact % count !== 0) count--;
  if (count <= 1 && limits.allowsRemainder) count = halvedToFit(limits.runtimeCount, facts);
  return fitting(count < 2 ? 0 : Math.min(count, limits.maxCount), facts);
}

function atRunTime(facts: Facts): Unrolling | Refusal | undefined {
  const { site, limits, pragmas, trips } = facts;
  if (!(limits.runtime || limits.count > 0 || pragmas.count > 0 || pragmas.isEnabled))
    return undefined;
  if (pragmas.forbidsRemainder) return leave(why`its metadata forbids a remainder loop`);
  if (trips.bound > 0 && trips.bound < limits.maxUpperBound) {
    return leave(
      why`with at most ${counted(trips.bound, 'iteration')} it is too short for a remainder loop`,
    );
  }
  const expected = hasProfile(site.loop) ? estimatedTripCount(site.loop) : undefined;
  if (expected !== undefined && expected < FLAT_TRIP_COUNT) {
    return leave(why`the profile expects only ${counted(expected, 'iteration')}`);
  }
  let count = halvedToFit(usableBound(facts) || limits.runtimeCount, facts);
  while (!limits.allowsRemainder && count > 0 && trips.multiple % count !== 0) count >>= 1;
  count = Math.min(count, limits.maxCount, trips.bound || count);
  const plan = fitting(count < 2 ? 0 : count, facts);
  if (plan.kind === 'leave') return plan;
  return { ...plan, hasRemainder: true, ...(expected !== undefined && { countBudget: Infinity }) };
}

function fitting(count: number, { size, limits }: Facts): Unrolling | Refusal {
  const { partialThreshold: limit } = limits;
  if (count > 0) {
    const because = why`that comes to a size of ${unrolledSize(size, count)}, within the limit of ${limit}`;
    return { kind: 'unroll', count, because };
  }
  const twice = unrolledSize(size, 2);
  if (twice <= limit) return leave(why`no count that is allowed divides its trip count`);
  return leave(why`even two copies would come to ${twice}, against a limit of ${limit}`);
}
