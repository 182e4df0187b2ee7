/** Whether two functions can be compared at all. They may be in different modules. */
import type { IRFunction } from '../core/ir/function';
import { containedTypes, memberCount, type Type } from '../core/ir/types';
import { ValueLabels } from '../core/syntax/value-labels';
import { globalsByLabel } from '../interpreter/globals';
import type { Pair } from './judge';

/** Why they cannot, if so. */
export function obstacleTo({ source, target }: Pair): string | undefined {
  if (!isSameType(source.functionType, target.functionType)) {
    return 'the source and the target have different types';
  }
  if (source.module === target.module) return undefined;
  if (source.module.layout.text !== target.module.layout.text) {
    return 'the two modules have different data layouts';
  }
  const labels = new ValueLabels(source.module);
  for (const inst of source.instructions) {
    const callee = inst.operands.at(-1);
    if (callee?.kind !== 'function' || callee.intrinsic) continue;
    const other = globalsByLabel(target).get(labels.of(callee));
    if (other?.kind === 'function' && other.isDeclaration !== callee.isDeclaration) {
      return `only one of the modules defines ${labels.of(callee)}`;
    }
  }
  return undefined;
}

/** A declaration that promises something else in the target's module, and so behaves otherwise. */
export function redeclaredCallee({ source, target }: Pair): string | undefined {
  if (source.module === target.module) return undefined;
  const promises = ({ attributes }: IRFunction): string =>
    [attributes.fn, attributes.result, ...attributes.parameters]
      .map((set) => set.all.map(({ name, numbers }) => `${name}${numbers?.join()}`).join())
      .join(';');
  for (const [name, fn] of globalsByLabel(source)) {
    const other = globalsByLabel(target).get(name);
    if (fn.kind !== 'function' || other?.kind !== 'function' || !fn.isDeclaration) continue;
    const isUsed = fn.users.some((user) => user.kind === 'instruction' && user.fn === source);
    if (isUsed && promises(fn) !== promises(other)) return name;
  }
  return undefined;
}

/** Named structs belong to their module, so they are compared by their fields. */
export function isSameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind || memberCount(a) !== memberCount(b)) return false;
  if (a.kind === 'struct' && b.kind === 'struct' && a.packed !== b.packed) return false;
  const [ours, theirs] = [containedTypes(a), containedTypes(b)];
  if (ours.length !== theirs.length || (ours.length === 0 && a.kind !== 'struct')) return false;
  return ours.every((type, index) => isSameType(type, theirs[index]));
}
