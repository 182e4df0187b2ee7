/** Joining two conditions, of which the second used to be evaluated only if the first let it. */
import { canCreatePoison, hasPoisonPromises, isNeverPoison, propagatesPoison } from '../../../core/analysis/poison';
import type { Builder } from '../../../core/ir/builder';
import { FALSE, TRUE } from '../../../core/ir/constants';
import { is, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { setWeights, weightsOf, type Weights } from '../../../core/transform/branch-weights';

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
  if (spreadsPoison(second, first, 0)) return builder.binary(opcode, first, second, name);
  const [ifTrue, ifFalse] = opcode === 'and' ? [second, FALSE] : [TRUE, second];
  const select = builder.select(first, ifTrue, ifFalse, name);
  if (is(select, 'select')) setWeights(select, weights);
  return select;
}

const DEEPEST_LOOK = 2;

/** Whether `target` is poison whenever `source` is. */
function spreadsPoison(source: Value, target: Value, depth: number): boolean {
  if (isNeverPoison(source) || isComputedFrom(target, source, 0)) return true;
  if (depth >= DEEPEST_LOOK || !isInstruction(source)) return false;
  if (canCreatePoison(source) || hasPoisonPromises(source)) return false;
  return source.operands.every((operand) => spreadsPoison(operand, target, depth + 1));
}

function isComputedFrom(target: Value, source: Value, depth: number): boolean {
  if (target === source) return true;
  if (depth >= DEEPEST_LOOK || !isInstruction(target)) return false;
  if (is(target, 'extractvalue')) {
    // The result and the overflow bit are poison together, and when an argument is.
    const pair = target.operand(0);
    if (isCallLike(pair) && pair.intrinsic?.endsWith('.with.overflow')) {
      if (pair.args.includes(source) || (is(source, 'extractvalue') && source.operand(0) === pair))
        return true;
    }
  }
  return target.operands.some((operand, index) => {
    return propagatesPoison(target, index) && isComputedFrom(operand, source, depth + 1);
  });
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
