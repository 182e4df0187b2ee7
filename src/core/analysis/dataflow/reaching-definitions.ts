/**
 * A definition reaches a place if some path leads there with no other definition of its variable.
 *
 *   IN = ∪ OUT of the predecessors        OUT = generated ∪ (IN − killed)
 *
 * A store to a slot kills the slot's other stores. In SSA form nothing is ever killed, and each use
 * names the one definition that reaches it: that is what the form is for.
 */
import type { IRFunction } from '../../ir/function';
import { unionLattice } from './sets';
import type { DataFlowProblem } from './solver';
import { variablesOf, type Variable } from './variables';

/** A store, or an argument or instruction that defines itself. */
export type Definition = Variable;

export function reachingDefinitions(fn: IRFunction): DataFlowProblem<ReadonlySet<Definition>> {
  const variables = variablesOf(fn);
  return {
    lattice: unionLattice(),
    direction: 'forward',
    boundary: new Set(fn.args.filter((argument) => variables.all.has(argument))),

    transfer(block, reachingIn) {
      const last = new Map<Variable, Definition>();
      for (const inst of block.instructions) {
        const variable = variables.definedBy(inst);
        if (variables.all.has(variable)) last.set(variable, inst);
      }
      const survivors = [...reachingIn].filter((old) => !last.has(variables.definedBy(old)));
      return new Set([...survivors, ...last.values()]);
    },
  };
}
