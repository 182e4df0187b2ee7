/** Moves to the preheader what gives the same result in every iteration. */
import { depthFirstSearch } from '../../../core/analysis/graph-order';
import type { MustExecute } from '../../../core/analysis/must-execute';
import { move } from '../../../core/ir/edit';
import { mayWriteMemory } from '../../../core/ir/effects';
import { intrinsicOf, type Instruction } from '../../../core/ir/instruction';
import { VOID } from '../../../core/ir/types';
import { dropLocation } from '../../../core/transform/debug-info';
import { dropUBImplyingAnnotations } from '../../../core/transform/drop-annotations';
import { why, type Reason } from '../../reason';
import { isMovableKind, obstacleInItself } from './movable';
import { regroupForHoisting } from './regroup';
import { mayRunEarly, mustExecuteIn } from './safety';
import type { Site } from './site';

export function hoistInvariants(site: Site): void {
  const { loop, forest, cx } = site;
  const mustExecute = mustExecuteIn(site);
  const search = depthFirstSearch(loop.header, (b) => b.successors.filter((to) => loop.has(to)));
  // In this order the operands of an instruction have had their turn before it.
  for (const block of search.postorder.toReversed()) {
    if (forest.loopOf(block) !== loop) continue;
    for (const inst of block.instructions) {
      if (inst.parent !== block || !isMovableKind(inst)) continue;
      if (!inst.operands.every((operand) => loop.isInvariant(operand))) {
        regroupForHoisting(inst, site);
        continue;
      }
      const obstacle = findObstacle(inst, site, mustExecute);
      if (obstacle) cx.missed(why`Left ${inst} in the loop at ${loop.header}: ${obstacle}`);
      else hoist(inst, site, mustExecute);
    }
  }
}

function findObstacle(inst: Instruction, site: Site, mustExecute: MustExecute): Reason | undefined {
  if (isOpeningMarker(inst, mustExecute)) return undefined;
  const obstacle = obstacleInItself(inst) ?? site.memory.obstacleToHoisting(inst);
  if (obstacle || mayRunEarly(inst, site, mustExecute)) return obstacle;
  return why`it is not sure to run there, and running it anyway might do harm`;
}

/** A guard, or an `llvm.invariant.start`, with no write before it. */
function isOpeningMarker(inst: Instruction, mustExecute: MustExecute): boolean {
  const name = intrinsicOf(inst);
  const isMarker = name === 'llvm.experimental.guard' || name === 'llvm.invariant.start';
  if (!isMarker || inst.hasUses || !mustExecute.isSureToRun(inst)) return false;
  const { instructions } = inst.block;
  const earlier = [...mustExecute.blocksBefore(inst.block)].flatMap((block) => block.instructions);
  return ![...earlier, ...instructions.slice(0, instructions.indexOf(inst))].some(mayWriteMemory);
}

function hoist(inst: Instruction, { preheader, cx }: Site, mustExecute: MustExecute): void {
  const same = inst.type === VOID ? 'does the same' : 'has the same value';
  cx.rewrite(why`Hoisted ${inst} to ${preheader}: it ${same} in every iteration`, () => {
    const isAnnotated = inst.attachments.length > 0 || inst.opcode === 'call';
    if (isAnnotated && !mustExecute.isSureToRun(inst)) dropUBImplyingAnnotations(inst);
    move(inst, preheader.terminator);
    dropLocation(inst);
  });
}
