/** One new slot, and the part of it that one old instruction touches. */
import { createLoad, createStore, plainAccess } from '../../../core/ir/create';
import { Flag } from '../../../core/ir/flags';
import type { Alloca, Instruction, Load, Store } from '../../../core/ir/instruction';
import { isVolatile } from '../../../core/ir/memory-operations';
import { integerType, type IntegerType, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { alignmentAt } from '../../../core/numeric/integer';
import { describePart } from '../../../core/transform/access-metadata';
import { BitBuilder, lanesType } from './bits';
import type { Partition } from './partitions';
import type { Shape } from './shape';
import { bitsIn, isSameSpan, lengthOf, overlapOf } from './sizes';
import type { Slice } from './slices';

export interface Piece extends Partition, Shape {
  readonly slot: Alloca;
}

export class Part {
  readonly builder: BitBuilder;
  readonly size: number;
  /** Where it starts in the piece, and in the old access. */
  readonly offsetInPiece: number;
  readonly offsetInAccess: number;
  readonly isWholePiece: boolean;
  readonly isWholeAccess: boolean;
  readonly align: number;
  /** `Flag.volatile`, if the old access was. */
  readonly flags: number;

  constructor(
    readonly piece: Piece,
    readonly slice: Slice,
  ) {
    const span = overlapOf(slice, piece);
    this.builder = new BitBuilder(slice.user, `${piece.slot.name}.${slice.begin}.`);
    this.size = lengthOf(span);
    this.offsetInPiece = span.begin - piece.begin;
    this.offsetInAccess = span.begin - slice.begin;
    this.isWholePiece = isSameSpan(span, piece);
    this.isWholeAccess = isSameSpan(span, slice);
    this.align = alignmentAt(piece.slot.details.align, this.offsetInPiece);
    this.flags = isVolatile(slice.user) ? Flag.volatile : 0;
  }

  get integerType(): IntegerType {
    return integerType(this.size * 8);
  }

  /** Its type as a value: some lanes, some bits, or all of the piece. */
  get type(): Type {
    const { asVector, asInteger, type } = this.piece;
    if (this.isWholePiece) return type;
    if (asVector) return lanesType(asVector, this.size / this.laneSize);
    return asInteger ? this.integerType : type;
  }

  get laneSize(): number {
    const { asVector, type } = this.piece;
    return bitsIn(this.builder.layout, asVector?.element ?? type) / 8;
  }

  /** Its address, in the address space that the old access used. */
  pointer(): Value {
    const { type, name } = this.slice.use.value;
    // What earlier rounds added to the old pointer's name is left out, so that names do not grow.
    const stem = name.replace(/^.*\.sroa\.(\d*\.){0,2}/s, '').split('.sroa_')[0];
    return this.builder.pointerInto(this.piece.slot, this.offsetInPiece, type, `${stem}.`);
  }

  /** The piece's address. The address space matters only to a volatile access. */
  wholePointer(): Value {
    const { slot } = this.piece;
    if (this.flags === 0) return slot;
    return this.builder.cast('addrspacecast', slot, this.slice.use.value.type);
  }

  loadWhole(name: string): Load {
    const { type, slot } = this.piece;
    const access = plainAccess(slot.details.align);
    return this.builder.add(createLoad(type, this.wholePointer(), access, this.flags), name);
  }

  storeWhole(value: Value): Store {
    const { type, slot } = this.piece;
    const stored = this.builder.reinterpret(value, type);
    const access = plainAccess(slot.details.align);
    return this.describe(
      this.builder.add(createStore(stored, this.wholePointer(), access, this.flags)),
    );
  }

  /** Loads the piece, and takes these lanes or bits out of it. */
  extract(): Value {
    const { builder, piece, offsetInPiece, laneSize } = this;
    const whole = this.loadWhole('load');
    if (!piece.asInteger) {
      return builder.extractLanes(whole, offsetInPiece / laneSize, this.size / laneSize);
    }
    const bits = builder.reinterpret(whole, piece.asInteger);
    return builder.extractBytes(bits, this.integerType, offsetInPiece);
  }

  /** Loads the piece, and gives it with `value` in place of these lanes or bits. */
  merge(value: Value): Value {
    const { builder, piece, offsetInPiece } = this;
    const old = this.loadWhole('oldload');
    if (!piece.asInteger) return builder.insertLanes(old, value, offsetInPiece / this.laneSize);
    return builder.insertBytes(builder.reinterpret(old, piece.asInteger), value, offsetInPiece);
  }

  /** Gives a new access what is still true of the old one's metadata. */
  describe<I extends Instruction>(access: I): I {
    describePart(this.slice.user, access, this.offsetInAccess);
    return access;
  }
}
