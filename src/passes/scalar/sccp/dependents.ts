/** The edges along which a change of a lattice value travels within one function. */
import type { PiNode, PredicateInfo, SSAName } from '../../../core/analysis/predicate-info';
import type { IRFunction } from '../../../core/ir/function';
import { is, type Instruction } from '../../../core/ir/instruction';
import { addTo } from '../../../core/support/lists';

/** What is worked out again when a lattice value that it rests on changes. */
export type Dependent = Instruction | PiNode;
export type Dependents = ReadonlyMap<SSAName, readonly Dependent[]>;

export function findDependents(fn: IRFunction, predicateInfo: PredicateInfo): Dependents {
  const dependents = new Map<SSAName, Dependent[]>();
  const add = (name: SSAName, dependent: Dependent): void => {
    if (name.kind !== 'pi' && (!name.tracksUses || name.kind === 'block')) return;
    addTo(dependents, name, dependent);
  };
  for (const inst of fn.instructions) {
    for (const use of inst.operandUses) add(predicateInfo.nameAt(use), inst);
    const source = inst.opcode === 'extractvalue' ? inst.operand(0) : undefined;
    if (!is(source, 'call')) continue;
    // The fields of `sadd.with.overflow` and its kin are worked out from the call's arguments.
    for (const use of source.operandUses) add(predicateInfo.nameAt(use), inst);
  }
  for (const piNodes of predicateInfo.byTest.values()) {
    for (const pi of piNodes) {
      add(pi.source, pi);
      add(pi.bound, pi);
    }
  }
  return dependents;
}
