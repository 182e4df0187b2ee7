/** Cutting integers into pieces and joining them again, when the sizes need not divide. */
import type { Register } from '../../instruction';
import { scalar, type LowLevelType } from '../../types';
import type { Builder, Extension } from '../builder';
import { greatestCommonDivisor, inGroups, leastCommonMultiple, padded } from '../sizes';

/** Pieces of `bits` bits. A register of that size is its own only piece. */
export function crumble(b: Builder, register: Register, bits: number): readonly Register[] {
  return register.type.bits === bits ? [register] : b.unmerge(scalar(bits), register);
}

/** Pieces of `type`, lowest first, and then a smaller one if bits are left over. */
export function cut(b: Builder, register: Register, type: LowLevelType): readonly Register[] {
  const { bits } = register.type;
  if (bits % type.bits === 0) return b.split(type, register);
  return Array.from({ length: Math.ceil(bits / type.bits) }, (_, index) => {
    const offset = index * type.bits;
    return b.extract(scalar(Math.min(type.bits, bits - offset)), register, offset);
  });
}

/** The inverse of {@link cut}. */
export function join(b: Builder, destination: Register, pieces: readonly Register[]): void {
  const [first, last] = [pieces[0].type, pieces[pieces.length - 1].type];
  if (first === last) {
    b.merge(destination, pieces);
    return;
  }
  const grain = greatestCommonDivisor(first.bits, last.bits);
  const crumbs = pieces.flatMap((piece) => crumble(b, piece, grain));
  joinAndTruncate(b, destination, regroup(b, crumbs, last, destination.type.bits, 'G_ANYEXT'));
}

export function joinAndTruncate(b: Builder, to: Register, pieces: readonly Register[]): void {
  const bits = pieces.length * pieces[0].type.bits;
  if (bits === to.type.bits) b.merge(to, pieces);
  else b.op('G_TRUNC', to, b.merge(scalar(bits), pieces));
}

/**
 * Gathers crumbs into pieces of `type`, until their total size is a multiple of `bits`. What the
 * crumbs do not fill is filled as `extension` says.
 */
export function regroup(
  b: Builder,
  crumbs: readonly Register[],
  type: LowLevelType,
  bits: number,
  extension: Extension,
): Register[] {
  const top = crumbs[crumbs.length - 1];
  const perPiece = type.bits / top.type.bits;
  const count = leastCommonMultiple(bits, type.bits) / type.bits;
  const blank = (of: LowLevelType): Register =>
    extension === 'G_ZEXT' ? b.constant(of, 0) : b.undefined(of);
  const gather = (group: readonly Register[]): Register =>
    group.length === 1 ? group[0] : b.merge(type, group);
  if (crumbs.length === count * perPiece) return inGroups(crumbs, perPiece).map(gather);

  const filler =
    extension === 'G_SEXT'
      ? b.binary('G_ASHR', top, b.constant(scalar(64), top.type.bits - 1))
      : blank(top.type);
  const fill = (group: readonly Register[]): Register =>
    gather(padded(group, perPiece, () => filler));
  const pieces = inGroups(crumbs, perPiece).map(fill);
  if (pieces.length === count) return pieces;
  const rest = extension === 'G_SEXT' ? fill([]) : blank(type);
  return padded(pieces, count, () => rest);
}

/** Joins pieces with shifts and ors in an integer of type `wide`, which may be too large. */
export function pack(
  b: Builder,
  to: Register,
  pieces: readonly Register[],
  wide: LowLevelType,
): void {
  const extend = (piece: Register): Register => b.op('G_ZEXT', wide, b.asInteger(piece));
  let packed = extend(pieces[0]);
  for (let index = 1; index < pieces.length; index++) {
    const shifted = b.binary('G_SHL', extend(pieces[index]), index * pieces[0].type.bits);
    const isResult = index === pieces.length - 1 && wide === to.type;
    packed = b.op('G_OR', b.register(isResult ? to : wide), packed, shifted);
  }
  if (packed !== to) takeLowBits(b, to, packed);
}

/** Defines each piece with a shift of the integer `whole` and a truncation. */
export function unpack(b: Builder, pieces: readonly Register[], whole: Register): void {
  pieces.forEach((piece, index) => {
    takeLowBits(b, piece, index === 0 ? whole : b.binary('G_LSHR', whole, index * piece.type.bits));
  });
}

function takeLowBits(b: Builder, to: Register, integer: Register): void {
  if (to.type.bits === integer.type.bits) b.cast(to, integer);
  else if (to.type.isScalar) b.op('G_TRUNC', to, integer);
  else b.cast(to, b.op('G_TRUNC', scalar(to.type.bits), integer));
}
