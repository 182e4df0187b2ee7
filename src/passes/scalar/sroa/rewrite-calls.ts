/** Doing a piece's share of a `memset` or `memcpy`, by loads and stores where it is a value. */
import { numberAttribute } from '../../../core/ir/attributes';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { createLoad, createStore, plainAccess } from '../../../core/ir/create';
import { setDetails, setOperand, setUse } from '../../../core/ir/edit';
import type { CallLike } from '../../../core/ir/instruction';
import type { IntrinsicName } from '../../../core/ir/intrinsics';
import { I8, isAggregate, scalarType, vectorType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { alignmentAt } from '../../../core/numeric/integer';
import { present } from '../../../core/support/invariant';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { alignmentOfArgument } from '../../../core/transform/memory-calls';
import { canCastBits } from '../../../core/transform/reinterpret';
import type { Part } from './piece';
import { bitsIn } from './sizes';
import type { State } from './state';

const LENGTH = 2;
const VOLATILE = 3;

export function rewriteLifetimeMarker({ builder, piece }: Part, marker: CallLike): void {
  const { slot } = piece;
  const name = present(marker.intrinsic, 'the intrinsic of a marker');
  builder.call(declareIntrinsic(slot.fn.module, name, [slot.type]), [slot]);
}

function setAlignment(call: CallLike, index: number, align: number): void {
  const { attributes } = call.details;
  const aligned = attributes.parameter(index).with(numberAttribute('align', align));
  setDetails(call, { attributes: attributes.withParameter(index, aligned) });
}

/** For a call that cannot be split: it stays, with the piece's address. */
export function repointCall(part: Part, call: CallLike): void {
  setUse(part.slice.use, part.pointer());
  setAlignment(call, part.slice.use.index, part.align);
}

/** A call like `old` for the part alone, with these first two arguments. */
function shorterCall(
  part: Part,
  old: CallLike,
  name: IntrinsicName,
  args: readonly Value[],
): CallLike {
  const length = integerOfType(old.operand(LENGTH).type, part.size);
  const pointers = args.map(({ type }) => type).filter(({ kind }) => kind === 'pointer');
  const callee = declareIntrinsic(old.fn.module, name, [...pointers, length.type]);
  return part.describe(part.builder.call(callee, [...args, length, old.operand(VOLATILE)]));
}

export function rewriteMemset(part: Part, call: CallLike): void {
  const { builder, piece } = part;
  const byte = call.operand(1);
  const scalar = scalarType(piece.type);
  const scalarSize = bitsIn(builder.layout, scalar) / 8;
  if (piece.asInteger) {
    part.storeWhole(part.merge(builder.repeatByte(byte, part.size)));
  } else if (piece.asVector) {
    const lane = builder.reinterpret(builder.repeatByte(byte, scalarSize), scalar);
    const count = part.size / scalarSize;
    part.storeWhole(part.merge(count > 1 ? builder.repeatLane(lane, count) : lane));
  } else if (fillsNativeValue(part, call)) {
    const lane = builder.repeatByte(byte, scalarSize);
    const { type } = piece;
    part.storeWhole(type.kind === 'vector' ? builder.repeatLane(lane, type.length) : lane);
  } else {
    setAlignment(shorterCall(part, call, 'llvm.memset', [part.pointer(), byte]), 0, part.align);
  }
}

function fillsNativeValue(
  { builder: { layout }, piece, isWholePiece }: Part,
  call: CallLike,
): boolean {
  const length = Number(integerValue(call.operand(LENGTH)));
  if (!isWholePiece || length * 8 !== bitsIn(layout, piece.type)) return false;
  const isNative = layout.nativeWidths.includes(bitsIn(layout, scalarType(piece.type)));
  return isNative && canCastBits(layout, vectorType(I8, length), piece.type);
}

/** Whether the piece's share of a copy can be loaded and stored as one value. */
export function isCopiedAsValue({ builder, piece, isWholePiece, size }: Part): boolean {
  if (piece.asInteger || piece.asVector) return true;
  const isPlain = !isAggregate(piece.type);
  return isWholePiece && isPlain && bitsIn(builder.layout, piece.type) === size * 8;
}

/** For a copy that stays as it is, except that it must not run over the end of the slot. */
export function trimCopy(part: Part, call: CallLike): void {
  if (!part.isWholeAccess) {
    setOperand(call, LENGTH, integerOfType(call.operand(LENGTH).type, part.size));
  }
}

export function rewriteCopy(part: Part, call: CallLike, state: State): void {
  const { builder, offsetInAccess, flags } = part;
  const ours = part.slice.use.index;
  const theirs = 1 - ours;
  const base = call.operand(theirs);
  state.revisit(base);
  const baseAlign = alignmentOfArgument(call, theirs) ?? 1;
  const access = plainAccess(alignmentAt(baseAlign, offsetInAccess));
  const other = builder.pointerInto(base, offsetInAccess, base.type, `${base.name}.`);
  const isIncoming = ours === 0;

  if (!isCopiedAsValue(part)) {
    // The other end is outside the slot, so even for a `memmove` the two cannot overlap.
    const pointers = isIncoming ? [part.pointer(), other] : [other, part.pointer()];
    const copy = shorterCall(part, call, 'llvm.memcpy', pointers);
    setAlignment(copy, ours, part.align);
    setAlignment(copy, theirs, access.align);
  } else if (isIncoming) {
    const value = builder.add(createLoad(part.type, other, access, flags), 'copyload');
    part.describe(value);
    part.storeWhole(part.isWholePiece ? value : part.merge(value));
  } else {
    const value = part.isWholePiece ? part.describe(part.loadWhole('copyload')) : part.extract();
    part.describe(builder.add(createStore(value, other, access, flags)));
  }
}
