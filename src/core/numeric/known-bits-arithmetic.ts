/** What is known of the bits of a result, given what is known of the operands' bits. */
import {
  allOnes,
  countTrailingZeros,
  isPowerOfTwo,
  toSigned,
  type IntegerOperation,
} from './integer';
import { KnownBits } from './known-bits';
import { computeRange, saturateRanges, type NoWrap } from './range-arithmetic';

export function computeKnownBits(
  operation: IntegerOperation,
  a: KnownBits,
  b: KnownBits,
  noWrap: NoWrap = {},
): KnownBits {
  switch (operation) {
    case 'and':
    case 'or':
    case 'xor':
      return a[operation](b);
    case 'add':
    case 'sub':
    case 'mul':
      return wrappingBits(operation, a, b, noWrap);
    case 'shl':
    case 'lshr':
    case 'ashr':
      return shiftedBits(operation, a, b, noWrap);
    case 'udiv':
    case 'sdiv': {
      const signedness = operation === 'sdiv' ? 'signed' : 'unsigned';
      return KnownBits.ofRange(computeRange(operation, a.range(signedness), b.range(signedness)));
    }
    case 'urem':
    case 'srem':
      return remainderBits(operation, a, b);
  }
}

function wrappingBits(
  operation: 'add' | 'sub' | 'mul',
  a: KnownBits,
  b: KnownBits,
  noWrap: NoWrap,
): KnownBits {
  if (a.isUnknown && b.isUnknown) return a;
  let bits: KnownBits;
  if (operation === 'mul') bits = productBits(a, b);
  else bits = operation === 'add' ? sumBits(a, b, 0n) : sumBits(a, b.not(), 1n);
  // Twice a negative number, or more, would wrap as unsigned.
  const doubles = operation === 'mul' && [a, b].some((x) => x.isNonNegative && x.one > 1n);
  if (doubles && noWrap.signed && noWrap.unsigned) bits = bits.withSign(false);
  for (const signedness of ['signed', 'unsigned'] as const) {
    if (!noWrap[signedness]) continue;
    const range = saturateRanges(operation, a.range(signedness), b.range(signedness), signedness);
    bits = bits.both(KnownBits.ofRange(range));
  }
  // A contradiction means that it always overflows. Any value may stand for poison.
  return bits.isContradictory ? KnownBits.constant(a.width, 0n) : bits;
}

/**
 * A carry is known if it is the same in the least and in the greatest possible sum. A bit of the
 * sum is known if the carry into it and both operands' bits are.
 */
function sumBits(a: KnownBits, b: KnownBits, carry: bigint): KnownBits {
  const inBoth = (a.zero | a.one) & (b.zero | b.one);
  if (inBoth === 0n) return KnownBits.unknown(a.width);
  const least = a.one + b.one + carry;
  const greatest = a.possibleOnes + b.possibleOnes + carry;
  const known = inBoth ^ (inBoth & (least ^ greatest));
  const one = least & known;
  return new KnownBits(a.width, known ^ one, one);
}

/** The low bits of a product depend only on the low bits of its factors. */
function productBits(a: KnownBits, b: KnownBits): KnownBits {
  const { width } = a;
  const knownLow = (bits: KnownBits): number =>
    countTrailingZeros(bits.one ^ bits.possibleOnes, width);
  const count = Math.min(width, knownLow(a) + b.trailingZeros, knownLow(b) + a.trailingZeros);
  const [low, mask] = [a.one * b.one, allOnes(count)];
  const bits = new KnownBits(width, ~low & mask, low & mask);
  const greatest = a.possibleOnes * b.possibleOnes;
  if (greatest > allOnes(width)) return bits;
  return bits.withLeadingZeros(KnownBits.constant(width, greatest).leadingZeros);
}

/** Trying each amount in turn costs too much for an integer wider than this. */
const MAX_SHIFTS_TRIED = 256;

/** What all the possible shift amounts agree on. */
function shiftedBits(
  operation: 'shl' | 'lshr' | 'ashr',
  a: KnownBits,
  amounts: KnownBits,
  noWrap: NoWrap,
): KnownBits {
  const { width } = a;
  if (operation === 'ashr' && a.isUnknown && amounts.one < width && !amounts.isContradictory)
    return a;
  const first = Number(amounts.one);
  const last = Math.min(width - 1, Number(amounts.possibleOnes));
  if (last - first > MAX_SHIFTS_TRIED) return KnownBits.unknown(width);
  let bits: KnownBits | undefined;
  for (let amount = first; amount <= last && !bits?.isUnknown; amount++) {
    if (!amounts.admits(BigInt(amount))) continue;
    const shifted = shiftedBy(operation, a, amount, noWrap);
    if (!shifted.isContradictory) bits = bits?.either(shifted) ?? shifted;
  }
  return bits ?? KnownBits.constant(width, 0n);
}

function shiftedBy(
  operation: 'shl' | 'lshr' | 'ashr',
  a: KnownBits,
  amount: number,
  noWrap: NoWrap,
): KnownBits {
  const { width } = a;
  const places = BigInt(amount);
  if (operation === 'ashr') return a.rearranged((bits) => toSigned(bits, width) >> places);
  if (operation === 'lshr') return a.rearranged((bits) => bits >> places).withLeadingZeros(amount);
  let bits = a.rearranged((value) => value << places).withZeros(allOnes(amount));
  if (!noWrap.unsigned && !noWrap.signed) return bits;
  const lost = a.rearranged((value) => value >> BigInt(width - amount));
  // With `nsw`, the bits that fall off all equal the new sign bit; with `nuw` they are all 0.
  if (noWrap.unsigned && lost.one !== 0n) return bits.withZeros(1n).withOnes(1n);
  if (!noWrap.signed) return bits;
  if (lost.zero !== 0n || (noWrap.unsigned && amount > 0)) bits = bits.withSign(false);
  return lost.one === 0n ? bits : bits.withSign(true);
}

/** Where nothing is left over, the trailing zeros of the divisor come off those of the dividend. */
export function exactQuotientBits(a: KnownBits, b: KnownBits): KnownBits {
  const { width } = a;
  const unknown = KnownBits.unknown(width);
  const [mostOfA, mostOfB] = [a, b].map(({ one }) => countTrailingZeros(one, width));
  if (mostOfA === 0) return unknown.withOnes(1n);
  const fewest = a.trailingZeros - mostOfB;
  if (fewest < 0) return unknown;
  const isExact = mostOfA < width && fewest === mostOfA - b.trailingZeros;
  return unknown.withZeros(allOnes(fewest)).withOnes(isExact ? 1n << BigInt(fewest) : 0n);
}

function remainderBits(operation: 'urem' | 'srem', a: KnownBits, b: KnownBits): KnownBits {
  const { width } = a;
  // Taking away multiples of the divisor cannot change the bits below its lowest 1.
  const kept = b.onlyValue === 0n ? 0n : allOnes(b.trailingZeros);
  const bits = a.rearranged((value) => value & kept);
  const byPowerOfTwo = isPowerOfTwo(b.onlyValue ?? 0n);
  if (operation === 'urem' || a.isNonNegative) {
    if (byPowerOfTwo) return bits.withZeros(~kept);
    const room = operation === 'urem' ? b.leadingZeros : b.signBits;
    return bits.withLeadingZeros(Math.max(a.leadingZeros, room));
  }
  if (byPowerOfTwo && bits.zero === kept) return KnownBits.constant(width, 0n);
  if (!a.isNegative || bits.one === 0n) return bits;
  return bits.withOnes(
    byPowerOfTwo ? ~kept : ~allOnes(width - Math.max(a.leadingOnes, b.signBits)),
  );
}
