/**
 * Turns a loop that tests at the top into one that tests at the bottom, behind a copy of the test.
 *
 *   while (i < n) { body; i++; }   =>   if (i < n) { do { body; i++; } while (i < n); }
 *
 * Each iteration takes one branch in place of two. And once the loop is entered its body is sure
 * to run, which lets `licm` hoist loads and divisions out of it.
 */
import { assumptionsIn, isConditional } from '../../../core/analysis/block-shape';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import { costOf } from '../../../core/facts/target/costs';
import { callHas } from '../../../core/ir/effects';
import { is, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { mayBeCopied } from '../../../core/transform/copying';
import { setLoopProperties } from '../../../core/transform/loop-edges';
import { defineLoopPass, type PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { foldLatch } from './fold-latch';
import { rotate } from './rotate';

interface Options {
  readonly copyHeaders: boolean;
  readonly preparesForLto: boolean;
  readonly largestHeader: number;
}

export const loopRotate = defineLoopPass<Options>({
  name: 'loop-rotate',
  summary: 'Move the test of a loop from its top to its bottom',
  whenIdle: 'no loop has its test at the top',
  options: {
    copyHeaders: {
      default: true,
      parameter: 'header-duplication',
      summary: 'Copy the header of a loop in order to rotate it',
    },
    preparesForLto: {
      default: false,
      parameter: 'prepare-for-lto',
      flag: 'rotation-prepare-for-lto',
      summary: 'Leave a header that calls a function, which may be inlined at link time',
    },
    largestHeader: {
      default: 16,
      flag: 'rotation-max-header-size',
      summary: 'The cost of the largest header that is copied',
    },
  },
  run(loop, cx) {
    const { properties } = loop;
    rotateIfWorthwhile(loop, cx.forest, cx);
    if (!properties || loop.properties === properties) return;
    const reason = why`The metadata of the loop at ${loop.header} moved to its new back edge`;
    cx.rewrite(reason, () => setLoopProperties(loop, properties));
  },
});

function rotateIfWorthwhile(loop: Loop, forest: LoopForest, cx: PassContext<Options>): void {
  const hasNewLatch = foldLatch(loop, forest, cx);
  const { header, latch, preheader } = loop;
  const { terminator: test } = header;
  if (loop.blocks.size === 1 || !latch || !isConditional(test) || !loop.isExiting(header)) return;
  if (loop.isExiting(latch) && !hasNewLatch && !hasPhiOnlyForExit(loop)) {
    cx.missed(why`The loop at ${header} was not rotated: ${latch} already tests at the bottom`);
    return;
  }
  const obstacle = obstacleToCopying(loop, cx.options);
  if (obstacle || !preheader || !loop.hasDedicatedExits) {
    const cause = obstacle ?? 'it has no preheader, or shares an exit with other code';
    cx.missed(why`The loop at ${header} was not rotated: ${cause}`);
    return;
  }
  const reason = why`Rotated the loop at ${header}: its test now comes last,
    and a copy in ${preheader} decides whether to enter`;
  cx.rewrite(reason, () => rotate(loop, preheader, forest));
}

/** Rotating removes such a phi from the loop, which pays even if the latch already tests. */
function hasPhiOnlyForExit(loop: Loop): boolean {
  const exit = loop.header.successors.find((block) => !loop.has(block));
  return loop.header.phis.some((phi) =>
    phi.users.every((user) => user.kind === 'instruction' && user.block === exit),
  );
}

function obstacleToCopying(loop: Loop, options: Options): Reason | undefined {
  const { instructions } = loop.header;
  const unique = instructions.find(mustStayUnique);
  if (unique) return why`${unique} must not be copied`;
  const call = options.preparesForLto && instructions.find(mayBeInlinedLater);
  if (call) return why`${call} may be inlined at link time, and a copy would make that dearer`;
  const free = assumptionsIn(instructions.filter((inst) => !inst.isTerminator && !is(inst, 'phi')));
  const cost = instructions.reduce(
    (sum, inst) => sum + (free.has(inst) ? 0 : costOf(inst, 'code-size')),
    0,
  );
  const isForced = loop.property('llvm.loop.vectorize.enable')?.integerAt(1) === 1n;
  const limit = options.copyHeaders || isForced ? options.largestHeader : 0;
  return cost > limit
    ? why`copying its header would cost ${cost}, and the limit is ${limit}`
    : undefined;
}

function mayBeInlinedLater(inst: Instruction): boolean {
  if (!isCallLike(inst) || !inst.calledFunction || inst.intrinsic) return false;
  return !callHas(inst, 'noinline');
}

function mustStayUnique(inst: Instruction): boolean {
  if (inst.type.kind === 'token') {
    return inst.users.some((user) => user.kind === 'instruction' && user.block !== inst.block);
  }
  return !mayBeCopied(inst);
}
