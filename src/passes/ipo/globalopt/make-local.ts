/**
 * A variable that one function always writes before it reads carries nothing from call to call.
 * It can be a local, which `sroa` will put in a register.
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { accessAt, liveUses } from '../../../core/analysis/global-uses';
import { Builder } from '../../../core/ir/builder';
import { isUndefOrPoison } from '../../../core/ir/constants';
import { createAlloca, createStore, plainAccess } from '../../../core/ir/create';
import { eraseGlobal, replaceUsesIf } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { GlobalVariable } from '../../../core/ir/globals';
import type { Load, Store } from '../../../core/ir/instruction';
import { accessedType } from '../../../core/ir/memory-operations';
import { abiAlignment, preferredAlignment, storeSize } from '../../../core/ir/type-layout';
import { isAggregate } from '../../../core/ir/types';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import type { Usage } from './usage';

/** Each load is compared with each store. */
const MAX_PAIRS = 100;

export function makeLocal(
  variable: GlobalVariable,
  usage: Usage,
  cx: PassContext<unknown>,
): boolean {
  const { valueType, type, properties, module } = variable;
  const [fn, another] = usage.functions;
  if (!fn || another || isAggregate(valueType) || properties.externallyInitialized) return false;
  if (type.addressSpace !== module.layout.allocaSpace) return false;
  const accesses = liveUses(variable).map(accessAt);
  if (!accesses.every((access) => access !== undefined)) return false;
  if (!isWrittenFirst(accesses, fn)) return false;
  if (!fn.attributes.fn.has('norecurse')) {
    if (usage.isRead)
      cx.missed(why`${variable} stays a global: only ${fn} uses it, but that may be recursive`);
    return false;
  }
  const natural = preferredAlignment(module.layout, valueType);
  const align = accesses.reduce((most, { details }) => Math.max(most, details.align), natural);
  if (align > natural) {
    cx.note(
      why`${variable} stays aligned to ${align} bytes as its accesses need, though not in opt`,
    );
  }
  const reason = why`Made ${variable} a local of ${fn}, which never reads what it held before`;
  cx.rewrite(reason, () => moveInto(fn, variable, align));
  return true;
}

function isWrittenFirst(accesses: readonly (Load | Store)[], fn: IRFunction): boolean {
  const loads = accesses.filter(({ opcode }) => opcode === 'load');
  const stores = accesses.filter(({ opcode }) => opcode === 'store');
  if (loads.length * stores.length > MAX_PAIRS) return false;
  const size = (access: Load | Store): bigint => storeSize(fn.module.layout, accessedType(access));
  return loads.every((load) =>
    stores.some(
      (store) => size(store) >= size(load) && dominatorTree(fn).isAvailableAt(store, load),
    ),
  );
}

function moveInto(fn: IRFunction, variable: GlobalVariable, align: number): void {
  const { valueType, initializer, name, module } = variable;
  const { layout } = module;
  const builder = new Builder({ above: fn.entry.firstNonPhi });
  builder.debugLocation = undefined;
  const slot = builder.add(createAlloca(valueType, align, layout.allocaSpace), name);
  if (initializer && !isUndefOrPoison(initializer)) {
    builder.add(createStore(initializer, slot, plainAccess(abiAlignment(layout, valueType))));
  }
  replaceUsesIf(variable, slot, () => true);
  eraseGlobal(variable);
}
