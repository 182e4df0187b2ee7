import type { Loop, LoopForest } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import type { Builder } from '../../../core/ir/builder';
import type { Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import type { LoopMemory } from './memory';

export interface Options {
  readonly speculate: boolean;
  readonly neverPromote: boolean;
}

/** The loop that is being worked on. */
export interface Site {
  readonly loop: Loop;
  readonly forest: LoopForest;
  readonly preheader: BasicBlock;
  readonly memory: LoopMemory;
  readonly cx: PassContext<Options>;
}

/** Builds the invariant part with one builder, and the rest with the other. */
export type Edit = (before: Builder, inside: Builder) => void;

/** The two operands with the invariant one last, if just one is. */
export function variantFirst({ operands }: Instruction, { loop }: Site): Value[] | undefined {
  const [left, right] = operands.map((operand) => loop.isInvariant(operand));
  if (left === right) return undefined;
  return left ? operands.toReversed() : operands;
}
