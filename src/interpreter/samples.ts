/** Numbers worth trying: the edges of a type, small ones, and now and then any at all. */
import type { FloatType, IntegerType } from '../core/ir/types';
import { encodeFloat, floatOfNumber, type FloatFormat } from '../core/numeric/float';
import { QUIET_NAN } from '../core/numeric/float-arithmetic';
import { signedMax, signedMin, wrap } from '../core/numeric/integer';
import type { Random } from '../core/support/random';

export function sampleNumber(random: Random, type: IntegerType | FloatType): bigint {
  return type.kind === 'float'
    ? sampleFloat(random, type.format)
    : sampleInteger(random, type.width);
}

function sampleInteger(random: Random, width: number): bigint {
  const kind = random.below(10);
  if (kind < 4) return wrap(BigInt(random.below(kind < 2 ? 3 : 20) - (kind === 3 ? 8 : 0)), width);
  if (kind < 7) {
    const [lowest, highest] = [signedMin(width), signedMax(width)];
    return wrap(
      random.pick([0n, -1n, -1n, -2n, lowest, lowest + 1n, highest, highest - 1n]),
      width,
    );
  }
  if (kind < 8) return wrap((1n << BigInt(random.below(width))) - BigInt(random.below(2)), width);
  return random.bits(kind < 9 ? 1 + random.below(width) : width);
}

const NOTABLE_FLOATS = [0, 0, 1, 2, 0.5, 0.1, 3, 1.5, 2 ** 31, 2 ** 63, Infinity];

function sampleFloat(random: Random, format: FloatFormat): bigint {
  const encode = (value: number): bigint => encodeFloat(format, floatOfNumber(value));
  const sign = random.chance(0.4) ? signedMin(format.width) : 0n;
  const kind = random.below(10);
  if (kind < 4) return sign | encode(random.pick(NOTABLE_FLOATS));
  if (kind < 5) {
    const quiet = encodeFloat(format, QUIET_NAN);
    return random.chance(0.6)
      ? quiet
      : sign | random.pick([quiet, quiet + 1n, encode(Infinity) + 1n]);
  }
  // Not every bit pattern of the wider formats is a value.
  if (kind < 8 || format.width > 64) return sign | encode(random.below(100_000) / 100);
  if (kind < 9) return sign | random.pick([1n, encode(Infinity) - 1n]);
  return random.bits(format.width);
}
