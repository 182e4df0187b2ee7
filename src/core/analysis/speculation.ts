/** Which instructions may run earlier, on paths that did not run them before. */
import { callsIntrinsic } from '../facts/intrinsics';
import { integerValue, isAllOnes } from '../ir/constants';
import { isComputation, isUnorderedAccess, mayWriteMemory } from '../ir/effects';
import { is, type Instruction, type Load } from '../ir/instruction';
import { accessedType, isVolatile } from '../ir/memory-operations';
import { isScalable, storeSize } from '../ir/type-layout';
import { scalarWidth } from '../ir/types';
import type { Value } from '../ir/values';
import { signedMin } from '../numeric/integer';
import {
  baseAndOffset,
  bytesUnlessNull,
  cannotBeFreed,
  declaredAlignment,
  isDereferenceable,
} from './pointers';
import { assumedBundles } from './values/assumptions';
import { isKnownNonZero } from './values/non-zero';
import { queryAt } from './values/query';

/** These sanitizers would report a load that the program itself never made. */
const SANITIZERS = ['sanitize_address', 'sanitize_hwaddress', 'sanitize_thread'];

/**
 * Whether running it where it did not run before can do no harm: it has no effect and cannot be
 * undefined behaviour. Its result may be poison, which is harmless for as long as it is not used.
 * Given the `place` that it would move to, what is known there counts too.
 */
export function isSafeToSpeculate(inst: Instruction, place?: Instruction): boolean {
  switch (inst.opcode) {
    case 'udiv':
    case 'urem':
      return (integerValue(inst.right) ?? 0n) !== 0n;
    case 'sdiv':
    case 'srem': {
      if ((integerValue(inst.right) ?? 0n) === 0n) return false;
      // The smallest value divided by -1 overflows.
      const smallest = signedMin(scalarWidth(inst.type));
      return !isAllOnes(inst.right) || (integerValue(inst.left) ?? smallest) !== smallest;
    }
    case 'load': {
      const { fn, pointer, type, details } = inst;
      if (!isUnorderedAccess(inst)) return false;
      if (SANITIZERS.some((name) => fn.attributes.fn.has(name))) return false;
      if (isDereferenceable(fn.module.layout, pointer, type, details.align)) return true;
      return place !== undefined && isReadableAt(inst, place);
    }
    case 'call':
      return inst.calledFunction?.attributes.fn.has('speculatable') ?? false;
    default:
      return isComputation(inst);
  }
}

/** By an `llvm.assume`, or because a `dereferenceable_or_null` pointer is known not to be null. */
function isReadableAt({ pointer, type, details }: Load, place: Instruction): boolean {
  if (isScalable(type)) return false;
  const query = queryAt(place);
  const isAssumed = (tag: string, least: bigint): boolean =>
    assumedBundles(pointer, tag, query).some(
      (operands) => operands.length === 1 && (integerValue(operands[0]) ?? 0n) >= least,
    );
  const size = storeSize(query.layout, type);
  const { base, offset } = baseAndOffset(query.layout, pointer);
  const align = BigInt(details.align);
  const isAligned = declaredAlignment(query.layout, base) >= align && offset % align === 0n;
  if (!isAligned && !isAssumed('align', align)) return false;
  const isWithin = offset >= 0n && offset + size <= bytesUnlessNull(base);
  if (isWithin && isKnownNonZero(base, query)) return true;
  // An assumption speaks only of the moment when it runs, and memory can be freed after that.
  return cannotBeFreed(pointer) && isAssumed('dereferenceable', size);
}

function possibleTargets(pointer: Value): Value[] {
  const targets: Value[] = [];
  const reached = new Set([pointer]);
  for (const value of reached) {
    if (is(value, 'select')) reached.add(value.trueValue).add(value.falseValue);
    else if (is(value, 'addrspacecast')) reached.add(value.value);
    else targets.push(value);
  }
  return targets;
}

/** Whether `load` could read from `pointer` just above `place`, without any chance of a trap. */
export function isSafeToLoad(pointer: Value, load: Load, place: Instruction): boolean {
  const { layout } = load.fn.module;
  const { align } = load.details;
  const isWatched = SANITIZERS.some((name) => load.fn.attributes.fn.has(name));
  const isReadable = (target: Value): boolean =>
    isDereferenceable(layout, target, load.type, align);
  if (!isWatched && possibleTargets(pointer).every(isReadable)) return true;
  // An access just above would have trapped first, unless a call has freed the memory since.
  for (let inst = place.previous; inst; inst = inst.previous) {
    const mayFree = inst.opcode === 'call' && mayWriteMemory(inst);
    if (mayFree && !callsIntrinsic(inst, 'lifetimeMarker')) return false;
    if ((inst.opcode !== 'load' && inst.opcode !== 'store') || inst.pointer !== pointer) continue;
    const isAsLarge = storeSize(layout, accessedType(inst)) >= storeSize(layout, load.type);
    if (isAsLarge && inst.details.align >= align && !isVolatile(inst)) return true;
  }
  return false;
}
