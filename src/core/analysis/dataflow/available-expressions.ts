/**
 * An expression is available where every path has computed it, and has not defined any of its
 * operands since.
 *
 *   IN = ∩ OUT of the predecessors        OUT = generated ∪ (IN − killed)
 *
 * An operand that was just loaded from a slot stands for the slot, so both of these are `a + 1`:
 *
 *   %0 = load i32, ptr %a        %2 = load i32, ptr %a
 *   %1 = add i32 %0, 1           %3 = add i32 %2, 1
 */
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import { expressionOf, ExpressionPool, type Expression } from '../expression-key';
import { intersectionLattice } from './sets';
import type { DataFlowProblem } from './solver';
import { variablesOf } from './variables';

export interface Computation {
  /** The first instruction in the text that computes it. */
  readonly first: Instruction;
  readonly operands: readonly Value[];
}

function isExpression({ opcode, info }: Instruction): boolean {
  const forms = ['binary', 'compare', 'cast', 'select', 'getelementptr'];
  return opcode === 'fneg' || forms.includes(info.form);
}

/** What each instruction computes. Those that compute the same share one object. */
function computationsOf(fn: IRFunction): Map<Instruction, Computation> {
  const variables = variablesOf(fn);
  const pool = new ExpressionPool();
  const byKey = new Map<Expression, Computation>();
  const computations = new Map<Instruction, Computation>();
  for (const block of fn.blocks) {
    // For each slot, the loads of this block that still hold what it holds.
    const freshLoads = new Map<Value, Set<Value>>();
    const standsFor = (operand: Value): Value => {
      const slot = variables.loadedBy(operand);
      return slot && freshLoads.get(slot)?.has(operand) ? slot : operand;
    };
    for (const inst of block.instructions) {
      const slot = variables.loadedBy(inst);
      if (slot) freshLoads.set(slot, (freshLoads.get(slot) ?? new Set<Value>()).add(inst));
      freshLoads.delete(variables.definedBy(inst));
      if (!isExpression(inst)) continue;
      const operands = inst.operands.map(standsFor);
      const ids = operands.map(({ id }) => id);
      const key = pool.unique(expressionOf(inst, ids));
      const computation = byKey.get(key) ?? { first: inst, operands };
      byKey.set(key, computation);
      computations.set(inst, computation);
    }
  }
  return computations;
}

export function availableExpressions(fn: IRFunction): DataFlowProblem<ReadonlySet<Computation>> {
  const variables = variablesOf(fn);
  const computations = computationsOf(fn);
  return {
    lattice: intersectionLattice(computations.values()),
    direction: 'forward',
    boundary: new Set(),

    transfer(block, availableIn) {
      // Going upward, `defined` is what the rest of the block defines.
      const defined = new Set<Value>();
      const survives = ({ operands }: Computation): boolean =>
        !operands.some((operand) => defined.has(operand));
      const generated: Computation[] = [];
      for (const inst of block.instructions.toReversed()) {
        const computation = computations.get(inst);
        if (computation && survives(computation)) generated.push(computation);
        defined.add(variables.definedBy(inst));
      }
      return new Set([...[...availableIn].filter(survives), ...generated]);
    },
  };
}
