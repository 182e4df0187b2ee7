/**
 * `globals-aa`. If the address of an internal variable never escapes, then no pointer that comes from
 * an argument, a call or a load points to it, and only the functions that name it touch it.
 *
 *   store i32 1, ptr @count
 *   call void @fill(ptr %p)     ; neither @fill nor what it calls mentions @count
 *   %n = load i32, ptr @count   ; so this is 1
 *
 * It says nothing until `require<globals-aa>` has looked at the whole module.
 */
import { isNullValue } from '../../ir/constants';
import { callEffects } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import type { GlobalsSummary } from '../../ir/globals-summary';
import { is, isCallLike, type CallLike } from '../../ir/instruction';
import { Access, accessAnywhere, ANY_EFFECTS, effectsEverywhere } from '../../ir/memory-effects';
import { scalarType } from '../../ir/types';
import { isGlobal, type Value } from '../../ir/values';
import { isNullPointerValid } from '../pointers';
import { isIdentifiedObject, renamedPointer, underlyingObject, underlyingObjects } from './objects';
import { MAY_ALIAS, NO_ALIAS, type AliasProvider } from './provider';

/** How many loads, phis and selects are looked through. */
const MAX_STEPS = 4;
const MAX_OBJECTS = 64;

export const GLOBALS: AliasProvider = {
  alias(a, b, { fn }) {
    const summary = fn.module.globalsSummary;
    if (!summary) return MAY_ALIAS;
    const [first, second] = [underlyingObject(a.pointer), underlyingObject(b.pointer)];
    return areApart(first, second, summary, fn) ? NO_ALIAS : MAY_ALIAS;
  },
  effectsOf({ callee, details }) {
    if (callee.kind !== 'function' || details.bundles.length > 0) return ANY_EFFECTS;
    // What the attributes of a declaration say, the other analyses know better.
    const footprint =
      !callee.isDeclaration && callee.module.globalsSummary?.footprints.get(callee.id);
    return footprint ? effectsEverywhere(footprint.access) : ANY_EFFECTS;
  },
  accessByCall(call, { pointer }, { fn }) {
    const summary = fn.module.globalsSummary;
    const footprint = call.calledFunction && summary?.footprints.get(call.calledFunction.id);
    if (!footprint || !summary?.knowsAllCallers) return Access.readwrite;
    const variable = underlyingObject(pointer);
    const bit = summary.confined.get(variable.id);
    if (!bit) return Access.readwrite;
    const byName =
      (footprint.reads & bit ? Access.read : 0) | (footprint.writes & bit ? Access.write : 0);
    return byName | accessThroughArguments(call, variable, summary);
  },
};

function areApart(a: Value, b: Value, summary: GlobalsSummary, fn: IRFunction): boolean {
  const [isFirstConfined, isSecondConfined] = [a, b].map(({ id }) => summary.confined.has(id));
  if (isFirstConfined && isSecondConfined) return a !== b;
  if (isFirstConfined || isSecondConfined) {
    return isFirstConfined ? cannotPointTo(b, a, fn) : cannotPointTo(a, b, fn);
  }
  const [first, second] = [ownerOf(a, summary), ownerOf(b, summary)];
  return first !== undefined && second !== undefined && first !== second;
}

function ownerOf(object: Value, { owners, allocations }: GlobalsSummary): number | undefined {
  const isOwned = is(object, 'load') && owners.has(object.pointer.id);
  return isOwned ? object.pointer.id : allocations.get(object.id);
}

/** Whether each source of the pointer could have the global's address only if that had escaped. */
function cannotPointTo(pointer: Value, global: Value, fn: IRFunction): boolean {
  const sources: [Value, isAddressOfIt: boolean][] = [[pointer, false]];
  const seen = new Set([pointer]);
  let steps = 0;
  for (const [source, isAddressOfIt] of sources) {
    if (source.kind === 'argument' || (isCallLike(source) && !renamedPointer(source))) continue;
    if (isGlobal(source)) {
      if (isAddressOfIt || (source.kind === 'variable' && source !== global)) continue;
      return false;
    }
    if (isNullValue(source) && !isNullPointerValid(source.type, fn)) continue;
    const isChoice = is(source, 'phi') || is(source, 'select');
    if (++steps > MAX_STEPS || !(isChoice || is(source, 'load'))) return false;
    for (const operand of source.operands.slice(is(source, 'select') ? 1 : 0)) {
      const object = underlyingObject(operand);
      if (isChoice && seen.has(object)) continue;
      if (isChoice && !isAddressOfIt) seen.add(object);
      sources.push([object, isAddressOfIt || !isChoice]);
    }
  }
  return true;
}

function accessThroughArguments(call: CallLike, variable: Value, summary: GlobalsSummary): number {
  const mayBePassed = call.args.some((argument) => {
    if (scalarType(argument.type).kind !== 'pointer') return false;
    const objects = underlyingObjects(argument, MAX_OBJECTS);
    if (!objects || objects.includes(variable)) return true;
    if (objects.every(isIdentifiedObject)) return false;
    return !objects.every((object) => areApart(object, variable, summary, call.fn));
  });
  const access = mayBePassed ? accessAnywhere(callEffects(call)) : Access.none;
  return access & Access.write ? Access.readwrite : access;
}
