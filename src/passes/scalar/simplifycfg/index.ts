/**
 * Simplifies the control-flow graph, by many small rewrites repeated until none applies.
 *
 *   entry: br i1 %c, label %a, label %b
 *   a:     br label %join
 *   b:     br label %join                          =>   entry: %x = select i1 %c, i32 1, i32 2
 *   join:  %x = phi i32 [ 1, %a ], [ 2, %b ]                   ret i32 %x
 *          ret i32 %x
 *
 * Each rewrite tells whether it applied. The order in which they are tried decides the result.
 */
import { isConditional, type ConditionalBranch } from '../../../core/analysis/block-shape';
import { searchBlocks } from '../../../core/analysis/graph-order';
import type { BasicBlock } from '../../../core/ir/block';
import type { IRFunction } from '../../../core/ir/function';
import { is, type Switch } from '../../../core/ir/instruction';
import { spendFuel } from '../../../core/support/fuel';
import { removeDuplicatePhis } from '../../shared/duplicate-phis';
import { foldIntoPredecessor } from '../../shared/fold-into-predecessor';
import { definePass, type Pass } from '../../pass';
import { why, type Reason } from '../../reason';
import { mergeWithPredecessor } from '../../shared/merge-blocks';
import { removeIfDead, removeUnreachableBlocks } from './blocks/dead-blocks';
import { forwardEmptyBlock } from '../../shared/forward-empty-block';
import { mergeExits } from './blocks/merge-exits';
import { removeEdgesIntoUndefinedBehaviour } from './blocks/undefined-edges';
import { removeWhatLeadsToUnreachable } from './blocks/unreachable';
import { combineWithEarlierBranch, mergeNestedBranches } from './branches/combine';
import { foldConstantTerminator } from '../../shared/constant-branches';
import { foldImpliedCondition } from './branches/implied';
import { simplifyIndirectBranch } from './branches/indirect';
import { threadKnownEdges } from './branches/thread';
import { hoistCommonCode } from './common-code/hoist';
import { sinkCommonCode } from './common-code/sink';
import { reportConditionalFaulting } from './costs';
import { simplifyCleanup } from './exceptions/funclets';
import { mergeLandingPads, removeEmptyLandingPads } from './exceptions/landing-pads';
import { mergeInvokes } from './exceptions/merge-invokes';
import { OPTIONS, type Context, type Options } from './options';
import { turnPhisIntoSelects } from './selects/phi-to-select';
import { speculateSideBlock } from './selects/speculate';
import { keepsBranches } from './special-blocks';
import { forwardSwitchCondition, mergeDuplicateArms } from './switches/arms';
import { absorbCompareIntoSwitch, decideCompareAfterSwitch } from './switches/compare-after-switch';
import { removeDeadCases } from './switches/dead-cases';
import { mergeIntoEarlierDispatch, useEarlierDispatch } from './switches/earlier-dispatch';
import { turnComparesIntoSwitch } from './switches/from-compares';
import {
  foldSwitchOnMinimum,
  foldSwitchOnSelect,
  foldSwitchOnThreeWayCompare,
} from './switches/known-conditions';
import { packSparseCases, switchOnExponent } from './switches/pack-cases';
import { turnRangeIntoCompare } from './switches/range-to-compare';
import { turnSwitchIntoLookup } from './switches/to-lookup';
import { turnSwitchIntoSelect } from './switches/to-select';

export const simplifycfg = definePass<Options>({
  name: 'simplifycfg',
  className: 'SimplifyCFGPass',
  summary: 'Merge blocks, remove dead ones, and turn simple branches into selects',
  whenIdle: 'no block is dead, empty, or cheap enough to run without its branch',
  options: OPTIONS,
  run(fn, passContext) {
    const { version } = fn;
    const cx: Context = { ...passContext, loopHeaders: new Set() };
    reportConditionalFaulting(fn, cx);
    removeUnreachableBlocks(fn, cx);
    mergeExits(fn, cx);
    let misses = simplifyAllBlocks(fn, cx);
    // Simplifying can cut off a whole loop, which no single block can tell is dead.
    let goesOn = fn.version !== version && removeUnreachableBlocks(fn, cx);
    while (goesOn) {
      const before = fn.version;
      misses = simplifyAllBlocks(fn, cx);
      removeUnreachableBlocks(fn, cx);
      goesOn = fn.version !== before;
    }
    for (const reason of misses) cx.missed(reason);
  },
});

/** The pass as it treats one block, for the reducer. */
export function simplifycfgOf(block: BasicBlock): Pass {
  return definePass<Options>({
    name: simplifycfg.name,
    summary: simplifycfg.summary,
    whenIdle: simplifycfg.whenIdle,
    options: OPTIONS,
    run: (_, passContext) => simplifyFully(block, { ...passContext, loopHeaders: new Set() }),
  });
}

function simplifyFully(block: BasicBlock, cx: Context): void {
  while (simplifyBlock(block, cx) === 'again' && block.parent) spendFuel();
}

/** Gives the near misses of the last round. Those of earlier rounds may since have been mended. */
function simplifyAllBlocks(fn: IRFunction, outer: Context): Reason[] {
  const loopHeaders = new Set(searchBlocks(fn).backEdges.map(([, header]) => header));
  for (;;) {
    const { version } = fn;
    const misses: Reason[] = [];
    const cx: Context = { ...outer, loopHeaders, missed: (reason) => misses.push(reason) };
    for (let block = fn.firstBlock; block?.parent;) {
      const next: BasicBlock | undefined = block.next;
      simplifyFully(block, cx);
      block = next;
    }
    if (fn.version === version) return misses;
  }
}

/** After some rewrites a block is looked at again at once. After others it waits for its turn. */
function simplifyBlock(block: BasicBlock, cx: Context): 'again' | 'later' {
  spendFuel();
  if (removeIfDead(block, cx)) return 'later';
  foldConstantTerminator(block, cx);
  removeDuplicatePhis(block, cx);
  if (removeEdgesIntoUndefinedBehaviour(block, cx)) return 'again';
  const isDone =
    mergeWithPredecessor(block, cx) ||
    sinkCommonCode(block, cx) ||
    mergeInvokes(block, cx) ||
    turnPhisIntoSelects(block, cx);
  if (isDone) return 'later';

  const { terminator } = block;
  if (is(terminator, 'switch')) return simplifySwitch(terminator, cx) ? 'again' : 'later';
  if (isConditional(terminator)) return simplifyBranch(terminator, cx);
  switch (terminator.opcode) {
    case 'br':
      if (forwardEmptyBlock(block, (empty, next) => shapesLoop(empty, next, cx), cx))
        return 'later';
      if (decideCompareAfterSwitch(block, cx)) return 'again';
      if (!absorbCompareIntoSwitch(block, cx)) mergeLandingPads(block, cx);
      return 'later';
    case 'indirectbr':
      return simplifyIndirectBranch(terminator, cx) ? 'again' : 'later';
    case 'unreachable':
      removeWhatLeadsToUnreachable(block, cx);
      return 'later';
    case 'resume':
      removeEmptyLandingPads(terminator, cx);
      return 'later';
    case 'cleanupret':
      simplifyCleanup(terminator, cx);
      return 'later';
    default:
      return 'later';
  }
}

/** Loop passes want one way into a loop and one way back, which empty blocks provide. */
function shapesLoop(block: BasicBlock, next: BasicBlock, cx: Context): boolean {
  const isAtHeader = cx.loopHeaders.has(block) || cx.loopHeaders.has(next);
  if (!cx.options.keepLoops || !isAtHeader || block.predecessors.length <= 1) return false;
  cx.missed(why`${block} is empty but stays: it gives a loop its shape (no-keep-loops removes it)`);
  return true;
}

function simplifyBranch(branch: ConditionalBranch, cx: Context): 'again' | 'later' {
  if (!cx.options.simplifyBranches || keepsBranches(branch.fn)) return 'later';
  if (useEarlierDispatch(branch, cx) || mergeIntoEarlierDispatch(branch, cx)) return 'again';
  if (turnComparesIntoSwitch(branch, cx)) return 'later';
  const isChanged =
    foldImpliedCondition(branch, cx) ||
    (cx.options.speculateBlocks && foldIntoPredecessor(branch, cx)) ||
    hoistCommonCode(branch, cx) ||
    speculateSideBlock(branch, cx) ||
    threadKnownEdges(branch.block, cx) ||
    combineWithEarlierBranch(branch, cx) ||
    mergeNestedBranches(branch, cx);
  return isChanged ? 'again' : 'later';
}

function simplifySwitch(inst: Switch, cx: Context): boolean {
  return (
    useEarlierDispatch(inst, cx) ||
    foldSwitchOnSelect(inst, cx) ||
    mergeIntoEarlierDispatch(inst, cx) ||
    turnRangeIntoCompare(inst, cx) ||
    removeDeadCases(inst, cx) ||
    turnSwitchIntoSelect(inst, cx) ||
    forwardSwitchCondition(inst, cx) ||
    turnSwitchIntoLookup(inst, cx) ||
    switchOnExponent(inst, cx) ||
    packSparseCases(inst, cx) ||
    foldSwitchOnThreeWayCompare(inst, cx) ||
    hoistCommonCode(inst, cx) ||
    mergeDuplicateArms(inst, cx) ||
    foldSwitchOnMinimum(inst, cx)
  );
}
