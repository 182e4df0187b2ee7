/**
 * Virtual function elimination. A vtable mentions every virtual function of its class, which would
 * keep them all. If each virtual call names its class and slot, through `llvm.type.checked.load`,
 * then a function is needed only by the code that loads its slot.
 */
import { directCallsOf, liveUses } from '../../../core/analysis/global-uses';
import { baseAndOffset } from '../../../core/analysis/pointers';
import { integerValue, memberOf, nullValue, type Constant } from '../../../core/ir/constants';
import { replaceAllUses } from '../../../core/ir/edit';
import type { GlobalValue, GlobalVariable } from '../../../core/ir/globals';
import type { CallLike } from '../../../core/ir/instruction';
import { operandKey } from '../../../core/ir/metadata';
import type { Module } from '../../../core/ir/module';
import { moduleFlag } from '../../../core/ir/module-flags';
import { allocationSize, structLayout } from '../../../core/ir/type-layout';
import { addTo } from '../../../core/support/lists';
import type { References } from '../shared/references';

/** The values of `!vcall_visibility`: where all the calls through a vtable are. */
const Visibility = { linkUnit: 1n, module: 2n };

/** Where, in a vtable, the slots of one class begin. */
interface AddressPoint {
  readonly vtable: GlobalVariable;
  readonly offset: bigint;
}

/** What each global needs, which is less than it mentions if it is such a vtable. */
export function followVirtualCalls(
  module: Module,
  mentions: References,
  isLinked: boolean,
): References {
  if (!moduleFlag(module, 'Virtual Function Elim')?.integerAt(2)) return mentions;
  const closed = new Set([...module.variables].filter((table) => isClosed(table, isLinked)));
  const points = addressPointsByClass(module);
  const needs = new Map([...mentions].map(([global, others]) => [global, new Set(others)]));
  for (const load of checkedLoads(module)) {
    const [, slot, type] = load.args;
    const key = type.kind === 'metadata' ? operandKey(type.metadata) : '';
    for (const { vtable, offset } of points.get(key) ?? []) {
      const distance = integerValue(slot);
      const target = distance === undefined ? undefined : pointerAt(vtable, offset + distance);
      if (target?.kind === 'function') needs.get(load.fn)?.add(target);
      else closed.delete(vtable);
    }
  }
  for (const vtable of closed) {
    const others = [...(mentions.get(vtable) ?? [])].filter(({ kind }) => kind !== 'function');
    needs.set(vtable, new Set(others));
  }
  return needs;
}

function isClosed(table: GlobalVariable, isLinked: boolean): boolean {
  if (table.isDeclaration || !table.metadata('type')) return false;
  const visibility = table.metadata('vcall_visibility')?.integerAt(0);
  return visibility === Visibility.module || (isLinked && visibility === Visibility.linkUnit);
}

function addressPointsByClass(module: Module): Map<string, AddressPoint[]> {
  const points = new Map<string, AddressPoint[]>();
  for (const vtable of module.variables) {
    for (const { kind, node } of vtable.attachments) {
      if (kind !== 'type' || node.operands.length < 2) continue;
      addTo(points, operandKey(node.operands[1]), { vtable, offset: node.integerAt(0) ?? 0n });
    }
  }
  return points;
}

function checkedLoads(module: Module): CallLike[] {
  return [...module.functions]
    .filter(({ intrinsic }) => intrinsic?.name.startsWith('llvm.type.checked.load'))
    .flatMap(directCallsOf);
}

function pointerAt(vtable: GlobalVariable, start: bigint): Constant | undefined {
  const { layout } = vtable.module;
  let [constant, offset] = [vtable.initializer, start];
  while (constant?.kind === 'aggregate') {
    const { type } = constant;
    const offsets = type.kind === 'struct' ? structLayout(layout, type).offsets : undefined;
    const stride = allocationSize(layout, constant.operands[0].type) || 1n;
    const index = offsets?.findLastIndex((field) => field <= offset) ?? Number(offset / stride);
    offset -= offsets?.[index] ?? BigInt(index) * stride;
    constant = memberOf(constant, index);
  }
  return constant && offset === 0n ? targetOf(constant, vtable) : undefined;
}

/** A slot may hold a function's distance from the vtable, in place of its address. */
function targetOf(slot: Constant, vtable: GlobalVariable): Constant | undefined {
  if (slot.kind === 'wrapper') return slot.operands[0];
  if (slot.kind !== 'expression') return slot;
  const [first, second] = slot.operands;
  if (slot.opcode === 'sub') {
    const origin = second.kind === 'expression' ? second.operands[0] : second;
    if (baseAndOffset(vtable.module.layout, origin).base !== vtable) return undefined;
  } else if (slot.opcode === 'getelementptr' || second) return undefined;
  return targetOf(first, vtable);
}

/** Puts null in the slots of a function that is never called, or 0 where they hold a distance. */
export function clearSlots(fn: GlobalValue): void {
  const usersOf = (constant: Constant): Constant[] =>
    liveUses(constant).flatMap(({ user }) =>
      user.kind === 'expression' || user.kind === 'wrapper' ? user : [],
    );
  const derived = new Set(usersOf(fn));
  for (const constant of derived) {
    if (constant.kind === 'expression' && constant.opcode === 'sub') {
      replaceAllUses(constant, nullValue(constant.type));
    } else for (const user of usersOf(constant)) derived.add(user);
  }
  replaceAllUses(fn, nullValue(fn.type));
}
