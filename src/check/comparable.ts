/** Whether two functions can be compared at all. They may be in different modules. */
import type { IRFunction } from '../core/ir/function';
import { isCallLike } from '../core/ir/instruction';
import { containedTypes, memberCount, type Type } from '../core/ir/types';
import { globalsByLabel } from '../interpreter/globals';
import type { Pair } from './judge';

/** Why they cannot be run on the same inputs, if so. */
export function obstacleToRunning({ source, target }: Pair): string | undefined {
  if (!isSameType(source.functionType, target.functionType)) {
    return 'the source and the target have different types';
  }
  const isSameLayout = source.module.layout.text === target.module.layout.text;
  return isSameLayout ? undefined : 'the two modules have different data layouts';
}

/** Why no proof can be tried, if so. */
export function obstacleTo(pair: Pair): string | undefined {
  const lopsided = definedOnOneSide(pair).find((name) => isUsedIn(pair.source, name));
  return obstacleToRunning(pair) ?? (lopsided && `only one of the modules defines ${lopsided}`);
}

function isUsedIn(fn: IRFunction, name: string): boolean {
  const users = globalsByLabel(fn).get(name)?.users ?? [];
  return users.some((user) => user.kind === 'instruction' && user.fn === fn);
}

/** The functions that both modules have, and that differ in some way. */
function namesakes(
  { source, target }: Pair,
  differ: (ours: IRFunction, theirs: IRFunction) => boolean,
): string[] {
  if (source.module === target.module) return [];
  return [...globalsByLabel(source)].flatMap(([name, fn]) => {
    const other = globalsByLabel(target).get(name);
    return fn.kind === 'function' && other?.kind === 'function' && differ(fn, other) ? name : [];
  });
}

export function definedOnOneSide(pair: Pair): string[] {
  return namesakes(pair, (ours, theirs) => ours.isDeclaration !== theirs.isDeclaration);
}

/** Whether a pass has run constructors ahead of time, so that the two start with other globals. */
export function haveOtherConstructors({ source, target }: Pair): boolean {
  const [ours, theirs] = [source, target].map((fn) => {
    const list = globalsByLabel(fn).get('@llvm.global_ctors');
    return list ? memberCount(list.valueType) : 0;
  });
  return ours > theirs;
}

/** IR that is written by hand often leaves out `nounwind` where it is meant. */
export function speaksOfExceptions({ source, target }: Pair): boolean {
  const saysSo = (fn: IRFunction): boolean =>
    fn.personality !== undefined ||
    fn.attributes.fn.has('nounwind') ||
    fn.args.some(({ attributes }) => attributes.has('dead_on_unwind')) ||
    fn.instructions.some((inst) => isCallLike(inst) && inst.details.attributes.fn.has('nounwind'));
  return [source, target].some(({ module }) =>
    [...module.functions].some((fn) => !fn.intrinsic && saysSo(fn)),
  );
}

/** The declarations that promise something else in the target's module. */
export function redeclarations(pair: Pair): string[] {
  const promises = ({ attributes }: IRFunction): string =>
    [attributes.fn, attributes.result, ...attributes.parameters]
      .map((set) => set.all.map(({ name, numbers }) => `${name}${numbers?.join()}`).join())
      .join(';');
  return namesakes(
    pair,
    (ours, theirs) => ours.isDeclaration && promises(ours) !== promises(theirs),
  );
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
