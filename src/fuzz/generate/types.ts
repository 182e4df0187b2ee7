/** The types that generated code computes with, and their constants, as text. */
import type { Random } from '../../core/support/random';

export interface NumberType {
  /** As it is written: `<2 x i8>`. */
  readonly text: string;
  /** As it ends the name of an intrinsic: `v2i8`. */
  readonly suffix: string;
  readonly isFloat: boolean;
  /** Of one lane, in bits. */
  readonly width: number;
  /** 1 for a scalar. */
  readonly lanes: number;
}

const made = new Map<string, NumberType>();

/** Each is made once, so `===` compares them. */
function numberType(isFloat: boolean, width: number, lanes: number): NumberType {
  const suffix = `${lanes > 1 ? `v${lanes}` : ''}${isFloat ? 'f' : 'i'}${width}`;
  const known = made.get(suffix);
  if (known) return known;
  const float = width === 32 ? 'float' : 'double';
  const scalar = isFloat ? float : `i${width}`;
  const text = lanes > 1 ? `<${lanes} x ${scalar}>` : scalar;
  const type = { text, suffix, isFloat, width, lanes };
  made.set(suffix, type);
  return type;
}

export function integer(width: number, lanes = 1): NumberType {
  return numberType(false, width, lanes);
}

export function float(width: 32 | 64, lanes = 1): NumberType {
  return numberType(true, width, lanes);
}

export function laneOf({ isFloat, width }: NumberType): NumberType {
  return numberType(isFloat, width, 1);
}

export function bytesOf({ width, lanes }: NumberType): number {
  return Math.ceil((width * lanes) / 8);
}

export const BOOLEAN = integer(1);

/** The constant with `lane()` in each lane. Most vectors have the same in all. */
export function inEachLane(random: Random, type: NumberType, lane: () => string): string {
  const first = lane();
  if (type.lanes === 1) return first;
  const isSplat = random.chance(0.75);
  const lanes = Array.from({ length: type.lanes }, () => (isSplat ? first : lane()));
  return `<${lanes.map((text) => `${laneOf(type).text} ${text}`).join(', ')}>`;
}

export function integerText({ width }: NumberType, value: bigint | number): string {
  const signed = BigInt.asIntN(width, BigInt(value));
  return width === 1 ? String(signed !== 0n) : String(signed);
}

export function integerConstant(random: Random, type: NumberType, value: bigint | number): string {
  return inEachLane(random, type, () => integerText(type, value));
}

export function powerOfTwo(random: Random, { width }: NumberType): bigint {
  return 1n << BigInt(random.below(random.chance(0.6) ? Math.min(width, 4) : width));
}

/** Rewrites wait for particular constants: 0, 1, -1, powers of two, masks, the ends of a range. */
export function notableInteger(random: Random, type: NumberType): bigint {
  const kind = random.below(20);
  if (kind < 6) return random.pick([0n, 0n, 1n, 1n, -1n, -1n, 2n]);
  if (kind < 10) return powerOfTwo(random, type);
  if (kind < 12) return powerOfTwo(random, type) - 1n;
  if (kind < 13) return -powerOfTwo(random, type);
  if (kind < 15) return (1n << BigInt(type.width - 1)) - BigInt(random.below(2));
  return kind < 19 ? BigInt(random.below(24) - 8) : random.bits(type.width);
}

const INFINITY = '0x7FF0000000000000';
const NAN = '0x7FF8000000000000';
const FLOATS = [...'0.0 0.0 -0.0 -0.0 1.0 1.0 -1.0 2.0 -2.0 0.5 3.0 4.0'.split(' '), INFINITY, NAN];

export function someConstant(random: Random, type: NumberType): string {
  return inEachLane(random, type, () => {
    if (random.chance(0.015)) return random.pick(['poison', 'undef']);
    return type.isFloat ? random.pick(FLOATS) : integerText(type, notableInteger(random, type));
  });
}
