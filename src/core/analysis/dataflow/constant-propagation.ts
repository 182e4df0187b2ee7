/**
 * Which variables hold the same constant on every path. Each has its own lattice:
 *
 *          nothing known yet          (absent from the map)
 *         /    /    |    \
 *       …    0     1     2   …
 *         \    \    |    /
 *               VARIES
 *
 * Every edge is taken to be possible, whatever its condition; `sccp` does better. What is undefined
 * varies, because `undef` may be another value each time that it is read.
 */
import type { Constant } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { applyTo } from '../../ir/operation';
import { isConstant, type Value } from '../../ir/values';
import { foldOperation } from '../fold';
import { isNeverUndefOrPoison } from '../poison';
import type { DataFlowProblem, Lattice } from './solver';
import { isArgumentOrInstruction, variablesOf, type Variable } from './variables';

export const VARIES = 'varies';
type Level = Constant | typeof VARIES;
export type Constants = ReadonlyMap<Variable, Level>;

const lattice: Lattice<Constants> = {
  top: new Map(),
  meet(a, b) {
    const met = new Map(a);
    for (const [variable, level] of b) {
      met.set(variable, (a.get(variable) ?? level) === level ? level : VARIES);
    }
    return met;
  },
  equals: (a, b) => a.size === b.size && [...a].every(([key, level]) => b.get(key) === level),
};

function levelOf(value: Value, known: Constants): Level | undefined {
  if (isArgumentOrInstruction(value)) return known.get(value);
  return isConstant(value) && isNeverUndefOrPoison(value) ? value : VARIES;
}

function assign(known: Map<Variable, Level>, variable: Variable, level: Level | undefined): void {
  if (level) known.set(variable, level);
  else known.delete(variable);
}

export function constantPropagation(fn: IRFunction): DataFlowProblem<Constants> {
  const variables = variablesOf(fn);

  const evaluate = (inst: Instruction, known: Constants): Level | undefined => {
    if (inst.opcode === 'store') return levelOf(inst.value, known);
    const slot = variables.loadedBy(inst);
    if (slot) return known.get(slot);
    const operands = inst.operands.map((operand) => levelOf(operand, known));
    if (!operands.every((level) => level !== VARIES)) return VARIES;
    if (!operands.every((level) => level !== undefined)) return undefined;
    const result = foldOperation(applyTo(inst, operands), fn.module.layout, fn);
    return result ? levelOf(result, known) : VARIES;
  };

  return {
    lattice,
    direction: 'forward',
    boundary: new Map(fn.args.map((argument) => [argument, VARIES])),

    transfer(block, constantsIn) {
      const known = new Map(constantsIn);
      for (const inst of block.instructions) {
        if (inst.opcode !== 'phi') assign(known, variables.definedBy(inst), evaluate(inst, known));
      }
      return new Map([...known].filter(([variable]) => variables.all.has(variable)));
    },

    transferEdge(from, to, constantsOut) {
      // Phis all read before any of them writes, so that two can swap their values.
      const known = new Map(constantsOut);
      for (const phi of to.phis) assign(known, phi, levelOf(phi.valueFrom(from), constantsOut));
      return known;
    },
  };
}
