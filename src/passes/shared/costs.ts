/** Asks for target costs, and tells the user where irlab has to guess them. */
import {
  costOf,
  isCostModelled,
  operationCost,
  type CostKind,
} from '../../core/facts/target/costs';
import type { IRFunction } from '../../core/ir/function';
import type { Instruction, Phi } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import type { PassContext } from '../pass';
import { why, type Reason } from '../reason';

const warned = new WeakSet<Module>();

/** By default, what it costs to run it on a path that did not need it. */
export function costFor(
  inst: Instruction,
  cx: PassContext<unknown>,
  kind: CostKind = 'size-and-latency',
): number {
  if (!isCostModelled(inst, kind)) reportGuess(inst.fn.module, why`the cost of ${inst}`, cx);
  return costOf(inst, kind);
}

/** In a `minsize` function, only size counts. */
export function costKindFor(fn: IRFunction): CostKind {
  return fn.attributes.fn.has('minsize') ? 'code-size' : 'size-and-latency';
}

export function selectCostFor(phi: Phi, cx: PassContext<unknown>): number {
  const { fn } = phi;
  const kind = costKindFor(fn);
  if (!isCostModelled(phi, kind)) reportGuess(fn.module, why`the cost of a select for ${phi}`, cx);
  return operationCost(fn, 'select', phi.type, kind);
}

/** Once for a module is enough: a guess is the same wherever it is made. */
export function reportGuess(module: Module, what: Reason, cx: PassContext<unknown>): void {
  if (warned.has(module)) return;
  warned.add(module);
  const where = module.triple === '' ? 'without a target' : `on ${module.triple}`;
  cx.note(why`irlab only estimates ${what} ${where}, so opt may decide otherwise`);
}
