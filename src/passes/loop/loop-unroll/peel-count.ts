/** How many iterations to peel: those that are unlike the rest, so that the loop is simpler without them. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { depthFirstSearch } from '../../../core/analysis/graph-order';
import type { BasicBlock } from '../../../core/ir/block';
import type { Loop } from '../../../core/analysis/loops';
import { isDereferenceable } from '../../../core/analysis/pointers';
import { mayWriteMemory } from '../../../core/ir/effects';
import { is, isBinary, isCast, isCompare } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { counted } from '../../../core/support/words';
import { why, type Reason } from '../../reason';
import { instructionsOf } from '../shared/body';
import type { Limits, Site } from './options';
import { peelingForTests } from './peel-tests';
import { estimatedTripCount, hasProfile } from './profile';
import { leadsToDeoptimization } from './remainder';

export const PEELED_COUNT = 'llvm.loop.peeled.count';

export interface Peeling {
  readonly kind: 'peel';
  readonly count: number;
  readonly because: Reason;
  /** Whether it is the last iteration that is peeled, and not the first ones. */
  readonly isLast?: boolean;
  /** Whether what is left is expected to run so rarely that unrolling it is pointless. */
  readonly isFinal?: boolean;
}

export function peeledCount(loop: Loop): number {
  return Number(loop.property(PEELED_COUNT)?.integerAt(1) ?? 0);
}

export function choosePeeling(
  site: Site,
  limits: Limits,
  size: number,
  hasTripCount: boolean,
): Peeling | undefined {
  const { loop, cx } = site;
  if (loop.children.length > 0 && !limits.peelsNests) return undefined;
  if (cx.given?.has('forcedPeelCount')) {
    const { forcedPeelCount: count } = limits;
    return count > 0
      ? { kind: 'peel', count, because: why`a flag asks for it`, isFinal: true }
      : undefined;
  }
  const allowance = limits.maxPeelCount - peeledCount(loop);
  const most = Math.min(limits.maxPeelCount, Math.floor(limits.threshold / size) - 1);
  if (!limits.peeling || allowance <= 0 || most < 1) return undefined;

  const { first, last } = peelingForTests(site, most);
  const longest = [...peelingForPhis(loop, most), first].reduce(
    (best, next) => (next && next.count > (best?.count ?? 0) ? next : best),
    undefined,
  );
  const chosen = [longest ?? peelingForLoads(loop), last].find(
    (each) => each && each.count <= allowance,
  );
  if (chosen || hasTripCount || !limits.profilePeeling || !hasProfile(loop)) return chosen;
  const count = estimatedTripCount(loop);
  if (!count || count + peeledCount(loop) > most || !otherExitsAre(loop, leadsToDeoptimization))
    return undefined;
  return {
    kind: 'peel',
    count,
    because: why`the profile expects only ${counted(count, 'iteration')}`,
    isFinal: true,
  };
}

function otherExitsAre(loop: Loop, test: (exit: BasicBlock) => boolean): boolean {
  const sources = loop.exitingBlocks.filter((block) => block !== loop.latch);
  return sources.every(({ successors }) => successors.every((to) => loop.has(to) || test(to)));
}

/** In `prev = 0; while (…) { f(prev); prev = k; }`, `prev` is invariant after one iteration. */
function peelingForPhis(loop: Loop, most: number): Peeling[] {
  const { header, latches } = loop;
  const inputsOf = (value: Value): Value[] | undefined => {
    if (is(value, 'phi')) return value.block === header ? [value.valueFrom(latches[0])] : undefined;
    return isBinary(value) || isCompare(value) || isCast(value) ? value.operands : undefined;
  };
  /** After how many iterations each value stops changing. A value on a cycle never does. */
  const delays = new Map<Value, number>();
  const delayOf = (value: Value): number =>
    loop.isInvariant(value) ? 0 : (delays.get(value) ?? Infinity);
  const changingInputs = (value: Value | undefined): Value[] =>
    value ? (inputsOf(value) ?? []).filter((input) => !loop.isInvariant(input)) : header.phis;
  for (const value of depthFirstSearch<Value | undefined>(undefined, changingInputs).postorder) {
    const inputs = value && inputsOf(value);
    if (inputs) delays.set(value, Math.max(...inputs.map(delayOf)) + Number(is(value, 'phi')));
  }
  return header.phis
    .filter((phi) => delayOf(phi) <= most)
    .map((phi) => ({
      kind: 'peel',
      count: delayOf(phi),
      because: why`from then on ${phi} no longer changes`,
    }));
}

/**
 * A loop of checks that end the program if they fail may hold a load that cannot be hoisted, because an
 * earlier check guards it. After one iteration the load is known to be safe.
 */
function peelingForLoads(loop: Loop): Peeling | undefined {
  const { header, latches, exitingBlocks } = loop;
  const body = instructionsOf(loop);
  if (exitingBlocks.length < 2 || body.some(mayWriteMemory)) return undefined;
  if (!otherExitsAre(loop, ({ terminator }) => is(terminator, 'unreachable'))) return undefined;
  const tree = dominatorTree(header.fn);
  const sources = new Map<Value, Value>();
  for (const inst of body) {
    const isGuardedLoad =
      is(inst, 'load') &&
      inst.block !== header &&
      loop.isInvariant(inst.pointer) &&
      tree.dominates(inst.block, latches[0]) &&
      !isDereferenceable(header.fn.module.layout, inst.pointer, inst.type, 1);
    const source = isGuardedLoad ? inst : sources.get(inst);
    if (source) for (const user of inst.users.filter(isInstruction)) sources.set(user, source);
  }
  const load = exitingBlocks.map(({ terminator }) => sources.get(terminator)).find(Boolean);
  return load && { kind: 'peel', count: 1, because: why`from then on ${load} is safe to hoist` };
}
