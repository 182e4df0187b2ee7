/** The expressions computed on the way down the dominator tree, and whether one may be reused. */
import type { DominatorTree } from '../../../core/analysis/dominators';
import { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import type { Expression } from '../../../core/analysis/scalar-evolution/expressions';
import { annotatedOperands } from '../../../core/analysis/scalar-evolution/reuse';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { addTo } from '../../../core/support/lists';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';

/** An earlier instruction that computes a wanted expression. */
export interface Reuse {
  readonly earlier: Instruction;
  /**
   * Instructions that must lose their `nsw` and the like, or `earlier` could be poison too often.
   */
  readonly weakened: readonly Instruction[];
}

export interface Regrouping {
  readonly reuse: Reuse;
  readonly reason: Reason;
  /** Inserts the instruction that takes the old one's place. */
  readonly build: () => Instruction;
}

export function explainReuse(inst: Instruction, reuse: Reuse, rest: Value): Reason {
  const { earlier, weakened } = reuse;
  const reason = why`Regrouped ${inst} to reuse ${earlier},
    which leaves only ${rest} to combine with it`;
  if (weakened.length === 0) return reason;
  return why`${reason}. The flags of ${weakened} had to go:
    they could make it poison where ${inst} was not`;
}

export class Available {
  readonly evolution: ScalarEvolution;
  private readonly computed = new Map<Expression, Instruction[]>();

  constructor(
    fn: IRFunction,
    private readonly dominators: DominatorTree,
    readonly cx: PassContext<object>,
  ) {
    this.evolution = new ScalarEvolution(fn);
  }

  add(expression: Expression, inst: Instruction): void {
    addTo(this.computed, expression, inst);
  }

  has(expression: Expression): boolean {
    return (this.computed.get(expression)?.length ?? 0) > 0;
  }

  /** The nearest instruction above `user` that computes the expression. */
  find(expression: Expression, user: Instruction): Reuse | undefined {
    const stack = this.computed.get(expression) ?? [];
    // The walk never returns to a subtree that it has left, so what fails now can be forgotten.
    for (let earlier = stack.pop(); earlier; earlier = stack.pop()) {
      if (earlier.type !== user.type) continue;
      if (!this.dominators.isAvailableAt(earlier, user)) {
        this.cx.missed(
          why`${user} cannot reuse ${earlier}, which is not computed on every path to it`,
        );
        continue;
      }
      const weakened = annotatedOperands(earlier, expression);
      if (weakened) return { earlier, weakened };
    }
    return undefined;
  }
}
