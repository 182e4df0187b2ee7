/**
 * Removes common subexpressions, in one walk down the dominator tree. Whatever a block computes is
 * available to the blocks that it dominates.
 *
 *   %a = add i32 %x, %y
 *   %b = add i32 %y, %x          %a = add i32 %x, %y
 *   %c = mul i32 %a, %b    =>    %c = mul i32 %a, %a
 *
 * It is quick because it does not ask what aliases what: any write makes it forget all of memory.
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { poisonIsUndefinedBehaviour } from '../../../core/analysis/poison';
import { intrinsicSet } from '../../../core/facts/intrinsics';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE, TRUE } from '../../../core/ir/constants';
import { setFlags, setUse } from '../../../core/ir/edit';
import { FAST_MATH } from '../../../core/ir/flags';
import { intrinsicOf, is, type Instruction } from '../../../core/ir/instruction';
import { logicalOperands } from '../../../core/pattern/match';
import { isInstruction, type Value } from '../../../core/ir/values';
import {
  eraseKeepingDebugInfo,
  isTriviallyDead,
  replaceAndErase,
} from '../../../core/transform/dead-code';
import { usesAfter } from '../../../core/transform/dominated-uses';
import {
  isCompatibleOperation,
  keepCommonPromises,
} from '../../../core/transform/merge-instructions';
import { definePass, type PassContext } from '../../pass';
import { why } from '../../reason';
import { replaceSimplified } from '../../shared/replace-simplified';
import { ByComputation, isPure } from './keys';
import { KnownMemory, type Generation } from './memory';

type Available = ByComputation<Value>;
type Context = PassContext<unknown>;

/** These claim to write only so that they keep their place. */
const MARKERS = intrinsicSet(
  'llvm.assume',
  'llvm.sideeffect',
  'llvm.pseudoprobe',
  'llvm.experimental.noalias.scope.decl',
);

export const earlyCse = definePass<{ memssa: boolean }>({
  name: 'early-cse',
  summary: 'Reuse what a dominating instruction has already computed or loaded',
  whenIdle: 'no instruction repeats one that always runs before it',
  options: {
    memssa: {
      default: false,
      parameter: 'memssa',
      printed: 'if given',
      summary: 'Look past writes that cannot touch what is read',
    },
  },
  run(fn, cx) {
    const tree = dominatorTree(fn);
    const undo: (() => void)[] = [];
    const available = new ByComputation<Value>(undo);
    const memory = new KnownMemory(undo, cx);
    const pending: [BasicBlock, Generation, number][] = [[fn.entry, memory.generation, 0]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [block, generation, inherited] = next;
      while (undo.length > inherited) undo.pop()?.();
      memory.startBlock(generation);
      const from = block.singlePredecessor;
      if (from) learnFromBranch(from, block, available, cx);
      else memory.endGeneration(why`paths meet at ${block}, and one of them may write to memory`);
      for (const inst of block.instructions) visit(inst, available, memory, cx);
      for (const child of tree.children(block).toReversed()) {
        pending.push([child, memory.generation, undo.length]);
      }
    }
  },
});

function visit(inst: Instruction, available: Available, memory: KnownMemory, cx: Context): void {
  if (isTriviallyDead(inst)) {
    cx.rewrite(why`Deleted ${inst}, which is not used`, () => eraseKeepingDebugInfo(inst));
    return;
  }
  const intrinsic = intrinsicOf(inst);
  if (intrinsic === 'llvm.assume' || intrinsic === 'llvm.experimental.guard') {
    const condition = inst.operand(0);
    if (isInstruction(condition) && isPure(condition)) {
      available.set(available.keyOf(condition), TRUE);
    }
  }
  if (MARKERS.has(intrinsic)) return;
  replaceSimplified(inst, cx);
  if (!inst.parent) return;
  if (isPure(inst)) reuse(inst, available, cx);
  else memory.visit(inst);
}

function reuse(inst: Instruction, available: Available, cx: Context): void {
  const key = available.keyOf(inst);
  const earlier = available.get(key);
  if (earlier && !isInstruction(earlier)) {
    const reason = why`${inst} is ${earlier}: the same condition was tested on the way here`;
    cx.rewrite(reason, () => replaceAndErase(inst, earlier));
  } else if (earlier && (!is(inst, 'call') || isCompatibleOperation(earlier, inst))) {
    cx.rewrite(why`${inst} computes the same as ${earlier}, which always runs first`, () => {
      const { flags } = earlier;
      keepCommonPromises(earlier, inst, false);
      // A promise that the program already depends on holds for the later use too.
      const isRelied = flags !== earlier.flags && poisonIsUndefinedBehaviour(earlier);
      if (isRelied && !(flags & FAST_MATH)) setFlags(earlier, flags);
      replaceAndErase(inst, earlier);
    });
  } else available.set(key, inst);
}

/** Past a branch its condition is known, and so are both halves of an `and` that was true. */
function learnFromBranch(
  from: BasicBlock,
  to: BasicBlock,
  available: Available,
  cx: Context,
): void {
  const branch = from.terminator;
  if (!is(branch, 'br') || !branch.condition) return;
  const outcome = branch.successors[0] === to ? TRUE : FALSE;
  const conditions = new Set([branch.condition]);
  for (const condition of conditions) {
    if (!isInstruction(condition) || !isPure(condition)) continue;
    available.set(available.keyOf(condition), outcome);
    const uses = usesAfter(condition, { from, to });
    if (uses.length > 0) {
      cx.rewrite(why`${condition} is ${outcome} in ${to}, or ${from} would not go there`, () => {
        for (const use of uses) setUse(use, outcome);
      });
    }
    for (const half of logicalOperands(condition, outcome === TRUE ? 'and' : 'or') ?? []) {
      conditions.add(half);
    }
  }
}
