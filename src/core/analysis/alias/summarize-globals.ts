/** Finds the globals whose addresses never escape, and which functions read and write each. */
import { freedPointer } from '../../facts/library/allocators';
import { isNullValue } from '../../ir/constants';
import { argumentAttribute, callHas, mayReadMemory, mayWriteMemory } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import type { GlobalVariable } from '../../ir/globals';
import type { Footprint, GlobalsSummary } from '../../ir/globals-summary';
import { is, isCallLike, type Instruction } from '../../ir/instruction';
import { Access, accessAnywhere, declaredEffects, effectsOn } from '../../ir/memory-effects';
import type { Module } from '../../ir/module';
import type { Use } from '../../ir/use';
import type { Value } from '../../ir/values';
import { stronglyConnectedComponents } from '../../support/components';
import {
  areAllCallersKnown,
  callAt,
  derivesAddress,
  isExactDefinition,
  liveUses,
} from '../global-uses';
import { isLocalObject, underlyingObject } from './objects';

const NOTHING: Footprint = { access: Access.none, reads: 0n, writes: 0n };
const EVERY_VARIABLE = -1n;

function union(a: Footprint, b: Footprint): Footprint {
  return { access: a.access | b.access, reads: a.reads | b.reads, writes: a.writes | b.writes };
}

export function summarizeGlobals(module: Module): GlobalsSummary {
  const confined = new Map<number, bigint>();
  const owners = new Set<number>();
  const allocations = new Map<number, number>();
  const direct = new Map<IRFunction, Footprint>();
  let knowsAllCallers = true;
  for (const global of [...module.variables, ...module.functions]) {
    const accesses = global.hasLocalLinkage ? accessesThrough(global) : undefined;
    if (global.kind === 'function' && global.hasLocalLinkage && !accesses) knowsAllCallers = false;
    if (!accesses) continue;
    const bit = global.kind === 'variable' ? 1n << BigInt(confined.size) : 0n;
    confined.set(global.id, bit);
    if (global.kind !== 'variable') continue;
    for (const [{ fn }, access] of accesses) {
      const reads = access & Access.read ? bit : 0n;
      const writes = access & Access.write && !global.properties.isConstant ? bit : 0n;
      direct.set(fn, union(direct.get(fn) ?? NOTHING, { ...NOTHING, reads, writes }));
    }
    const owned = allocationsOwnedBy(global);
    if (owned) owners.add(global.id);
    for (const { id } of owned ?? []) allocations.set(id, global.id);
  }
  const footprints = footprintsIn(module, direct);
  return { confined, footprints, owners, allocations, knowsAllCallers };
}

/** What is done through the pointer, unless it escapes to anywhere but `owner`. */
function accessesThrough(
  pointer: Value,
  owner?: GlobalVariable,
): [Instruction, number][] | undefined {
  const accesses: [Instruction, number][] = [];
  const pointers = new Set([pointer]);
  for (const derived of pointers) {
    if (derived.type.kind !== 'pointer') return undefined;
    for (const use of liveUses(derived)) {
      const { user } = use;
      if (derivesAddress(user)) {
        pointers.add(user);
        continue;
      }
      const access = accessBy(use, derived === pointer ? owner : undefined);
      if (access === undefined || user.kind !== 'instruction') return undefined;
      accesses.push([user, access]);
    }
  }
  return accesses;
}

function accessBy(use: Use, owner: GlobalVariable | undefined): number | undefined {
  const { user, index, value } = use;
  if (is(user, 'load')) return Access.read;
  if (is(user, 'store') && index === 1) return Access.write;
  if (is(user, 'store')) return user.pointer === owner ? Access.none : undefined;
  if (is(user, 'icmp')) return isNullValue(user.right) ? Access.none : undefined;
  if (!isCallLike(user)) return undefined;
  if (callAt(use)) return Access.none;
  if (index >= user.argumentCount) return undefined;
  if (freedPointer(user) === value) return Access.write;
  // Code outside the module may have the pointer for a while, if it neither keeps it nor calls back.
  const isBorrowed = argumentAttribute(user, index, 'captures')?.numbers?.every(
    (bits) => bits === 0n,
  );
  const isLent = isBorrowed && user.calledFunction?.isDeclaration && callHas(user, 'nocallback');
  return isLent ? Access.readwrite : undefined;
}

/** What the variable may point to, if that is always fresh memory to which it has the only pointer. */
function allocationsOwnedBy(variable: GlobalVariable): Value[] | undefined {
  const { initializer, valueType } = variable;
  if (valueType.kind !== 'pointer' || !initializer || !isNullValue(initializer)) return undefined;
  const owned: Value[] = [];
  for (const { user } of liveUses(variable)) {
    if (is(user, 'load') && accessesThrough(user)) continue;
    if (!is(user, 'store')) return undefined;
    if (user.value.kind === 'zero') continue;
    const object = underlyingObject(user.value);
    if (!isCallLike(object) || !isLocalObject(object)) return undefined;
    if (!accessesThrough(object, variable)) return undefined;
    owned.push(object);
  }
  return owned;
}

/** Callees come first, and functions that call each other share one footprint. */
function footprintsIn(
  module: Module,
  direct: ReadonlyMap<IRFunction, Footprint>,
): Map<number, Footprint> {
  const footprints = new Map<number, Footprint>();
  const calleesOf = (fn: IRFunction): IRFunction[] =>
    fn.instructions.flatMap((inst) => (isCallLike(inst) && inst.calledFunction) || []);
  const roots = [...module.functions].filter((fn) => !areAllCallersKnown(fn));
  for (const group of stronglyConnectedComponents(roots, calleesOf)) {
    const members = new Set(group);
    const outside = group.flatMap(calleesOf).filter((callee) => !members.has(callee));
    const parts = [
      ...group.flatMap((fn) => [direct.get(fn) ?? NOTHING, ownFootprint(fn)]),
      ...[...new Set(outside)].map(({ id }) => footprints.get(id)),
    ];
    if (!parts.every((part) => part !== undefined)) continue;
    const footprint = parts.reduce(union);
    for (const { id } of group) footprints.set(id, footprint);
  }
  return footprints;
}

/** Leaves out its direct calls, and the variables that it names. */
function ownFootprint(fn: IRFunction): Footprint | undefined {
  if (fn.isDeclaration) return declaredFootprint(fn);
  if (!isExactDefinition(fn)) return undefined;
  if (fn.attributes.fn.has('optnone') && !declaredFootprint(fn)) return undefined;
  let access: number = Access.none;
  for (const inst of fn.instructions) {
    if (isCallLike(inst) && !inst.calledFunction) return undefined;
    if (isCallLike(inst) && inst.details.bundles.length === 0) continue;
    if (mayReadMemory(inst)) access |= Access.read;
    if (mayWriteMemory(inst)) access |= Access.write;
  }
  return { ...NOTHING, access };
}

function declaredFootprint(fn: IRFunction): Footprint | undefined {
  const attributes = fn.attributes.fn;
  const effects = declaredEffects(attributes);
  const access = accessAnywhere(effects);
  const staysAway = fn.isDeclaration && attributes.has('nosync') && attributes.has('nocallback');
  if (fn.isInterposable || (access & Access.write && !staysAway)) return undefined;
  const readsAny = (effects & ~effectsOn('argmem', Access.readwrite)) !== 0;
  if (access & Access.write) {
    return { access: Access.readwrite, reads: readsAny ? EVERY_VARIABLE : 0n, writes: 0n };
  }
  return { access, reads: readsAny && !staysAway ? EVERY_VARIABLE : 0n, writes: 0n };
}
