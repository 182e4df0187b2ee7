/** The intrinsics that access many bytes at once: `llvm.memcpy`, `llvm.memset`, masked accesses. */
import type { CallLike } from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { addressSpaceOf, scalarType } from '../../../core/ir/types';
import { branch } from '../execution/endings';
import type { Execution } from '../execution/execution';
import { notCovered } from '../no-proof';
import { bitwise, concat, resize } from '../terms/bits';
import { settle } from '../terms/choices';
import { below, differ, equals, isAligned, isSet } from '../terms/compare';
import { and, not, or } from '../terms/logic';
import { add, lowZeros, plus, scale, subtract } from '../terms/sums';
import { constant, FALSE, isConstant, type Term } from '../terms/term';
import { immediate } from '../values/intrinsics';
import { chooseLane, hasUndef, termsOf, type Lane, type Lanes } from '../values/lanes';
import { checkAccess, readerOf, targetsOf, writeBytes } from './access';
import { plainPointer, usePointer } from './addresses';
import { bytesOf, joinBytes, sliceBytes, type Bytes } from './bytes';
import { lookUp, type Span } from './history';
import { alignmentAt, loadValue, storeValue, volatileAccess } from './loads-and-stores';
import type { Pointer } from './memory';
import type { Origin } from './provenance';
import { tagsOf } from './tags';
import { piecesOfValue, sizeOf } from './values';

/** The last operand of the atomic forms is the size of their elements. */
const isAtomic = (call: CallLike): boolean => call.intrinsic?.endsWith('.atomic') === true;
const isVolatile = (call: CallLike): boolean => !isAtomic(call) && immediate(call, 3) === 1;

function alignmentOf(call: CallLike, index: number): number {
  return Number(call.details.attributes.parameter(index).number('align') ?? 1);
}

/** The pointer for an access of a length that may be zero, in which case any pointer will do. */
function pointerFor(
  cx: Execution,
  call: CallLike,
  index: number,
  lane: Lane,
  isUsed: Term,
): Pointer {
  const { type } = call.operand(index);
  cx.onlyIf(isUsed, () => usePointer(cx, lane, type));
  return plainPointer(cx, lane, addressSpaceOf(type));
}

function checkRange(
  cx: Execution,
  call: CallLike,
  pointer: Pointer,
  length: Term,
  isWrite: boolean,
): Term {
  const size = resize(length, pointer.address.width);
  cx.onlyIf(not(equals(length, 0)), () => {
    cx.undefinedIf(differ(resize(size, length.width), length));
    checkAccess(cx, pointer, size, 1, isWrite, tagsOf(cx, call));
    if (isAtomic(call)) cx.undefinedIf(not(isAligned(size, immediate(call, 3))));
    cx.memory.noteOrdering(pointer, size, isAtomic(call));
    const fields = call.metadata('tbaa.struct');
    for (let at = 0; fields && at < fields.operands.length; at += 3) {
      const part = { ...pointer, address: plus(pointer.address, fields.integerAt(at) ?? 0n) };
      const partSize = constant(fields.integerAt(at + 1) ?? 0n, size.width);
      for (const { origin, when, address } of targetsOf(cx, part)) {
        const touch = {
          when: and(cx.state.reached, when),
          origin,
          address,
          size: partSize,
          isWrite,
        };
        cx.memory.conflicts.note(touch, tagsOf(cx, call, fields.nodeAt(at + 2)));
      }
    }
  });
  return size;
}

/** Copies bytes as they are, with their poison and their provenance. */
export function copyBytes(
  cx: Execution,
  to: Pointer,
  from: Pointer,
  size: Term,
  toAlign: number,
  fromAlign: number,
): void {
  const reader = readerOf(cx, from);
  const contentAt = (offset: Term, span: Span): Bytes => {
    const step = isConstant(offset) ? 2 ** Math.min(lowZeros(offset), 30) : span.size;
    const shape = { size: span.size, align: Math.min(fromAlign, step), space: from.space };
    return reader((address) => ({
      ...shape,
      address: add(address, resize(offset, address.width)),
    }));
  };
  const pointers: Origin[] = targetsOf(cx, from).flatMap(({ origin }) => [
    ...(cx.memory.held.get(origin.region) ?? []),
  ]);
  writeBytes(cx, to, { size, align: toAlign, contentAt }, pointers);
}

export function encodeCopy(
  cx: Execution,
  call: CallLike,
  args: readonly Lanes[],
  mayOverlap: boolean,
): void {
  const length = cx.wellDefined(args[2][0]).bits;
  const isUsed = not(equals(length, 0));
  const [to, from] = [0, 1].map((index) => pointerFor(cx, call, index, args[index][0], isUsed));
  if (isVolatile(call)) notCovered('a volatile copy');
  if (isUsed === FALSE) return;
  checkRange(cx, call, from, length, false);
  const size = checkRange(cx, call, to, length, true);
  if (!mayOverlap && to.space === from.space)
    cx.onlyIf(isUsed, () => requireApartOrEqual(cx, to, from, size));
  copyBytes(cx, to, from, size, alignmentOf(call, 0), alignmentOf(call, 1));
}

function requireApartOrEqual(cx: Execution, to: Pointer, from: Pointer, size: Term): void {
  for (const a of targetsOf(cx, to)) {
    for (const b of targetsOf(cx, from)) {
      if (!mayShareBytes(a.origin, b.origin) && !mayShareBytes(b.origin, a.origin)) continue;
      const overlap = or(
        below(subtract(a.address, b.address), size),
        below(subtract(b.address, a.address), size),
      );
      cx.undefinedIf(and(a.when, b.when, overlap, differ(a.address, b.address)));
    }
  }
}

/** An overlap that involves a `noalias` argument is left to `conflicts.ts`. */
function mayShareBytes({ region, foreign }: Origin, other: Origin): boolean {
  if (region === other.region) return true;
  if (!foreign || region.kind === 'exclusive') return false;
  return other.region.kind === 'global' || foreign.reaches.includes(other.region);
}

export function encodeFill(cx: Execution, call: CallLike, args: readonly Lanes[]): void {
  const length = cx.wellDefined(args[2][0]).bits;
  const isUsed = not(equals(length, 0));
  const [[given], [byte]] = args;
  const to = pointerFor(cx, call, 0, given, isUsed);
  if (isVolatile(call)) volatileAccess(cx, call, [given], [to], Access.write, [byte, args[2][0]]);
  if (isUsed === FALSE) return;
  const size = checkRange(cx, call, to, length, true);
  const one = bytesOf(byte.bits, byte.poison);
  const contentAt = (_: Term, span: Span): Bytes =>
    hasUndef(termsOf(byte))
      ? joinBytes(Array<Bytes>(span.size).fill(one))
      : bytesOf(concat(Array<Term>(span.size).fill(byte.bits)), byte.poison);
  writeBytes(cx, to, { size, align: alignmentOf(call, 0), contentAt }, []);
}

export function encodePatternFill(
  cx: Execution,
  call: CallLike,
  [[given], pattern, [count]]: readonly Lanes[],
): void {
  const { type } = call.operand(1);
  const each = sizeOf(cx, type);
  if (isVolatile(call) || each !== (each & -each))
    notCovered('this llvm.experimental.memset.pattern');
  const { bits } = cx.wellDefined(count);
  const length = scale(resize(bits, 2 * bits.width), BigInt(each));
  const to = pointerFor(cx, call, 0, given, not(equals(length, 0)));
  const size = checkRange(cx, call, to, length, true);
  const bytes = joinBytes(piecesOfValue(cx, pattern, type));
  const contentAt = (offset: Term, span: Span): Bytes => {
    const bytesOfSpan = Array.from({ length: span.size }, (_, at) => {
      const place = bitwise('bvand', [plus(offset, at), constant(each - 1, offset.width)]);
      return lookUp(place, 1, each, (start) => sliceBytes(bytes, start, 1));
    });
    return joinBytes(bytesOfSpan);
  };
  const pointers = pattern.flatMap(({ provenance }) =>
    provenance ? cx.memory.origins.within(provenance) : [],
  );
  writeBytes(cx, to, { size, align: alignmentOf(call, 0), contentAt }, pointers);
}

/** `llvm.masked.load`, `store`, `gather` and `scatter`: an access for each lane that is switched on. */
export function encodeMasked(
  cx: Execution,
  call: CallLike,
  name: string,
  args: readonly Lanes[],
): Lanes {
  const isWrite = name === 'masked.store' || name === 'masked.scatter';
  const index = Number(isWrite);
  const [pointers, mask, values] = [args[index], args[index + 1], isWrite ? args[0] : args[2]];
  const element = scalarType(isWrite ? call.operand(0).type : call.type);
  const size = sizeOf(cx, element);
  if (8 * size !== cx.widthOf(element))
    notCovered('vectors in memory whose lanes are not whole bytes');
  const isContiguous = call.operand(index).type.kind === 'pointer';
  const lanes = values.map((value, at) => {
    // A mask that is poison or undef leaves it open whether the lane is accessed.
    const [plain] = settle([mask[at].bits]);
    cx.suspect(
      `has an undefined mask ${plain.id}`,
      or(mask[at].poison, differ(plain, mask[at].bits)),
    );
    let loaded = value;
    branch(cx, isSet(plain), () => {
      const base = usePointer(cx, pointers[isContiguous ? 0 : at], call.operand(index).type);
      const offset = isContiguous ? at * size : 0;
      const pointer = { ...base, address: plus(base.address, offset) };
      const align = alignmentAt(alignmentOf(call, index), offset);
      checkAccess(
        cx,
        pointer,
        constant(size, base.address.width),
        align,
        isWrite,
        tagsOf(cx, call),
      );
      if (isWrite) storeValue(cx, pointer, [value], element, align);
      else [loaded] = loadValue(cx, pointer, element, align);
    });
    return chooseLane(isSet(plain), loaded, value);
  });
  return isWrite ? [] : lanes;
}
