/** Joining two conditions, of which the second used to be evaluated only if the first let it. */
import { impliesPoison } from '../analysis/poison';
import type { Builder } from '../ir/builder';
import { FALSE, TRUE } from '../ir/constants';
import { is, type Instruction } from '../ir/instruction';
import type { Value } from '../ir/values';
import { setWeights, weightsOf, type Weights } from './branch-weights';

/**
 * `first && second` or `first || second`. A plain `and` is poison if either side is, so it will do
 * only where poison in `second` means poison in `first` anyway. Otherwise it takes a select.
 */
export function joinConditions(
  builder: Builder,
  opcode: 'and' | 'or',
  [first, second]: readonly Value[],
  name: string,
  weights: Weights | undefined,
): Value {
  if (impliesPoison(second, first)) return builder.binary(opcode, first, second, name);
  const [ifTrue, ifFalse] = opcode === 'and' ? [second, FALSE] : [TRUE, second];
  const select = builder.select(first, ifTrue, ifFalse, name);
  if (is(select, 'select')) setWeights(select, weights);
  return select;
}

/** The weights of each branch, with even odds for one that has none. Nothing if none has any. */
export function weightsOfAll(...branches: Instruction[]): Weights[] | undefined {
  const all = branches.map(weightsOf);
  return all.some((weights) => weights) ? all.map((weights) => weights ?? [1n, 1n]) : undefined;
}

/**
 * The weights of reaching the shared block and of missing it, for two branches in a row that lead
 * there by these edges.
 */
export function weightsInSeries(
  [first, second]: readonly Weights[],
  edges: readonly number[],
): Weights {
  const [early, onward] = [first[edges[0]], first[1 - edges[0]]];
  const [late, never] = [second[edges[1]], second[1 - edges[1]]];
  return [early * (late + never) + onward * late, onward * never];
}

/** Which edge of each branch leads to a block that both lead to. */
export function sharedEdges(first: Instruction, second: Instruction): number[][] {
  const [a, b] = [first.successors, second.successors];
  const pairs = [
    [0, 0],
    [1, 1],
    [0, 1],
    [1, 0],
  ];
  return pairs.filter(([x, y]) => a[x] === b[y]);
}
