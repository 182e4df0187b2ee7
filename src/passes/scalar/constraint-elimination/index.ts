/**
 * Removes comparisons that follow from earlier ones, as linear inequalities. A range speaks of one
 * value, but these relate several, which is what it takes to remove a check of bounds.
 *
 *   br i1 (%i <u %n), ...
 *   br i1 (%n <=u %size), ...
 *   %inside = icmp ult i64 %i, %size        =>   true
 *
 * It walks down the dominator tree, and keeps the facts that hold on the way on a stack.
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import { comesBefore, type BasicBlock } from '../../../core/ir/block';
import { erase } from '../../../core/ir/edit';
import { alwaysContinues } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import { is, type Instruction } from '../../../core/ir/instruction';
import { addTo } from '../../../core/support/lists';
import { definePass } from '../../pass';
import { why } from '../../reason';
import { factsOfEdges, factsOfIntrinsic, requirementOf } from './facts';
import { factsOfCounter } from './inductions';
import { Knowledge, type Fact, type Mark } from './knowledge';
import {
  comparesOperands,
  placeOfUse,
  settleCompare,
  settleIntrinsic,
  type Context,
} from './questions';

interface Options {
  readonly maxRows: number;
}

/** Something to learn or to ask when the walk comes to `place`. */
interface Step {
  readonly place: Instruction;
  run(): void;
}

/** For each block, what holds from its start, and what happens in it. */
interface Agenda {
  readonly facts: Map<BasicBlock, Fact[]>;
  readonly steps: Map<BasicBlock, Step[]>;
}

export const constraintElimination = definePass<Options>({
  name: 'constraint-elimination',
  className: 'ConstraintEliminationPass',
  summary: 'Remove comparisons that follow from earlier ones, such as checks of bounds',
  whenIdle: 'no comparison follows from the conditions that hold where it is used',
  options: {
    maxRows: {
      default: 500,
      flag: 'constraint-elimination-max-rows',
      summary: 'The most inequalities that are kept at one time',
    },
  },
  run(fn, passContext) {
    const knowledge = new Knowledge(fn, passContext.options.maxRows);
    const cx: Context = { ...passContext, knowledge, replaced: new Set() };
    walk(fn, agendaOf(fn, cx), knowledge);
    for (const inst of cx.replaced) {
      if (!inst.hasUses)
        cx.rewrite(why`Deleted ${inst}, which is no longer used`, () => erase(inst));
    }
  },
});

function agendaOf(fn: IRFunction, cx: Context): Agenda {
  const agenda: Agenda = { facts: new Map(), steps: new Map() };
  const tree = dominatorTree(fn);
  const se = new ScalarEvolution(fn);
  for (const source of fn.blocks.filter((block) => tree.isReachable(block))) {
    const loop = se.forest.loopOf(source);
    for (const { block, fact } of loop?.header === source ? factsOfCounter(loop, se) : []) {
      addTo(agenda.facts, block, fact);
    }
    planInstructions(source, agenda, cx);
    for (const { block, fact } of factsOfEdges(source)) addTo(agenda.facts, block, fact);
  }
  return agenda;
}

function planInstructions(block: BasicBlock, { facts, steps }: Agenda, cx: Context): void {
  const plan = (place: Instruction, run: () => void): void =>
    addTo(steps, place.block, { place, run });
  let isSureToRun = true;
  for (const inst of block.instructions) {
    if (is(inst, 'icmp')) {
      for (const use of inst.uses) {
        const place = placeOfUse(use);
        if (place) plan(place, () => settleCompare(use, place, cx));
      }
    }
    const required = requirementOf(inst);
    if (required && isSureToRun) addTo(facts, block, required);
    else if (required) plan(inst, () => cx.knowledge.learn(required));
    if (is(inst, 'call') && inst.intrinsic) {
      if (comparesOperands(inst)) plan(inst, () => settleIntrinsic(inst, cx));
      for (const fact of factsOfIntrinsic(inst)) plan(inst, () => cx.knowledge.learn(fact));
    }
    isSureToRun &&= alwaysContinues(inst);
  }
}

function walk(fn: IRFunction, { facts, steps }: Agenda, knowledge: Knowledge): void {
  const tree = dominatorTree(fn);
  const path: { readonly block: BasicBlock; readonly mark: Mark }[] = [];
  for (const block of tree.preorder()) {
    for (let top = path.at(-1); top && !tree.dominates(top.block, block); top = path.at(-1)) {
      knowledge.forgetSince(top.mark);
      path.pop();
    }
    path.push({ block, mark: knowledge.mark });
    // A bound by a constant may show that a value is not negative, which later facts can build on.
    const ordered = facts
      .get(block)
      ?.sort((a, b) => Number(hasConstant(b)) - Number(hasConstant(a)));
    for (const fact of ordered ?? []) knowledge.learn(fact);
    for (const step of steps.get(block)?.sort(byPlace) ?? []) step.run();
  }
}

function hasConstant({ left, right }: Fact): boolean {
  return left.kind === 'int' || right.kind === 'int';
}

function byPlace({ place: a }: Step, { place: b }: Step): number {
  return a === b ? 0 : comesBefore(a, b) ? -1 : 1;
}
