/**
 * Undoes `licm` where a profile shows that it did harm: moves work from a loop's preheader into the
 * blocks that use it, if they run less often than the preheader does.
 *
 *   pre:  %k = mul i32 %a, %b                  pre:
 *   loop: br i1 %rare, label %cold, …    =>    loop: br i1 %rare, label %cold, …
 *   cold: call void @use(i32 %k)               cold: %k = mul i32 %a, %b
 *                                                    call void @use(i32 %k)
 */
import { estimatedFrequencies } from '../../core/analysis/branch-probability';
import { dominatorTree } from '../../core/analysis/dominators';
import { innerLoopsFirst, loopsOf, type Loop } from '../../core/analysis/loops';
import { readsConstantMemory } from '../../core/analysis/memory-ssa/walker';
import type { BasicBlock } from '../../core/ir/block';
import { copyInstruction } from '../../core/ir/create';
import { insert, move, replaceUsesIf, setName } from '../../core/ir/edit';
import { mayHaveSideEffects, mayReadMemory, mayWriteMemory } from '../../core/ir/effects';
import type { Instruction } from '../../core/ir/instruction';
import { present } from '../../core/support/invariant';
import { blockOfUse } from '../../core/transform/ssa-updater';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';
import { isMovableKind, obstacleInItself } from './licm/movable';
import { instructionsOf } from './shared/body';

interface Options {
  readonly percent: number;
  readonly maxUsers: number;
}

type Frequency = (block: BasicBlock) => number;

export const loopSink = definePass<Options>({
  name: 'loop-sink',
  summary: 'Move work from before a loop into its rarely run blocks',
  whenIdle: 'no profile shows a block of a loop that runs less often than the loop is entered',
  options: {
    percent: {
      default: 90,
      flag: 'sink-freq-percent-threshold',
      summary: 'Make copies only if together they run at most this percentage as often',
    },
    maxUsers: {
      default: 30,
      flag: 'max-uses-for-sinking',
      summary: 'Leave an instruction that is used in more blocks than this',
    },
  },
  run(fn, cx) {
    if (fn.metadata('prof')?.stringAt(0) !== 'function_entry_count') return;
    const forest = loopsOf(fn);
    const frequencies = estimatedFrequencies(fn);
    for (const loop of innerLoopsFirst(forest.roots)) {
      sinkInto(loop, (block) => frequencies.get(block) ?? 0, cx);
    }
  },
});

function sinkInto(loop: Loop, frequency: Frequency, cx: PassContext<Options>): void {
  const { preheader } = loop;
  if (!preheader) return;
  const cold = [...loop.blocks].filter((block) => frequency(block) < frequency(preheader));
  if (cold.length === 0) return;
  const coldestFirst = cold.toSorted((a, b) => frequency(a) - frequency(b));
  const total = (blocks: readonly BasicBlock[]): number =>
    blocks.reduce((sum, block) => sum + frequency(block), 0) *
    (blocks.length > 1 ? 100 / cx.options.percent : 1);
  let isOverwritten = instructionsOf(loop).some(mayWriteMemory);

  // From the bottom up, so that an instruction can follow its users.
  for (const inst of preheader.instructions.toReversed()) {
    isOverwritten ||= mayWriteMemory(inst);
    if (!isMovableKind(inst) || obstacleInItself(inst) || mayHaveSideEffects(inst)) continue;
    if (isOverwritten && mayReadMemory(inst) && !readsConstantMemory(inst)) continue;
    let homes = [...new Set(inst.uses.map(blockOfUse))];
    if (homes.length === 0 || homes.length > cx.options.maxUsers) continue;
    if (!homes.every((block) => loop.has(block))) continue;
    // One copy in a cold block serves all the users that it dominates.
    for (const block of coldestFirst) {
      const served = homes.filter((home) => dominatorTree(inst.fn).dominates(block, home));
      if (total(served) <= frequency(block)) continue;
      homes = [...homes.filter((home) => !served.includes(home)), block];
    }
    if (total(homes) > frequency(preheader)) {
      cx.missed(why`${inst} stays in ${preheader}, which runs less often than ${homes}`);
    } else if (homes.every((home) => home.firstInsertionPoint)) {
      const ordered = homes.toSorted((a, b) => cold.indexOf(a) - cold.indexOf(b));
      const reason = why`Sank ${inst} into ${ordered}: by the profile, it runs less often there
        than in ${preheader}`;
      cx.rewrite(reason, () => sink(inst, ordered));
    }
  }
}

function sink(inst: Instruction, [first, ...others]: readonly BasicBlock[]): void {
  const top = (block: BasicBlock): { above: Instruction } => ({
    above: present(block.firstInsertionPoint, 'a place in the block'),
  });
  const tree = dominatorTree(inst.fn);
  for (const block of others) {
    const copy = insert(copyInstruction(inst), top(block));
    setName(copy, inst.name);
    replaceUsesIf(inst, copy, (use) => tree.dominates(block, blockOfUse(use)));
  }
  move(inst, top(first));
}
