/**
 * Puts loops in loop-closed SSA form: a value leaves a loop only through a phi in an exit block.
 * A pass that changes the loop then has only those phis to mend, not every use in the function.
 *
 *   loop: %n = add i32 %i, 1                loop: %n = add i32 %i, 1
 *         br i1 %c, label %loop, label %exit      br i1 %c, label %loop, label %exit
 *   exit: ret i32 %n                   =>   exit: %n.lcssa = phi i32 [ %n, %loop ]
 *                                                 ret i32 %n.lcssa
 */
import { dominatorTree } from '../../core/analysis/dominators';
import { innerLoopsFirst, loopsOf, type LoopForest, type Loop } from '../../core/analysis/loops';
import type { BasicBlock } from '../../core/ir/block';
import { poison } from '../../core/ir/constants';
import { erase, setDebugLocation, setUse } from '../../core/ir/edit';
import type { Instruction, Phi } from '../../core/ir/instruction';
import type { Use } from '../../core/ir/use';
import { retargetRecords } from '../../core/transform/debug-info/retarget';
import { addPhi } from '../../core/transform/phis';
import { blockOfUse, SSAUpdater } from '../../core/transform/ssa-updater';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';

export const lcssa = definePass({
  name: 'lcssa',
  summary: 'Pass values out of loops through phis',
  whenIdle: 'no value of a loop is used outside it, except by a phi at an exit',
  run(fn, cx) {
    const forest = loopsOf(fn);
    closeLoops(forest.roots, forest, cx);
  },
});

/** Closes these loops and those inside them. */
export function closeLoops(
  loops: readonly Loop[],
  forest: LoopForest,
  cx: PassContext<unknown>,
): void {
  for (const loop of innerLoopsFirst(loops)) {
    const pending = blocksAboveExits(loop)
      .filter((block) => forest.loopOf(block) === loop)
      .flatMap((block) => block.instructions);
    const { exits } = loop;
    for (let inst = pending.pop(); inst; inst = pending.pop()) {
      const home = inst.parent && forest.loopOf(inst.block);
      if (!home || inst.uses.every((use) => home.has(blockOfUse(use)))) continue;
      if (inst.type.kind === 'token') {
        cx.missed(why`${inst} leaves its loop without a phi: no phi can hold a token`);
        continue;
      }
      const value = inst;
      const reason = why`${value} is used after the loop at ${home.header},
        so it now leaves through a phi`;
      const phis = cx.rewrite(reason, () => close(value, home, home === loop ? exits : home.exits));
      // A new phi may itself be in another loop, which it must leave in the same way.
      for (const phi of phis) if (!home.has(phi.block)) pending.push(phi);
    }
  }
}

/** Only a block that dominates an exit can have values that are used outside. */
function blocksAboveExits(loop: Loop): BasicBlock[] {
  const tree = dominatorTree(loop.header.fn);
  const found = new Set<BasicBlock>();
  for (const exit of loop.exitTargets.toReversed()) {
    let block = tree.parent(exit);
    for (; block && loop.has(block) && !found.has(block); block = tree.parent(block)) {
      found.add(block);
    }
  }
  return [...found];
}

/**
 * LLVM makes a phi in every exit below a value and erases the unused ones, which shows in the
 * numbers that it adds to names. With more exits than this, only the needed phis are made.
 */
const MANY_EXITS = 256;

/** The exits from which a path outside the loop leads to one of the uses. */
function exitsAbove(uses: readonly Use[], loop: Loop): BasicBlock[] {
  const region = new Set(uses.map(blockOfUse));
  const exits = new Set<BasicBlock>();
  for (const block of region) {
    for (const source of block.predecessors) {
      if (loop.has(source)) exits.add(block);
      else region.add(source);
    }
  }
  return [...exits];
}

/** Gives the phis that it added. */
function close(inst: Instruction, loop: Loop, exits: readonly BasicBlock[]): Phi[] {
  const tree = dominatorTree(inst.fn);
  for (const use of inst.uses) {
    const isDead = use.user.kind === 'instruction' && !tree.isReachable(use.user.block);
    if (isDead) setUse(use, poison(inst.type));
  }
  const outside = inst.uses.filter((use) => !loop.has(blockOfUse(use)));
  if (outside.length === 0) return [];

  const updater = new SSAUpdater(inst.type, inst.name);
  const exitPhis = new Map<BasicBlock, Phi>();
  const hasManyExits = exits.length > MANY_EXITS;
  for (const exit of hasManyExits ? exitsAbove(outside, loop) : exits) {
    if (!tree.isAvailableAt(inst, exit.firstNonPhi)) continue;
    const entries = exit.predecessors.map((block) => ({ value: inst, block }));
    const phi = addPhi(exit, inst.type, entries, `${inst.name}.lcssa`);
    setDebugLocation(phi, inst.debugLocation);
    for (const use of phi.operandUses) if (!loop.has(blockOfUse(use))) outside.push(use);
    updater.define(exit, phi);
    exitPhis.set(exit, phi);
  }

  const only = exitPhis.size === 1 ? [...exitPhis.values()][0] : undefined;
  for (const use of outside) {
    const phi = exitPhis.get(blockOfUse(use)) ?? only;
    if (phi) setUse(use, phi);
    else updater.rewriteUse(use);
  }
  const everywhere = hasManyExits ? undefined : only;
  retargetRecords(inst, (block) =>
    loop.has(block) ? inst : (everywhere ?? updater.knownAtEnd(block)),
  );
  for (const phi of [...exitPhis.values()].filter(({ hasUses }) => !hasUses)) erase(phi);
  return [...exitPhis.values(), ...updater.insertedPhis].filter((phi) => phi.parent);
}
