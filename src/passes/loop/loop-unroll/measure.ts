/** How large a loop is, how often it runs, and whether it may be copied at all. */
import type { Loop } from '../../../core/analysis/loops';
import { smallTripCount, tripMultiple } from '../../../core/analysis/scalar-evolution/counts';
import { isLoweredToCall } from '../../../core/facts/target/capabilities';
import type { BasicBlock } from '../../../core/ir/block';
import { callHas } from '../../../core/ir/effects';
import { intrinsicOf, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { isInstruction } from '../../../core/ir/values';
import { why, type Reason } from '../../reason';
import { costFor } from '../../shared/costs';
import { ephemeralValues, isConvergent, obstacleToCloning } from '../shared/body';
import type { Site } from './options';

/** The comparison and the branch that end an iteration. An unrolled loop has them only once. */
export const BACK_EDGE_SIZE = 2;

export function sizeOf(body: readonly Instruction[], { cx }: Site): number {
  const free = ephemeralValues(body);
  const size = body.reduce(
    (sum, inst) => sum + (free.has(inst) ? 0 : costFor(inst, cx, 'code-size')),
    0,
  );
  return Math.max(size, BACK_EDGE_SIZE + 1);
}

export function unrolledSize(size: number, count: number): number {
  return (size - BACK_EDGE_SIZE) * count + BACK_EDGE_SIZE;
}

export interface Trips {
  /** How often the body runs, unless it leaves by another exit before. 0 if that is not known. */
  readonly exact: number;
  /** An upper bound, or 0. */
  readonly bound: number;
  /** Whether it runs either once or to the bound. */
  readonly isOnceOrBound: boolean;
  /** A number that divides the trip count. */
  readonly multiple: number;
}

export function tripsThrough(block: BasicBlock, { loop, se }: Site): number {
  return smallTripCount(se.countsOf(loop).exits.get(block)?.exact?.constant) ?? 0;
}

export function tripsOf(site: Site): Trips {
  const { loop, se } = site;
  const { exitingBlocks } = loop;
  const { constantMax, isMaxOrZero = false } = se.countsOf(loop);
  const known = exitingBlocks
    .map((block) => tripsThrough(block, site))
    .filter((trips) => trips > 0);
  const exact = known.length > 0 ? known.reduce((a, b) => Math.min(a, b)) : 0;
  const deciding = exitingBlocks.filter(
    (block) => block === loop.latch || exitingBlocks.length === 1,
  );
  return {
    exact,
    bound: smallTripCount(constantMax) ?? 0,
    isOnceOrBound: isMaxOrZero,
    multiple: exact || tripMultiple(se, loop, deciding),
  };
}

export function obstacleInBody(body: readonly Instruction[], loop: Loop): Reason | undefined {
  for (const inst of body) {
    const obstacle = obstacleToCloning(inst);
    if (obstacle) return obstacle;
    if (isAboutToBeInlined(inst))
      return why`${inst} will be inlined, since it is the only call of its function`;
    if (!isConvergenceToken(inst)) continue;
    if (inst.users.some((user) => isInstruction(user) && !loop.has(user.block))) {
      return why`the convergence token ${inst} is used after it`;
    }
  }
  return undefined;
}

function isAboutToBeInlined(inst: Instruction): boolean {
  if (!isCallLike(inst)) return false;
  const { calledFunction: callee } = inst;
  if (callee?.properties.linkage !== 'internal' || !callee.hasOneUse) return false;
  return isLoweredToCall(callee) && !callHas(inst, 'noinline');
}

function isConvergenceToken(inst: Instruction): boolean {
  return intrinsicOf(inst)?.startsWith('llvm.experimental.convergence.') ?? false;
}

/** The call in the header at which the threads of each iteration come together. */
export function heartOf(loop: Loop): Instruction | undefined {
  return loop.header.instructions.find(
    (inst) => intrinsicOf(inst) === 'llvm.experimental.convergence.loop',
  );
}

/** Threads that meet at a convergent call must not be parted between a loop and its remainder. */
export function allowsRemainder(body: readonly Instruction[], loop: Loop): boolean {
  const isControlled = (inst: Instruction): boolean =>
    isConvergenceToken(inst) ||
    (isCallLike(inst) && inst.details.bundles.some(({ tag }) => tag === 'convergencectrl'));
  return !heartOf(loop) && body.filter(isConvergent).every(isControlled);
}
