import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeFloat, floatOfNumber } from '../../src/core/numeric/float';
import { ones } from './support/bits';
import { evaluate } from './support/evaluate';
import { formatOf } from './support/floats';
import { fileOf, functionOf, legalized } from './support/machine';

const RUNS = 40 * Number(process.env.RUNS ?? 1);
const SEED = Number(process.env.SEED ?? 7);
const CPUS = ['tahiti', 'fiji', 'gfx942', 'gfx1100'];
const WIDTHS = [16, 32, 64];

const anyBits = (width: number) => fc.noBias(fc.bigInt(0n, ones(width)));
const encoded = (width: number) => (number: number) =>
  encodeFloat(formatOf(width), floatOfNumber(number));
const SPECIAL = [0, -0, 1, -1, 0.5, -0.5, 2.5, Infinity, -Infinity, NaN];

/** Numbers of a few bits, which meet ties, and of many, within `2 ** ±range`. */
function moderate(width: number, range: number) {
  const significand = fc.oneof(
    fc.integer({ min: -64, max: 64 }).map((n) => n / 32),
    fc.noBias(fc.integer()).map((n) => Math.sin(n) * 2),
  );
  const numbers = fc
    .tuple(significand, fc.noBias(fc.integer({ min: -range, max: range })))
    .map(([x, power]) => x * 2 ** power);
  return fc
    .oneof({ weight: 5, arbitrary: numbers }, { weight: 1, arbitrary: fc.constantFrom(...SPECIAL) })
    .map(encoded(width));
}

const floats = (width: number) =>
  fc.oneof(
    anyBits(width),
    moderate(width, 6),
    moderate(width, 66),
    anyBits(formatOf(width).fractionBits),
  );
const integers = (width: number) =>
  fc
    .tuple(anyBits(width), fc.noBias(fc.nat(width - 1)), fc.boolean())
    .map(([bits, shift, negative]) => {
      return ((negative ? -1n : 1n) * (bits >> BigInt(shift))) & ones(width);
    });

/** One instruction, with an operand in each pair of registers. */
function fileWith(opcode: string, results: number[], operands: number[]) {
  const inputs = operands.flatMap((width, at) => [
    `%wide${at}:_(s64) = COPY $vgpr${2 * at}_vgpr${2 * at + 1}`,
    `%in${at}:_(s${width}) = ${width === 64 ? 'COPY' : 'G_TRUNC'} %wide${at}`,
  ]);
  const defined = results.map((width, at) => `%out${at}:_(s${width})`).join(', ');
  const used = results.map((_, at) => `implicit %out${at}`).join(', ');
  return fileOf([
    ...inputs,
    `${defined} = G_${opcode} ${operands.map((_, at) => `%in${at}`).join(', ')}`,
    `S_NOP 0, ${used}`,
  ]);
}

/** The first input on which legalizing changes a result by more than `slack` last places. */
function difference(
  opcode: string,
  results: number[],
  operands: number[],
  values: fc.Arbitrary<bigint>[],
  slack = 0n,
) {
  const text = fileWith(opcode, results, operands);
  const original = functionOf(text);
  const cases = fc.sample(fc.tuple(...values), { seed: SEED, numRuns: RUNS }).map((inputs) => {
    const words = inputs.flatMap((bits) => [bits & ones(32), bits >> 32n]);
    return { inputs, words, expected: evaluate(original, words).outputs };
  });
  for (const cpu of CPUS) {
    const { fn, failure } = legalized(text, cpu);
    if (failure) return failure;
    for (const { inputs, words, expected } of cases) {
      const actual = evaluate(fn, words).outputs;
      const distances = expected.map(
        ({ value, open }, at) => (actual[at].value & ~open) - (value & ~open),
      );
      if (distances.some((each) => each > slack || -each > slack))
        return { cpu, text, inputs, expected, actual };
    }
  }
  return undefined;
}

const UNARY =
  'FSQRT FFLOOR FCEIL FRINT INTRINSIC_TRUNC INTRINSIC_ROUND INTRINSIC_ROUNDEVEN FCANONICALIZE';

test.each(UNARY.split(' '))('G_%s keeps its exact result', (opcode) => {
  for (const width of WIDTHS)
    expect(difference(opcode, [width], [width], [floats(width)])).toBeUndefined();
});

test.each('FADD FSUB FMUL FCOPYSIGN FMINNUM FMAXNUM FMINIMUM FMAXIMUM'.split(' '))(
  'G_%s keeps its exact result',
  (opcode) => {
    for (const width of WIDTHS)
      expect(
        difference(opcode, [width], [width, width], [floats(width), floats(width)]),
      ).toBeUndefined();
  },
);

test('a quotient is rounded correctly', () => {
  for (const width of WIDTHS) {
    const operand = width === 16 ? floats(width) : moderate(width, 30);
    expect(difference('FDIV', [width], [width, width], [operand, operand])).toBeUndefined();
  }
});

test('comparisons, scaling and splitting keep their results', () => {
  for (const width of WIDTHS) {
    expect(
      difference('FCMP floatpred(ule),', [1], [width, width], [floats(width), floats(width)]),
    ).toBeUndefined();
    expect(
      difference('FLDEXP', [width], [width, 32], [floats(width), integers(32)]),
    ).toBeUndefined();
    expect(difference('FFREXP', [width, 32], [width], [floats(width)])).toBeUndefined();
  }
});

test('a conversion between floats rounds once', () => {
  expect(
    difference('FPTRUNC', [16], [64], [fc.oneof(floats(64), moderate(64, 26))]),
  ).toBeUndefined();
  // Just past a tie, which rounding to a float first would turn into the tie.
  expect(
    difference(
      'FPTRUNC',
      [16],
      [64],
      [fc.nat(1023).map((n) => encoded(64)(1 + (n + 0.5) / 1024) + 1n)],
    ),
  ).toBeUndefined();
  expect(difference('FPEXT', [64], [16], [floats(16)])).toBeUndefined();
});

test.each([1, 8, 16, 33, 64])('conversions to and from s%i keep their results', (bits) => {
  for (const width of WIDTHS) {
    for (const opcode of ['SITOFP', 'UITOFP'])
      expect(difference(opcode, [width], [bits], [integers(bits)])).toBeUndefined();
    for (const opcode of ['FPTOSI', 'FPTOUI', 'LROUND', 'INTRINSIC_LRINT']) {
      expect(difference(opcode, [bits], [width], [moderate(width, bits)])).toBeUndefined();
    }
  }
});

test.each(['SDIV', 'UDIV', 'SREM', 'UREM'])(
  'G_%s is exact, though it starts from a float',
  (opcode) => {
    for (const bits of [32, 64])
      expect(
        difference(opcode, [bits], [bits, bits], [integers(bits), integers(bits)]),
      ).toBeUndefined();
  },
);

test.each('FLOG FLOG2 FLOG10 FEXP FEXP2 FEXP10'.split(' '))(
  'G_%s is off by at most two last places',
  (opcode) => {
    for (const width of [16, 32])
      expect(
        difference(opcode, [width], [width], [fc.oneof(floats(width), moderate(width, 7))], 2n),
      ).toBeUndefined();
  },
);
