/**
 * A virtual call on an object that was just made on the stack has only one possible callee.
 *
 *   store ptr @vtable, ptr %object
 *   %table = load ptr, ptr %object
 *   %method = load ptr, ptr %table
 *   call void %method(ptr %object)   =>   call void @draw(ptr %object)
 */
import { locationOf } from '../../../core/analysis/alias';
import { fixedContents, readConstant } from '../../../core/analysis/fold/loads';
import { baseAndOffset } from '../../../core/analysis/pointers';
import { basePointer } from '../../../core/ir/base-pointer';
import { mayWriteMemory } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import { is, type CallLike, type Load } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';

export function virtualCallee({ callee: method, fn, details }: CallLike): IRFunction | undefined {
  if (!is(method, 'load')) return undefined;
  const { layout } = fn.module;
  const entry = baseAndOffset(layout, method.pointer);
  if (!is(entry.base, 'load')) return undefined;
  const object = baseAndOffset(layout, entry.base.pointer);
  const stored = is(object.base, 'alloca') && object.offset === 0n && lastStored(entry.base);
  if (!stored) return undefined;
  const table = baseAndOffset(layout, stored);
  const contents = fixedContents(table.base);
  const found =
    contents && readConstant(layout, contents, table.offset + entry.offset, method.type);
  const fits = found?.kind === 'function' && found.functionType === details.functionType;
  return fits ? found : undefined;
}

/** What the load will read, if a store just above it says so. */
function lastStored(load: Load): Value | undefined {
  const { layout } = load.fn.module;
  const { base } = baseAndOffset(layout, load.pointer);
  const { size } = locationOf(load);
  for (let inst = load.previous; inst; inst = inst.previous) {
    if (!mayWriteMemory(inst)) continue;
    if (!is(inst, 'store')) return undefined;
    const written = baseAndOffset(layout, inst.pointer);
    if (written.base === base) {
      if (written.offset === 0n && inst.value.type === load.type) return inst.value;
      if (typeof size !== 'bigint' || written.offset < size) return undefined;
    } else {
      const other = basePointer(inst.pointer);
      if (!is(other, 'alloca') && other.kind !== 'variable') return undefined;
    }
  }
  return undefined;
}
