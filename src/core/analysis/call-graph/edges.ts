/**
 * The edges of the call graph. A function may call another, or only refer to it, by taking its
 * address or naming a table that holds it. Optimization can turn a reference into a call.
 */
import { isComposite } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import { isCallLike } from '../../ir/instruction';
import type { Module } from '../../ir/module';
import { isConstant, isGlobal, type Value } from '../../ir/values';

export type EdgeKind = 'call' | 'reference';

/** The functions with a body that this one can reach in one step. Calls come first. */
export function edgesOf(fn: IRFunction): Map<IRFunction, EdgeKind> {
  const edges = new Map<IRFunction, EdgeKind>();
  const constants = new Set<Value>();
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let inst = block.first; inst; inst = inst.next) {
      const callee = isCallLike(inst) ? inst.calledFunction : undefined;
      if (callee && !callee.isDeclaration) edges.set(callee, 'call');
      for (const { value } of inst.operandUses) {
        if (value.tracksUses && isConstant(value)) constants.add(value);
      }
    }
  }
  for (const target of functionsWithin(constants)) {
    if (!edges.has(target)) edges.set(target, 'reference');
  }
  return edges;
}

/** The functions that code outside the module can reach without the help of another function. */
export function entryPoints(module: Module): IRFunction[] {
  const exported = module.definitions.filter((fn) => !fn.hasLocalLinkage);
  const aliased = [...module.aliases].flatMap(({ hasLocalLinkage, target }) => {
    return !hasLocalLinkage && target.kind === 'function' && !target.isDeclaration ? target : [];
  });
  const initializers = [...module.variables].flatMap(({ initializer }) => initializer ?? []);
  return [...new Set([...exported, ...aliased, ...functionsWithin(new Set(initializers))])];
}

function functionsWithin(constants: Set<Value>): IRFunction[] {
  const functions = constantsWithin(constants).filter((value) => value.kind === 'function');
  return functions.filter(({ isDeclaration }) => !isDeclaration);
}

/** These, and all that is in their aggregates, expressions, aliases and the initializers of variables. */
export function constantsWithin(seen: Set<Value>): Value[] {
  const found: Value[] = [];
  const pending = [...seen];
  for (let value = pending.pop(); value; value = pending.pop()) {
    found.push(value);
    if (value.kind === 'function' || !(isGlobal(value) || isComposite(value))) continue;
    for (const use of value.operandUses) {
      if (!use?.value.tracksUses || seen.has(use.value)) continue;
      seen.add(use.value);
      pending.push(use.value);
    }
  }
  return found;
}
