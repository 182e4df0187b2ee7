/**
 * Keeps a variable in a register while the loop runs: one load before it, one store after it.
 *
 *   loop: %v = load i32, ptr %p          pre:  %p.promoted = load i32, ptr %p
 *         %w = add i32 %v, 1       =>    loop: %v = phi i32 [ %p.promoted, %pre ], [ %w, %loop ]
 *         store i32 %w, ptr %p                 %w = add i32 %v, 1
 *                                        exit: store i32 %w, ptr %p
 */
import { comesBefore, type BasicBlock } from '../../../core/ir/block';
import { poison } from '../../../core/ir/constants';
import { createLoad, createStore } from '../../../core/ir/create';
import {
  erase,
  insert,
  replaceAllUses,
  setAttachments,
  setDebugLocation,
  setName,
  type Position,
} from '../../../core/ir/edit';
import { intrinsicOf, is } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { mergedLocation } from '../../../core/transform/debug-info';
import { valueAtExit } from '../../../core/transform/loop-edges';
import { mergeMetadata } from '../../../core/transform/merge-metadata';
import { SSAUpdater } from '../../../core/transform/ssa-updater';
import { why } from '../../reason';
import { planFor, type Plan } from './promotion-plan';
import { mustExecuteIn } from './safety';
import type { Site } from './site';
import { findVariables, type Access } from './variables';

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

  const mustExecute = mustExecuteIn(site);
  let rounds = 0;
  // A promoted variable may have held the address of another.
  for (let changed = true; changed; rounds++) {
    changed = false;
    for (const variable of findVariables(site)) {
      const { pointer } = variable.accesses[0];
      const plan = planFor(variable, site, mustExecute);
      if ('words' in plan) {
        cx.missed(why`The value at ${pointer} stays in memory during the loop: ${plan}`);
        continue;
      }
      const reason = plan.storesStay
        ? why`The loop at ${loop.header} no longer loads from ${pointer}, but still stores to it:
            ${plan.storesStay}`
        : why`The value at ${pointer} now lives in a register during the loop at ${loop.header},
            and is stored once, after it`;
      cx.rewrite(reason, () => promote(variable.accesses, plan, places, site));
      changed = true;
    }
  }
  return rounds > 1;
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
