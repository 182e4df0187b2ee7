/**
 * Integer division. The hardware has none, so it multiplies by 2^n / y, estimated in floating point
 * and improved by Newton's method. That quotient is at most two too small, so two rounds of
 * correction follow.
 */
import type { Register } from '../../instruction';
import type { Expansion } from '../../legalize/actions/action';
import type { Builder } from '../../legalize/builder';
import { FloatBuilder } from '../../legalize/float-builder';
import { s1, s32, s64 } from '../register-types';

/** The registers to define. Either may be unwanted. */
interface Results {
  readonly quotient?: Register;
  readonly remainder?: Register;
}

/** Just under 2^32 and 2^64, so that an estimate made with them is never too large. */
const WORD_SCALE = 2 ** 32 - 2 ** 9;
const LONG_SCALE = 2 ** 64 - 2 ** 42;
const WORD = 2 ** 32;

function divideWords(b: Builder, x: Register, y: Register, results: Results): void {
  const f = new FloatBuilder(b, s32);
  const inverse = f.op('G_AMDGPU_RCP_IFLAG', f.op('G_UITOFP', y));
  const rough = f.op('G_FPTOUI', f.multiply(inverse, WORD_SCALE));
  const error = b.binary('G_MUL', b.binary('G_SUB', b.constant(s32, 0), y), rough);
  const reciprocal = b.binary('G_ADD', rough, b.binary('G_UMULH', rough, error));

  let quotient = b.binary('G_UMULH', x, reciprocal);
  let remainder = b.binary('G_SUB', x, b.binary('G_MUL', quotient, y));
  const one = b.constant(s32, 1);
  for (const into of [{}, results] as Results[]) {
    const isShort = b.compare('uge', remainder, y);
    if (results.quotient)
      quotient = b.select(isShort, b.binary('G_ADD', quotient, one), quotient, into.quotient);
    if (into === results && !results.remainder) break;
    remainder = b.select(isShort, b.binary('G_SUB', remainder, y), remainder, into.remainder);
  }
}

/** The low and high words of an estimate of 2^64 / y. */
function roughReciprocal(b: Builder, y: Register): Register[] {
  const f = new FloatBuilder(b, s32);
  const [low, high] = b.unmerge(s32, y).map((word) => f.op('G_UITOFP', word));
  const scaled = f.multiply(
    f.op('G_AMDGPU_RCP_IFLAG', f.op('G_FMAD', high, WORD, low)),
    LONG_SCALE,
  );
  const upper = f.op('G_INTRINSIC_TRUNC', f.multiply(scaled, 1 / WORD));
  return [f.op('G_FMAD', upper, -WORD, scaled), upper].map((word) => f.op('G_FPTOUI', word));
}

function longReciprocal(b: Builder, y: Register): Register {
  let words = roughReciprocal(b, y);
  let reciprocal = b.merge(s64, words);
  const negated = b.binary('G_SUB', b.constant(s64, 0), y);
  for (let round = 0; round < 2; round++) {
    const error = b.binary('G_MUL', negated, reciprocal);
    const step = b.unmerge(s32, b.binary('G_UMULH', reciprocal, error));
    const [low, carry] = b.build('G_UADDO', [s32, s1], [words[0], step[0]]);
    words = [low, b.build('G_UADDE', [s32, s1], [words[1], step[1], carry])[0]];
    reciprocal = b.merge(s64, words);
  }
  return reciprocal;
}

/** A 64-bit difference. Its high word is `pending` less `borrow`, which the next one can start from. */
interface Difference {
  readonly low: Register;
  readonly high: Register;
  readonly pending: Register;
  readonly borrow: Register;
}

function minus(b: Builder, from: Difference, [yLow, yHigh]: readonly Register[]): Difference {
  const [low, borrow] = b.build('G_USUBO', [s32, s1], [from.low, yLow]);
  const [pending] = b.build('G_USUBE', [s32, s1], [from.pending, yHigh, from.borrow]);
  const [high] = b.build('G_USUBE', [s32, s1], [pending, b.constant(s32, 0), borrow]);
  return { low, high, pending, borrow };
}

function isAtLeast(
  b: Builder,
  { low, high }: Difference,
  [yLow, yHigh]: readonly Register[],
): Register {
  const byHigh = b.op('G_SEXT', s32, b.compare('uge', high, yHigh));
  const byLow = b.op('G_SEXT', s32, b.compare('uge', low, yLow));
  return b.compare('ne', b.select(b.compare('eq', high, yHigh), byLow, byHigh), b.constant(s32, 0));
}

function divideLongs(b: Builder, x: Register, y: Register, { quotient, remainder }: Results): void {
  const estimate = b.binary('G_UMULH', x, longReciprocal(b, y));
  const [xLow, xHigh] = b.unmerge(s32, x);
  const [takenLow, takenHigh] = b.unmerge(s32, b.binary('G_MUL', y, estimate));
  const [low, borrow] = b.build('G_USUBO', [s32, s1], [xLow, takenLow]);
  const [high] = b.build('G_USUBE', [s32, s1], [xHigh, takenHigh, borrow]);
  const first = { low, high, pending: b.binary('G_SUB', xHigh, takenHigh), borrow };
  const divisor = b.unmerge(s32, y);
  const second = minus(b, first, divisor);
  const [isShort, isStillShort] = [first, second].map((rest) => isAtLeast(b, rest, divisor));
  const choose = (result: Register, [exact, once, twice]: Register[]): Register =>
    b.select(isShort, b.select(isStillShort, twice, once), exact, result);
  if (quotient) {
    const next = b.binary('G_ADD', estimate, 1);
    choose(quotient, [estimate, next, b.binary('G_ADD', next, 1)]);
  }
  if (remainder) {
    const rests = [first, second, minus(b, second, divisor)];
    choose(
      remainder,
      rests.map((rest) => b.merge(s64, [rest.low, rest.high])),
    );
  }
}

function divideUnsigned(b: Builder, x: Register, y: Register, results: Results): void {
  (x.type === s32 ? divideWords : divideLongs)(b, x, y, results);
}

/** Divides the magnitudes. A remainder has the sign of `x`, and a quotient that of the product. */
function divideSigned(
  b: Builder,
  x: Register,
  y: Register,
  { quotient, remainder }: Results,
): void {
  const { type } = x;
  const toSign = b.constant(s32, type.bits - 1);
  const signs = [x, y].map((value) => b.binary('G_ASHR', value, toSign));
  const sums = [x, y].map((value, index) => b.binary('G_ADD', value, signs[index]));
  const [xSize, ySize] = sums.map((sum, index) => b.binary('G_XOR', sum, signs[index]));
  const sizes = {
    quotient: quotient && b.register(type),
    remainder: remainder && b.register(type),
  };
  divideUnsigned(b, xSize, ySize, sizes);
  const withSign = (result: Register, size: Register, sign: Register): Register =>
    b.op('G_SUB', result, b.binary('G_XOR', size, sign), sign);
  if (quotient && sizes.quotient)
    withSign(quotient, sizes.quotient, b.binary('G_XOR', signs[0], signs[1]));
  if (remainder && sizes.remainder) withSign(remainder, sizes.remainder, signs[0]);
}

export const divideIntegers: Expansion = ({ inst: { opcode, results, sources }, b }) => {
  const isSigned = opcode[2] === 'S';
  const quotient = opcode.includes('DIV') ? results[0] : undefined;
  const remainder = opcode.endsWith('REM') ? results.at(-1) : undefined;
  (isSigned ? divideSigned : divideUnsigned)(b, sources[0], sources[1], { quotient, remainder });
  return `a product with an estimated reciprocal, corrected twice${isSigned ? ', of the magnitudes' : ''}`;
};
