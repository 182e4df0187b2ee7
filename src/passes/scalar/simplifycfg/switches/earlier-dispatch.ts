/** Rewrites of a block that tests the same value as its predecessor did. */
import {
  contestedSuccessors,
  isConditional,
  type ConditionalBranch,
} from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import type { ConstantInt } from '../../../../core/ir/constants';
import { createJump, createSwitch } from '../../../../core/ir/create';
import { is, type Instruction, type Switch } from '../../../../core/ir/instruction';
import { setWeights, totalWeight, unlessAllZero } from '../../../../core/transform/branch-weights';
import { redirectEdges } from '../../../../core/transform/edges';
import { addPredecessorLike } from '../../../../core/transform/phis';
import { splitPredecessors } from '../../../../core/transform/split-blocks';
import { narrowTerminator, swapTerminator } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import type { Context } from '../options';
import { firstIgnoringProbes } from '../probes';
import { addEndlessLoop } from '../special-blocks';
import {
  ascending,
  asInteger,
  removeCases,
  removeUnordered,
} from '../../../../core/transform/switch-cases';
import { dispatchOf, type Dispatch } from './dispatch';

/**
 * Drops the cases that the only predecessor has ruled out.
 *
 *      switch i32 %x, label %b [ i32 1, label %one ]
 *   b: %c = icmp eq i32 %x, 1
 *      br i1 %c, label %yes, label %no                 =>   b: br label %no
 */
export function useEarlierDispatch(terminator: Instruction, cx: Context): boolean {
  const { block } = terminator;
  const source = block.singlePredecessor;
  const own = source && dispatchOf(terminator);
  const earlier = own && dispatchOf(source.terminator);
  if (!earlier || earlier.subject !== own.subject || source === block) return false;
  const { subject } = own;

  if (earlier.defaultBlock !== block) {
    const known = earlier.cases.find((entry) => entry.block === block)?.value;
    if (!known) return false;
    const target = own.cases.find(({ value }) => value === known)?.block ?? own.defaultBlock;
    cx.rewrite(
      why`${block} now jumps straight to ${target}: it is entered only when ${subject} is ${known}`,
      () => {
        narrowTerminator(block, createJump(target));
      },
    );
    return true;
  }
  const excluded = new Set(earlier.cases.map(({ value }) => value));
  const dead = own.cases.map(({ value }) => value).filter((value) => excluded.has(value));
  if (dead.length === 0) return false;
  cx.rewrite(why`${subject} cannot be ${dead} in ${block}: ${source} has dealt with that`, () => {
    if (is(terminator, 'switch')) removeCases(terminator, dead.toReversed());
    else narrowTerminator(block, createJump(own.defaultBlock));
  });
  return true;
}

/**
 * Moves the test of a block that does nothing else into each predecessor that tests the same value.
 *
 *   a: br (%x == 1), label %one, label %b          a: switch i32 %x, label %other [
 *   b: br (%x == 2), label %two, label %other  =>        i32 1, label %one  i32 2, label %two ]
 */
export function mergeIntoEarlierDispatch(
  terminator: ConditionalBranch | Switch,
  cx: Context,
): boolean {
  const { block } = terminator;
  const first = firstIgnoringProbes(block);
  const isOnlyTest =
    isConditional(terminator) && first === terminator.condition && first.next === terminator;
  const own = first === terminator || isOnlyTest ? dispatchOf(terminator) : undefined;
  if (!own || is(first, 'phi')) return false;
  let changed = false;
  for (const source of [...new Set(block.predecessors)].toReversed()) {
    const earlier = source === block ? undefined : dispatchOf(source.terminator);
    if (earlier?.subject !== own.subject) continue;
    cx.rewrite(
      why`${source} and ${block} both test ${own.subject}, so one switch in ${source} does both`,
      () => {
        for (const shared of contestedSuccessors(block, source)) {
          splitPredecessors(shared, [block], '.fold.split');
        }
        merge(earlier, dispatchOf(terminator) ?? own);
      },
    );
    changed = true;
  }
  return changed;
}

interface Edge {
  readonly block: BasicBlock;
  weight: bigint;
  /** Whether it is copied from the later dispatch, so that its target's phis need an entry. */
  readonly isNew: boolean;
}

interface CaseEdge extends Edge {
  readonly value: ConstantInt;
}

interface Edges {
  readonly fallback: Edge;
  readonly cases: CaseEdge[];
}

function edgesOf({ cases, defaultBlock, weights }: Dispatch, isNew: boolean): Edges {
  return {
    fallback: { block: defaultBlock, weight: weights?.[0] ?? 1n, isNew },
    cases: cases.map(({ value, block }, index) => {
      return { value, block, weight: weights?.[index + 1] ?? 1n, isNew };
    }),
  };
}

function merge(earlier: Dispatch, later: Dispatch): void {
  const [source, block] = [earlier.terminator.block, later.terminator.block];
  const [outer, inner] = [edgesOf(earlier, false), edgesOf(later, true)];
  const entering: CaseEdge[] = [];
  for (let index = 0; index < outer.cases.length; index++) {
    if (outer.cases[index].block !== block) continue;
    entering.push(outer.cases[index]);
    removeUnordered(outer.cases, index--);
  }
  const combine = earlier.defaultBlock === block ? throughDefault : throughCases;
  const { fallback, cases } = combine(outer, entering, inner);

  const edges = [fallback, ...cases];
  for (const edge of edges) if (edge.isNew) addPredecessorLike(edge.block, source, block);
  const subject = asInteger(new Builder(earlier.terminator), earlier.subject, source.fn.module);
  const merged = swapTerminator(source, createSwitch(subject, fallback.block, cases));
  if (earlier.weights ?? later.weights) {
    setWeights(merged, unlessAllZero(edges.map(({ weight }) => weight)));
  }
  if (merged.successors.includes(block)) redirectEdges(source, block, addEndlessLoop(source.fn));
}

/** The later test gets every value that the earlier one does not name. */
function throughDefault(outer: Edges, entering: readonly CaseEdge[], inner: Edges): Edges {
  const named = new Set(outer.cases.map(({ value }) => value));
  const added = inner.cases.filter(
    ({ value, block }) => !named.has(value) && block !== inner.fallback.block,
  );
  const [inflow, outflow] = [
    [outer.fallback, ...entering],
    [inner.fallback, ...added],
  ].map((edges) => {
    return totalWeight(edges.map(({ weight }) => weight));
  });
  for (const edge of outer.cases) edge.weight *= outflow;
  for (const edge of [inner.fallback, ...added]) edge.weight *= inflow;
  return { fallback: inner.fallback, cases: [...outer.cases, ...added] };
}

/** The later test gets only the values of `entering`, so where each goes is known. */
function throughCases(outer: Edges, entering: readonly CaseEdge[], inner: Edges): Edges {
  const waiting = new Map(entering.map((edge) => [edge.value, edge]));
  const named = inner.cases.flatMap((edge) => {
    const weight = waiting.get(edge.value)?.weight;
    waiting.delete(edge.value);
    return weight === undefined ? [] : { ...edge, weight };
  });
  const rest = [...waiting.values()]
    .toSorted((a, b) => ascending(a.value.value, b.value.value))
    .map((edge) => ({ ...edge, block: inner.fallback.block, isNew: true }));
  return { fallback: outer.fallback, cases: [...outer.cases, ...named, ...rest] };
}
