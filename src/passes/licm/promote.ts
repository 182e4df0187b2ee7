/**
 * Keeps a variable in a register while the loop runs: one load before it, one store after it.
 *
 *   loop: %v = load i32, ptr %p          pre:  %p.promoted = load i32, ptr %p
 *         %w = add i32 %v, 1       =>    loop: %v = phi i32 [ %p.promoted, %pre ], [ %w, %loop ]
 *         store i32 %w, ptr %p                 %w = add i32 %v, 1
 *                                        exit: store i32 %w, ptr %p
 */
import { dominatorTree } from '../../core/analysis/dominators';
import { isDereferenceable } from '../../core/analysis/pointers';
import { comesBefore, type BasicBlock } from '../../core/ir/block';
import { poison } from '../../core/ir/constants';
import { createLoad, createStore } from '../../core/ir/create';
import {
  erase,
  insert,
  replaceAllUses,
  setAttachments,
  setDebugLocation,
  setName,
  type Position,
} from '../../core/ir/edit';
import { isUnorderedAccess } from '../../core/ir/effects';
import { intrinsicOf, is, type AccessDetails } from '../../core/ir/instruction';
import { storeSize } from '../../core/ir/type-layout';
import type { Type } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { mergedLocation } from '../../core/transform/debug-info';
import { valueAtExit } from '../../core/transform/loop-edges';
import { mergeMetadata } from '../../core/transform/merge-metadata';
import { SSAUpdater } from '../../core/transform/ssa-updater';
import { why, type Reason } from '../reason';
import { Certainty } from './certainty';
import type { Site } from './site';
import {
  findVariables,
  isPrivate,
  isUnseenAfterThrow,
  type Access,
  type Variable,
} from './variables';

interface Plan {
  readonly type: Type;
  readonly details: AccessDetails;
  /** Why the stores stay in the loop, if only the loads can go. */
  readonly storesStay: Reason | undefined;
  readonly isLoadSure: boolean;
  readonly isStoreSure: boolean;
}

const ALIAS_TAGS = ['tbaa', 'alias.scope', 'noalias'];

/** Says whether it changed anything. */
export function promoteVariables(site: Site): boolean {
  const { loop, cx } = site;
  const places = new Map<BasicBlock, Position>();
  for (const exit of loop.exits) {
    const above = exit.firstInsertionPoint;
    if (!above) return false;
    places.set(exit, { above });
  }
  // A coroutine's frame may be gone by the time that a suspension leaves the loop.
  const instructions = [...loop.blocks].flatMap((block) => block.instructions);
  if (instructions.some((inst) => intrinsicOf(inst) === 'llvm.coro.suspend')) return false;

  const certainty = new Certainty(site);
  let rounds = 0;
  // A promoted variable may have held the address of another.
  for (let changed = true; changed; rounds++) {
    changed = false;
    for (const variable of findVariables(site)) {
      const { pointer } = variable.accesses[0];
      const plan = planFor(variable, site, certainty);
      if ('words' in plan) {
        cx.missed(why`The value at ${pointer} stays in memory during the loop: ${plan}`);
        continue;
      }
      const reason = plan.storesStay
        ? why`The loop at ${loop.header} no longer loads from ${pointer}, but still stores to it: ${plan.storesStay}`
        : why`The value at ${pointer} now lives in a register during the loop at ${loop.header}, and is stored once, after it`;
      cx.rewrite(reason, () => promote(variable.accesses, plan, places, site));
      changed = true;
    }
  }
  return rounds > 1;
}

function typeOf(access: Access): Type {
  return is(access, 'load') ? access.type : access.value.type;
}

function planFor(variable: Variable, site: Site, certainty: Certainty): Plan | Reason {
  const { accesses } = variable;
  const [first] = accesses;
  const { layout } = first.fn.module;
  const type = typeOf(first);
  const { ordering } = first.details;
  if (!accesses.every(isUnorderedAccess)) return why`an access to it is volatile or ordered`;
  if (accesses.some((access) => typeOf(access) !== type || access.details.ordering !== ordering)) {
    return why`it is accessed in more than one way`;
  }

  const loads = accesses.filter((access) => is(access, 'load'));
  const sure = accesses.filter((access) => certainty.isSureToRun(access));
  const proofs = [...sure, ...loads.filter((load) => certainty.mayRunEarly(load))];
  const isReadable = ({ pointer, details }: Access): boolean =>
    isDereferenceable(layout, pointer, type, details.align);
  if (proofs.length === 0 && !accesses.some(isReadable)) {
    return why`the loop may never touch it, and a load before the loop might trap`;
  }
  const align = proofs.reduce((best, { details }) => Math.max(best, details.align), 1);
  if (ordering && align < storeSize(layout, type)) return why`it is atomic, and may be misaligned`;

  const isStoreSure = sure.some((access) => is(access, 'store'));
  const storesStay = obstacleToLateStore(variable, isStoreSure, site, certainty);
  if (storesStay && loads.length === 0) return storesStay;
  const isLoadSure = sure.some((access) => is(access, 'load'));
  return { type, details: { align, ordering, syncScope: '' }, storesStay, isLoadSure, isStoreSure };
}

function obstacleToLateStore(
  { accesses, otherReader }: Variable,
  isStoreSure: boolean,
  { loop }: Site,
  certainty: Certainty,
): Reason | undefined {
  const [{ pointer, fn }] = accesses;
  if (otherReader) return why`${otherReader} may read it`;
  if (certainty.mayStopAnywhere && !isUnseenAfterThrow(pointer, loop)) {
    return why`the loop may be left by an exception, and the caller could then read it`;
  }
  const tree = dominatorTree(fn);
  const { exits } = loop;
  const precedesExits = (access: Access): boolean =>
    is(access, 'store') && exits.every((exit) => tree.dominates(access.block, exit));
  if (isStoreSure || accesses.some(precedesExits) || isPrivate(pointer, loop)) return undefined;
  return why`the loop may never store to it, and a new store could race with another thread`;
}

function promote(
  accesses: readonly Access[],
  plan: Plan,
  places: ReadonlyMap<BasicBlock, Position>,
  { preheader, forest }: Site,
): void {
  const [first] = accesses;
  const { pointer, fn } = first;
  const stores = accesses.filter((access) => is(access, 'store'));
  const initial = insert(createLoad(plan.type, pointer, plan.details), preheader.terminator);
  setName(initial, `${pointer.name}.promoted`);
  const firstTags = first.attachments.filter(({ kind }) => ALIAS_TAGS.includes(kind));
  setAttachments(initial, firstTags);
  for (const access of accesses) mergeMetadata(initial, access, true);
  const tags = initial.attachments;
  if (!plan.isLoadSure) setAttachments(initial, []);

  const updater = new SSAUpdater(plan.type, (is(first, 'store') ? first.value : first).name);
  const isNeverRead = plan.isStoreSure && stores.length === accesses.length;
  updater.define(preheader, isNeverRead ? poison(plan.type) : initial);
  const loaded = forwardStores(accesses, updater);
  if (!plan.storesStay) {
    const locations = accesses.map((access) => access.debugLocation);
    const location = locations.reduce((a, b) => mergedLocation(fn.module, a, b));
    for (const [exit, place] of places) {
      const [value, address] = [updater.valueAtStart(exit), pointer].map((operand) =>
        valueAtExit(operand, exit, exit.predecessors, forest),
      );
      const store = insert(createStore(value, address, plan.details), place);
      setDebugLocation(store, location);
      if (plan.isStoreSure) setAttachments(store, tags);
    }
    for (const store of stores) erase(store);
  }
  for (const [load, stored] of loaded) {
    // What was stored may itself have been one of the loads.
    let value = stored;
    for (let next = loaded.get(value); next; next = loaded.get(value)) value = next;
    replaceAllUses(load, value);
  }
  for (const access of accesses) if (is(access, 'load')) erase(access);
  if (!initial.hasUses) erase(initial);
}

/** Tells the updater what is stored, and gives what each load would read. */
function forwardStores(accesses: readonly Access[], updater: SSAUpdater): Map<Value, Value> {
  const loaded = new Map<Value, Value>();
  const fromAbove: Access[] = [];
  for (const block of new Set(accesses.map((access) => access.block))) {
    const group = accesses.filter((access) => access.block === block);
    let current: Value | undefined;
    for (const access of group.toSorted((a, b) => (comesBefore(a, b) ? -1 : 1))) {
      if (is(access, 'store')) current = access.value;
      else if (current) loaded.set(access, current);
      else fromAbove.push(access);
    }
    if (current) updater.define(block, current);
  }
  for (const load of fromAbove) loaded.set(load, updater.valueAtStart(load.block));
  return loaded;
}
