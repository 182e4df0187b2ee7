/** Asks for target costs, and tells the user where irlab has to guess them. */
import { costOf, isCostModelled, selectCost } from '../../core/analysis/cost';
import type { Instruction, Phi } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import type { PassContext } from '../pass';
import { why, type Reason } from '../reason';

const warned = new WeakSet<Module>();

export function costFor(inst: Instruction, cx: PassContext<unknown>): number {
  if (!isCostModelled(inst)) reportGuess(inst.fn.module, why`the cost of ${inst}`, cx);
  return costOf(inst);
}

export function selectCostFor(phi: Phi, cx: PassContext<unknown>): number {
  const { module } = phi.fn;
  if (!isCostModelled(phi)) reportGuess(module, why`the cost of a select for ${phi}`, cx);
  return selectCost(module, phi.type);
}

/** Once for a module is enough: a guess is the same wherever it is made. */
export function reportGuess(module: Module, what: Reason, cx: PassContext<unknown>): void {
  if (warned.has(module)) return;
  warned.add(module);
  cx.note(why`irlab only estimates ${what} on ${module.triple}, so opt may decide otherwise`);
}
