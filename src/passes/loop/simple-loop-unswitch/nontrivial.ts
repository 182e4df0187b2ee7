/** Non-trivial unswitching: chooses the test for which a copy of the loop is cheapest. */
import type { Loop } from '../../../core/analysis/loops';
import { MustExecute } from '../../../core/analysis/must-execute';
import { hasDivergentBranches } from '../../../core/facts/target/capabilities';

import { createBranch, createJump } from '../../../core/ir/create';
import { setDebugLocation, setMetadata } from '../../../core/ir/edit';
import { is, type Instruction, type Select } from '../../../core/ir/instruction';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { replaceTerminator } from '../../../core/transform/edges';
import { splitBlock } from '../../../core/transform/split-blocks';
import { replaceProperties } from '../../../core/transform/loop-properties';
import { addPhi } from '../../../core/transform/phis';
import { addBlock } from '../../../core/transform/terminators';
import { why, type Reason } from '../../reason';
import { instructionsOf, isConvergent, isIrreducible, obstacleToCloning } from '../shared/body';
import { loopsLeftFor, restoreShape } from '../shared/reshape';
import { findCandidates, NO_MORE_PARTIAL, type Candidate } from './candidates';
import { costsOf } from './cost';
import type { Context } from './options';
import { splitLoop } from './split-loop';

export function unswitchCheapest(loop: Loop, cx: Context): void {
  const { nontrivial, threshold } = cx.options;
  if (!nontrivial && cx.isQuiet) return;
  const candidates = findCandidates(loop, cx);
  if (candidates.length === 0) return;
  const decline = ({ values, test }: Candidate, cause: Reason): void =>
    cx.missed(why`The test of ${values[0]} stays in ${test.block}: ${cause}`);
  const obstacle = obstacleTo(loop, cx);
  if (obstacle) return decline(candidates[0], obstacle);
  const costs = costsOf(candidates, loop, cx);
  const cost = costs.reduce((a, b) => Math.min(a, b));
  const cheapest = candidates[costs.indexOf(cost)];
  if (cost < threshold) unswitch(cheapest, cost, loop, cx);
  else
    decline(cheapest, why`a copy of the loop would cost ${cost}, and must stay below ${threshold}`);
}

function obstacleTo(loop: Loop, cx: Context): Reason | undefined {
  const { fn } = loop.header;
  if (!cx.options.nontrivial) {
    return why`moving it takes a copy of the loop, which only simple-loop-unswitch<nontrivial> makes`;
  }
  if (fn.prefersSmallCode) {
    return why`${fn} is optimized for size`;
  }
  if (hasDivergentBranches(fn)) return why`threads that disagree would run both copies of the loop`;
  for (const inst of instructionsOf(loop)) {
    const obstacle = isConvergent(inst) ? why`${inst} is convergent` : obstacleToCloning(inst);
    if (obstacle) return obstacle;
  }
  if (isIrreducible(loop, cx.forest)) return why`the loop has a cycle with two entrances`;
  const pad = loop.exits.find((exit) => exit.isPad && !is(exit.firstNonPhi, 'landingpad'));
  return pad && why`the exception pad ${pad} cannot be copied`;
}

function unswitch(chosen: Candidate, cost: number, loop: Loop, cx: Context): void {
  const { forest } = cx;
  const { header, parent, exits } = loop;
  const { test, kind, values } = chosen;
  const isSureToRun = !is(test, 'select') && new MustExecute(loop, forest).isSureToRun(test);
  const candidate = is(test, 'select') ? { ...chosen, test: asBranch(test, cx) } : chosen;
  const claim = {
    whole: why`cannot change ${values}, so it now has a version for each answer`,
    leaves: why`cannot change ${values}, so it now has a version for when that settles the test`,
    path: why`cannot change ${values[0]} while the test goes one way, so it now has a version for that`,
  }[kind];
  const left = loopsLeftFor(exits, parent);
  const loops = cx.rewrite(why`The loop at ${header} ${claim}, at a cost of ${cost}`, () => {
    const found = splitLoop(candidate, isSureToRun, loop, forest);
    if (kind === 'path' && found.includes(loop)) {
      replaceProperties(loop, 'llvm.loop.unswitch.partial', NO_MORE_PARTIAL);
    }
    return found;
  });
  const others = loops.filter((other) => other !== loop);
  const isStillLoop = others.length < loops.length;
  // A version that never comes back has left the loops around it too.
  const deserted = loopsLeftFor(
    loops.map((each) => each.header),
    parent,
  );
  const outerLoops = new Set([...left, ...deserted]);
  for (const changed of [...others, ...(isStillLoop ? [loop] : []), ...outerLoops]) {
    restoreShape(changed, forest, cx);
  }
  cx.visitNext(others.filter((other) => other.parent === parent));
  if (isStillLoop && kind !== 'path') cx.revisit();
}

function asBranch(select: Select, cx: Context): Instruction {
  return cx.rewrite(
    why`${select} became a branch, so that the loop can be unswitched on it`,
    () => {
      const { block: head, condition, trueValue, falseValue, debugLocation } = select;
      const tail = splitBlock(select);
      const detour = addBlock('', head.fn, tail, createJump(tail));
      setDebugLocation(detour.terminator, debugLocation);
      for (const block of [detour, tail]) cx.forest.add(block, cx.forest.loopOf(head));
      const branch = replaceTerminator(head, createBranch(condition, detour, tail));
      setMetadata(branch, 'prof', select.metadata('prof'));
      const entries = [
        { value: trueValue, block: detour },
        { value: falseValue, block: head },
      ];
      const phi = addPhi(tail, select.type, entries, 'unswitched.select');
      setDebugLocation(phi, debugLocation);
      replaceAndErase(select, phi);
      return branch;
    },
  );
}
