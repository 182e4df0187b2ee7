/** `!prof !{!"branch_weights", i32 9, i32 1}`: how often each edge of a terminator is taken. */
import { constantInt } from '../ir/constants';
import { setMetadata, swapOperands } from '../ir/edit';
import type { Instruction } from '../ir/instruction';
import { mdString, ValueAsMetadata } from '../ir/metadata';
import { I32 } from '../ir/types';
import { bitLength } from '../numeric/integer';
import { greater } from '../numeric/range';

/** One for each successor, in their order; for a select, for its true and its false value. */
export type Weights = readonly bigint[];

export function weightsOf(inst: Instruction): Weights | undefined {
  const node = inst.metadata('prof');
  if (node?.stringAt(0) !== 'branch_weights') return undefined;
  return node.operands.flatMap((_, index) => node.integerAt(index) ?? []);
}

export function totalWeight(weights: Weights): bigint {
  return weights.reduce((sum, weight) => sum + weight, 0n);
}

/** Weights that have been multiplied down to all zeros say nothing, and are better left out. */
export function unlessAllZero(weights: Weights | undefined): Weights | undefined {
  return weights?.some((weight) => weight !== 0n) ? weights : undefined;
}

/** Scales the weights down to 32 bits if need be. */
export function setWeights(inst: Instruction, weights: Weights | undefined): void {
  if (!weights) return setMetadata(inst, 'prof', undefined);
  const largest = weights.reduce(greater, 0n);
  const excess = BigInt(Math.max(bitLength(largest) - 32, 0));
  const numbers = weights.map((weight) => new ValueAsMetadata(constantInt(I32, weight >> excess)));
  setMetadata(
    inst,
    'prof',
    inst.fn.module.metadata.tuple([mdString('branch_weights'), ...numbers]),
  );
}

/** Whether the weights say that the branch takes this edge at least `percent` times in 100. */
export function isPredictable(branch: Instruction, edge: number, percent: number): boolean {
  const weights = branch.metadata('unpredictable') ? undefined : weightsOf(branch);
  if (!weights || totalWeight(weights) === 0n) return false;
  return weights[edge] * 100n >= totalWeight(weights) * BigInt(percent);
}

/** Exchanges the two successors of a branch, or the two values of a select, with their weights. */
export function swapChoices(inst: Instruction): void {
  swapOperands(inst, 1, 2);
  swapWeights(inst);
}

export function swapWeights(inst: Instruction): void {
  const node = inst.metadata('prof');
  if (node?.stringAt(0) !== 'branch_weights') return;
  const { operands } = node;
  const swapped = [...operands.slice(0, -2), ...operands.slice(-2).reverse()];
  setMetadata(inst, 'prof', inst.fn.module.metadata.tuple(swapped));
}
