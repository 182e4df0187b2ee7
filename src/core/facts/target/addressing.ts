/** Which addresses a load or store can compute by itself, so that they cost nothing. */
import { addressSteps, bytesAdded, strideOf } from '../../ir/address';
import { integerValue } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import type { GlobalValue } from '../../ir/globals';
import { is, type GetElementPtr } from '../../ir/instruction';
import { accessedType } from '../../ir/memory-operations';
import type { Operation } from '../../ir/operation';
import { indexType, isScalable, isSized, sizeInBits } from '../../ir/type-layout';
import { scalarWidth, type Type } from '../../ir/types';
import { isGlobal, type Value } from '../../ir/values';
import { fitsSigned, fitsUnsigned, isPowerOfTwo, toSigned, wrap } from '../../numeric/integer';
import { isPositionIndependent, subtargetOf, type Subtarget } from './subtarget';

/** `base + offset + scale × index`, where the scale is 0 if there is no index. */
export interface AddressingMode {
  /** The base, if it is a global and not a register. */
  readonly global?: GlobalValue;
  readonly offset: bigint;
  readonly scale: bigint;
}

/** Any other may be in a shared library, and its address is loaded from a table. */
function isInThisProgram(global: GlobalValue, { triple }: Subtarget): boolean {
  if (global.properties.dsoLocal || global.hasLocalLinkage) return true;
  if (/-(windows|win32)/.test(triple)) return true;
  return triple.includes('-apple') && !global.isDeclaration && !global.isInterposable;
}

function isX86Mode({ global, offset, scale }: AddressingMode, subtarget: Subtarget): boolean {
  if (!fitsSigned(offset, 32)) return false;
  if (!global) return [0n, 1n, 2n, 4n, 8n].includes(scale);
  if (offset >= 2n ** 24n) return false;
  if (subtarget.family === 'x86-64') {
    if (!isInThisProgram(global, subtarget)) return false;
    // It is reached relative to the instruction pointer, which leaves no room for the rest.
    if (isPositionIndependent(subtarget)) return offset === 0n && scale <= 1n;
  }
  // The index can stand in for the base register too: 9 × i is i + 8 × i.
  return [0n, 1n, 2n, 3n, 4n, 5n, 8n, 9n].includes(scale);
}

/** An index, or an offset of more than 9 bits, must count in units of what is accessed. */
function isAArch64Mode({ offset, scale }: AddressingMode, bytes: bigint): boolean {
  if (scale !== 0n) return offset === 0n && (scale === 1n || scale === bytes);
  if (fitsSigned(offset, 9)) return true;
  return bytes > 0n && offset % bytes === 0n && fitsUnsigned(offset / bytes, 12);
}

/** Words and bytes have the richest modes, halves and floats less, and the rest none. */
function isArmMode({ offset, scale }: AddressingMode, accessed: Type): boolean {
  const width = accessed.kind === 'pointer' ? 32 : scalarWidth(accessed);
  const isInteger = accessed.kind === 'integer' || accessed.kind === 'pointer';
  const isWordOrByte = isInteger && [1, 8, 32].includes(width);
  if (scale !== 0n) {
    if (offset !== 0n) return false;
    if (isWordOrByte) return scale === 1n || isPowerOfTwo(scale & ~1n);
    return isInteger && (width === 16 || width === 64) && scale === 1n;
  }
  const distance = offset < 0n ? -offset : offset;
  if (isWordOrByte) return fitsUnsigned(distance, 12);
  if (isInteger && width === 16) return fitsUnsigned(distance, 8);
  const isFloat = accessed.kind === 'float' && (width === 32 || width === 64);
  return distance === 0n || (isFloat && distance % 4n === 0n && fitsUnsigned(distance, 10));
}

export function isLegalAddressingMode(
  mode: AddressingMode,
  accessed: Type,
  fn: IRFunction,
): boolean {
  const subtarget = subtargetOf(fn);
  const { family, triple } = subtarget;
  if (family === 'x86-64' || family === 'x86') return isX86Mode(mode, subtarget);
  const { global, offset, scale } = mode;
  if (family === 'wasm') return offset >= 0n && scale === 0n;
  if (global) return false;
  if (family === 'none') return offset === 0n && scale <= 1n;
  if (family === 'arm') return isArmMode(mode, accessed);
  if (family === 'aarch64') {
    const bits = isSized(accessed) ? sizeInBits(fn.module.layout, accessed) : 0n;
    return isAArch64Mode(mode, isPowerOfTwo(bits) ? bits / 8n : 0n);
  }
  if (/^(nvptx|amdgcn)/.test(triple)) return scale === 0n && fitsSigned(offset, 32);
  return scale === 0n ? fitsSigned(offset, 12) : offset === 0n && isPowerOfTwo(scale);
}

/** What the one user of an address loads or stores, if it has one. */
function typeAccessedBy(address: Value): Type | undefined {
  const user = address.firstUse?.user;
  for (let use = address.firstUse; use; use = use.next) if (use.user !== user) return undefined;
  return is(user, 'load') || is(user, 'store') ? accessedType(user) : undefined;
}

/** `address` is the instruction that computes it, if there is one. */
export function isFreeAddressOperation(
  { operands, details: { elementType }, type }: Operation,
  fn: IRFunction,
  address?: Value,
): boolean {
  const { layout } = fn.module;
  const [base, ...indices] = operands;
  const global = isGlobal(base) ? base : undefined;
  const steps = (elementType && addressSteps(elementType, indices)) ?? [];
  if (steps.length === 0) return !global;
  let offset = 0n;
  let scale = 0n;
  for (const step of steps) {
    const constant = integerValue(step.index);
    if (isScalable(step.reached) || (constant === undefined && scale !== 0n)) return false;
    if (constant === undefined) scale = strideOf(layout, step);
    else offset += bytesAdded(layout, step, constant);
  }
  const width = scalarWidth(indexType(layout, type));
  const mode = { global, offset: toSigned(wrap(offset, width), width), scale };
  const accessed = (address && typeAccessedBy(address)) ?? steps[steps.length - 1].reached;
  return isLegalAddressingMode(mode, accessed, fn);
}

export function isFreeAddress(address: GetElementPtr): boolean {
  return isFreeAddressOperation(address, address.fn, address);
}
