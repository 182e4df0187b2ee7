/** The part of a module around one function. Trying that first saves deleting the rest chunk by chunk. */
import { cloneModule } from '../../core/ir/clone';
import { isComposite } from '../../core/ir/constants';
import { setGlobalProperties } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import type { Module } from '../../core/ir/module';
import { isGlobal, isLocal, type Value } from '../../core/ir/values';
import { definitionsByName } from '../../core/syntax/value-labels';
import { verifyModule } from '../../core/verify';
import { deleteGlobals, dropBody } from '../../reduce/ir/globals';

type Extent = 'alone' | 'with callees' | 'with callers';

/** The function's own body; then those that it reaches; then those that reach it too; then all. */
export function* slicesAround(module: Module, name: string | undefined): Generator<Module> {
  let size = 0;
  for (const extent of ['alone', 'with callees', 'with callers'] as const) {
    const copy = cloneModule(module);
    const fn = definitionsByName(copy).get(name ?? '');
    // An unnamed function would get another number.
    if (!fn?.name) break;
    cutDown(fn, extent);
    const isNew =
      copy.definitions.length > size || (extent === 'with callers' && fn.hasLocalLinkage);
    size = copy.definitions.length;
    if (isNew && verifyModule(copy).length === 0) yield copy;
  }
  yield module;
}

function cutDown(fn: IRFunction, extent: Extent): void {
  const { module } = fn;
  // Without its callers, a function has to be right on every input, and must not be deleted.
  if (extent !== 'with callers')
    setGlobalProperties(fn, { linkage: 'external', comdat: undefined });
  if (extent === 'alone') module.definitions.filter((other) => other !== fn).forEach(dropBody);
  const kept = reachedFrom(extent === 'with callers' ? usersOf(fn) : [fn]);
  const all = [...module.aliases, ...module.ifuncs, ...module.variables, ...module.functions];
  deleteGlobals(
    all.filter((global) => !kept.has(global)),
    module,
  );
}

/** With the function itself, and however indirectly. */
function usersOf(fn: IRFunction): Value[] {
  const found = new Set<Value>([fn]);
  // The set grows while it is walked.
  for (const value of found) {
    for (const user of 'users' in value ? value.users : []) {
      found.add(user.kind === 'instruction' ? user.fn : user);
    }
  }
  return [...found];
}

function reachedFrom(roots: readonly Value[]): Set<Value> {
  const reached = new Set(roots);
  for (const value of reached) {
    const own = isGlobal(value) ? value.operandUses.flatMap((use) => use?.value ?? []) : [];
    const parts = isComposite(value) ? value.operands : [];
    const body =
      value.kind === 'function' ? value.instructions.flatMap((inst) => inst.operands) : [];
    for (const operand of [...own, ...parts, ...body]) if (!isLocal(operand)) reached.add(operand);
  }
  return reached;
}
