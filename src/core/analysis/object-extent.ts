/** How far a pointer is from each end of its object, as `llvm.objectsize` asks. */
import { calledLibraryFunction } from '../facts/library';
import { allocatedSize } from '../facts/library/allocators';
import { integerValue, isNullValue, isUndefOrPoison } from '../ir/constants';
import type { IRFunction } from '../ir/function';
import { is, isCallLike, type CallLike } from '../ir/instruction';
import { allocationSize, indexType, isScalable, isSized } from '../ir/type-layout';
import { addressSpaceOf, scalarWidth } from '../ir/types';
import type { Value } from '../ir/values';
import { fitsSigned } from '../numeric/integer';
import { greater, lesser } from '../numeric/range';
import { objectSize, renamedPointer } from './alias/objects';
import { knownStringLength } from './constant-strings';
import { baseAndOffset } from './pointers';

/** In bytes. Either is negative for a pointer that is outside the object. */
export interface Extent {
  readonly before: bigint;
  readonly after: bigint;
}

export interface ExtentQuestion {
  readonly fn: IRFunction;
  /** What to say of a pointer that may be in either of two objects. */
  readonly choice: 'exact' | 'min' | 'max';
  readonly nullIsUnknown: boolean;
}

const MAX_CHOICE_DEPTH = 16;

function sizeOfAllocation(call: CallLike): bigint | undefined {
  const name = calledLibraryFunction(call) ?? '';
  if (!/^(__)?strn?dup$/.test(name)) return allocatedSize(call);
  const length = knownStringLength(call.operand(0));
  const limit = name.endsWith('ndup') ? integerValue(call.operand(1)) : length;
  return length === undefined || limit === undefined ? undefined : lesser(length, limit) + 1n;
}

/** The bytes in the object that starts at the pointer. */
export function sizeOfWhole(
  object: Value,
  { fn, choice, nullIsUnknown }: ExtentQuestion,
): bigint | undefined {
  if (isUndefOrPoison(object)) return 0n;
  if (isNullValue(object))
    return nullIsUnknown || addressSpaceOf(object.type) !== 0 ? undefined : 0n;
  if (isCallLike(object)) return sizeOfAllocation(object);
  const { layout } = fn.module;
  if (object.kind === 'argument') {
    const names = ['byval', 'byref', 'sret', 'inalloca', 'preallocated'];
    const type = names.map((name) => object.attributes.get(name)?.type).find(Boolean);
    return type && !isScalable(type) ? allocationSize(layout, type) : undefined;
  }
  // The definition that the linker picks is at least as large as this module thinks.
  if (object.kind === 'variable' && choice === 'min' && isSized(object.valueType)) {
    return object.properties.linkage === 'extern_weak'
      ? undefined
      : allocationSize(layout, object.valueType);
  }
  return objectSize(object);
}

function merge(a: Extent, b: Extent, { choice }: ExtentQuestion): Extent | undefined {
  if (choice === 'exact') return a.after === b.after ? a : undefined;
  const pick = choice === 'min' ? lesser : greater;
  return { before: pick(a.before, b.before), after: pick(a.after, b.after) };
}

export function extentOf(pointer: Value, question: ExtentQuestion): Extent | undefined {
  const { layout } = question.fn.module;
  const known = new Map<Value, Extent | undefined>();
  const ofBase = (base: Value, depth: number): Extent | undefined => {
    if (is(base, 'phi') || is(base, 'select')) {
      const sources = base.operands.slice(base.opcode === 'select' ? 1 : 0);
      const extents = sources.map((source) => ofPointer(source, depth + 1));
      return extents.reduce((a, b) => a && b && merge(a, b, question), extents.at(0));
    }
    const renamed = renamedPointer(base);
    if (renamed) return ofPointer(renamed, depth + 1);
    const size = sizeOfWhole(base, question);
    const fits = size !== undefined && fitsSigned(size, scalarWidth(indexType(layout, base.type)));
    return fits ? { before: 0n, after: size } : undefined;
  };
  const ofPointer = (start: Value, depth: number): Extent | undefined => {
    const { base, offset } = baseAndOffset(layout, start);
    if (!known.has(base) && depth < MAX_CHOICE_DEPTH) {
      // Round a cycle, the extent is still unknown.
      known.set(base, undefined);
      known.set(base, ofBase(base, depth));
    }
    const extent = known.get(base);
    if (!extent || (extent.before + offset < 0n && question.choice !== 'exact')) return undefined;
    return { before: extent.before + offset, after: extent.after - offset };
  };
  return ofPointer(pointer, 0);
}
