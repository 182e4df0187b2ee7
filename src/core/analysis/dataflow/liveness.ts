/**
 * A variable is live where some path goes on to use it before defining it again.
 *
 *   OUT = ∪ IN of the successors        IN = uses ∪ (OUT − definitions)
 *
 * A phi uses each operand on the edge that it comes along. So the operand is live out of that one
 * predecessor, and not live into the phi's block.
 */
import type { IRFunction } from '../../ir/function';
import { unionLattice } from './sets';
import type { DataFlowProblem } from './solver';
import { isArgumentOrInstruction, variablesOf, type Variable } from './variables';

export function liveness(fn: IRFunction): DataFlowProblem<ReadonlySet<Variable>> {
  const variables = variablesOf(fn);
  return {
    lattice: unionLattice(),
    direction: 'backward',
    boundary: new Set(),

    transfer(block, liveOut) {
      const live = new Set(liveOut);
      for (const inst of block.instructions.toReversed()) {
        live.delete(variables.definedBy(inst));
        if (inst.opcode === 'phi') continue;
        for (const used of variables.usedBy(inst)) live.add(used);
      }
      return live;
    },

    transferEdge(from, to, liveIn) {
      const operands = to.phis.map((phi) => phi.valueFrom(from));
      return new Set([...liveIn, ...operands.filter(isArgumentOrInstruction)]);
    },
  };
}
