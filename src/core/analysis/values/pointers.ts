/** Pointers as a base and a constant offset, and what is certain of the objects they point into. */
import { addressSteps, fieldOffsetOf, strideOf, type AddressStep } from '../../ir/address';
import { integerValue } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import { Flag } from '../../ir/flags';
import { is } from '../../ir/instruction';
import { operationOf, type Operation } from '../../ir/operation';
import {
  abiAlignment,
  indexType,
  isScalable,
  isSized,
  preferredAlignment,
} from '../../ir/type-layout';
import { addressSpaceOf, scalarWidth, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { toSigned } from '../../numeric/integer';
import type { DataLayout } from '../../target/data-layout';
import { attributeOf } from './assumptions';

export function stepsOf({ operands, details }: Operation): AddressStep[] {
  return (details.elementType && addressSteps(details.elementType, operands.slice(1))) ?? [];
}

/** The bytes that a `getelementptr` adds, if that is a constant. It is signed. */
export function constantOffsetOf(address: Operation, layout: DataLayout): bigint | undefined {
  let offset = 0n;
  for (const step of stepsOf(address)) {
    const index = integerValue(step.index);
    if (index === undefined) return undefined;
    if (index === 0n) continue;
    if (isScalable(step.struct ?? step.reached)) return undefined;
    const count = toSigned(index, scalarWidth(step.index.type));
    offset += fieldOffsetOf(layout, step) ?? count * strideOf(layout, step);
  }
  return toSigned(offset, scalarWidth(indexType(layout, address.type)));
}

const MOST_ADDRESSES_FOLLOWED = 64;

/** Looks through aliases, and each `getelementptr` that has constant indices and these flags. */
export function baseAndOffset(
  pointer: Value,
  layout: DataLayout,
  flags = 0,
): { readonly base: Value; readonly offset: bigint } {
  let [base, offset] = [pointer, 0n];
  for (let followed = 0; followed < MOST_ADDRESSES_FOLLOWED; followed++) {
    if (base.kind === 'alias' && !base.isInterposable) base = base.target;
    const address = operationOf(base);
    if (address?.opcode !== 'getelementptr' || (address.flags & flags) !== flags) break;
    const step = constantOffsetOf(address, layout);
    if (step === undefined || address.operands[0].type !== base.type) break;
    [base, offset] = [address.operands[0], offset + step];
  }
  return { base, offset: toSigned(offset, scalarWidth(indexType(layout, pointer.type))) };
}

/** Looks through every `getelementptr` that stays within its object, whatever its indices. */
export function inBoundsBase(pointer: Value): Value {
  let base = pointer;
  for (let followed = 0; followed < MOST_ADDRESSES_FOLLOWED; followed++) {
    const address = operationOf(base);
    if (address?.opcode !== 'getelementptr' || !(address.flags & Flag.inbounds)) break;
    base = address.operands[0];
  }
  return base;
}

/** Whether an object may lie at address 0. */
export function isNullAnAddress(pointer: Type, fn: IRFunction | undefined): boolean {
  return addressSpaceOf(pointer) !== 0 || (fn?.attributes.fn.has('null_pointer_is_valid') ?? false);
}

/** The alignment in bytes that the definition of a pointer states. */
export function statedAlignment(pointer: Value, layout: DataLayout): bigint {
  if (pointer.kind === 'variable') {
    const { properties, valueType } = pointer;
    if (properties.align > 0 || !isSized(valueType)) return BigInt(properties.align || 1);
    const isOurs =
      !pointer.isDeclaration && /^(external|private|internal)$/.test(properties.linkage);
    return BigInt((isOurs ? preferredAlignment : abiAlignment)(layout, valueType));
  }
  if (is(pointer, 'alloca')) return BigInt(pointer.details.align);
  if (is(pointer, 'load')) return pointer.metadata('align')?.integerAt(0) ?? 1n;
  return attributeOf(pointer, 'align')?.numbers?.[0] ?? 1n;
}
