/** Writes down each step of placing the phis of one slot. */
import { DataFlowSolver, liveness } from '../core/analysis/dataflow';
import {
  dominanceFrontiers,
  placePhis,
  type PlacementStep,
} from '../core/analysis/dataflow/phi-placement';
import { variablesOf } from '../core/analysis/dataflow/variables';
import type { BasicBlock } from '../core/ir/block';
import type { IRFunction } from '../core/ir/function';
import type { Alloca } from '../core/ir/instruction';
import type { ValueLabels } from '../core/syntax/value-labels';
import { positionsIn } from './control-flow';
import { namesOf } from './flow';
import type { Facts, Flow } from './protocol';

function sentenceOf(
  { block, frontier, placed, added }: PlacementStep,
  labels: ValueLabels,
): string {
  const subject = `The dominance frontier of ${labels.of(block)}`;
  if (frontier.length === 0) return `${subject} is empty.`;
  const found = `${subject} is ${namesOf(frontier, labels)}.`;
  if (placed.length === 0) return `${found} There is a phi there already.`;
  const phis = `${found} A phi goes into ${namesOf(placed, labels)}.`;
  if (added.length === 0) return phis;
  const verb = added.length === 1 ? 'goes' : 'go';
  return `${phis} That is a new definition, so ${namesOf(added, labels)} ${verb} on the worklist.`;
}

function conclusionOf(slot: Alloca, joins: readonly BasicBlock[], labels: ValueLabels): string {
  const name = labels.of(slot);
  if (joins.length === 0) return `So ${name} needs no phi.`;
  const live = new DataFlowSolver(slot.fn, liveness(slot.fn)).solve();
  const dead = joins.filter((join) => !live.in(join).has(slot));
  const result = `In all, ${name} gets a phi in ${namesOf(joins, labels)}.`;
  if (dead.length === 0) return result;
  return `${result} It is not live in ${namesOf(dead, labels)}, so mem2reg puts none there.`;
}

/** Gives nothing if the function has no slot. */
export function phiFlow(fn: IRFunction, labels: ValueLabels, wanted?: string): Flow | undefined {
  const slots = [...variablesOf(fn).slots];
  const slot =
    slots.find((each) => labels.of(each) === wanted) ??
    slots.find((each) => placePhis(each).steps.some(({ placed }) => placed.length > 0)) ??
    slots.at(0);
  if (!slot) return undefined;

  const { stores, steps } = placePhis(slot);
  const { blocks } = fn;
  const positionOf = positionsIn(blocks);
  const frontiers = dominanceFrontiers(fn);
  const storing = new Set(stores);
  const factsOf = (block: BasicBlock, hasPhi: boolean): Facts => [
    [...(hasPhi ? ['phi'] : []), ...(storing.has(block) ? ['store'] : [])],
    [...(frontiers.get(block) ?? [])].map((join) => labels.of(join)),
  ];
  const joins = steps.flatMap(({ placed }) => placed);
  return {
    titles: ['DEF', 'DF'],
    start: blocks.map((block) => factsOf(block, false)),
    worklist: stores.map(positionOf),
    steps: steps.map((step) => ({
      node: positionOf(step.block),
      added: step.added.map(positionOf),
      updates: step.placed.map((join) => ({ node: positionOf(join), facts: factsOf(join, true) })),
      sentence: sentenceOf(step, labels),
    })),
    opening: `The worklist starts with the blocks that store to ${labels.of(slot)}.`,
    conclusion: conclusionOf(slot, joins, labels),
    variables: slots.map((each) => labels.of(each)),
    variable: labels.of(slot),
  };
}
