/** The simplifier against the plain meaning of each operator, and the solver's text against both. */
import { expect, test } from 'vitest';
import { bitwise, concat, extract, resize, shift } from '../../../src/check/proof/terms/bits';
import { below, equal, less } from '../../../src/check/proof/terms/compare';
import { divide, overflows } from '../../../src/check/proof/terms/division';
import {
  isCostly,
  lemmasAbout,
  lemmasAboutOrder,
  lemmasBetween,
  withoutRemainders,
} from '../../../src/check/proof/terms/lemmas';
import { arithmetic } from '../../../src/check/proof/terms/floats';
import { and, anyOf, ite, not, or, xor } from '../../../src/check/proof/terms/logic';
import { assuming, propagate, rewrite } from '../../../src/check/proof/terms/rewrite';
import { Script } from '../../../src/check/proof/terms/smt-lib';
import { add, choose, multiply, subtract } from '../../../src/check/proof/terms/sums';
import * as terms from '../../../src/check/proof/terms/term';
import { floatType } from '../../../src/core/ir/types';
import { Random } from '../../../src/core/support/random';
import { solveInProcess } from '../../../src/in-process-solver';
import { sampleNumber } from '../../../src/interpreter/samples';

const { constant, enterTable, node, subterms, TermTable, unknown } = terms;
type Term = terms.Term;
type Values = Record<string, bigint>;
/** A term, and what it should come to, worked out with no terms at all. */
type Sample = [Term, (values: Values) => bigint];

const RUNS = Number(process.env.RUNS ?? 1);
const WIDTHS = [1, 2, 3, 6];
const signed = (value: bigint, width: number) => BigInt.asIntN(width, value);

function quotient(op: string, a: bigint, b: bigint) {
  if (b !== 0n) return op.endsWith('div') ? a / b : a % b;
  return op.endsWith('rem') ? a : a < 0n ? 1n : -1n;
}

function number(random: Random, width: number, depth: number): Sample {
  const [term, meaning] = rawNumber(random, width, depth);
  return [term, (values) => BigInt.asUintN(width, meaning(values))];
}

function rawNumber(random: Random, width: number, depth: number): Sample {
  const kind = depth === 0 ? random.below(3) : random.below(18);
  if (kind < 2) {
    const name = `${'xy'[kind]}${width}`;
    return [unknown(name, width), (values) => values[name]];
  }
  if (kind === 2) {
    const value = random.pick([0n, 1n, -1n, 2n, 1n << BigInt(width - 1), random.bits(width)]);
    return [constant(value, width), () => value];
  }
  const [[a, x], [b, y]] = [0, 1].map(() => number(random, width, random.below(depth)));
  const other = random.pick(WIDTHS);
  switch (kind) {
    case 3:
      return [add(a, b), (v) => x(v) + y(v)];
    case 4:
      return [subtract(a, b), (v) => x(v) - y(v)];
    case 5:
      return [multiply(a, b), (v) => x(v) * y(v)];
    case 6:
      return [bitwise('bvand', [a, b]), (v) => x(v) & y(v)];
    case 7:
      return [bitwise('bvor', [a, b]), (v) => x(v) | y(v)];
    case 8:
      return [bitwise('bvxor', [a, b]), (v) => x(v) ^ y(v)];
    case 9: {
      const op = random.pick(['bvshl', 'bvlshr', 'bvashr'] as const);
      const left = (v: Values) => (op === 'bvashr' ? signed(x(v), width) : x(v));
      return [shift(op, a, b), (v) => left(v) << (op === 'bvshl' ? y(v) : -y(v))];
    }
    case 10: {
      const op = random.pick(['bvudiv', 'bvurem', 'bvsdiv', 'bvsrem'] as const);
      const read = (value: bigint) => (op[2] === 's' ? signed(value, width) : value);
      return [divide(op, a, b), (v) => quotient(op, read(x(v)), read(y(v)))];
    }
    case 11:
    case 12: {
      const [c, z] = number(random, other, depth - 1);
      return [resize(c, width, kind === 12), (v) => (kind === 12 ? signed(z(v), other) : z(v))];
    }
    case 13: {
      const low = random.below(width + 1);
      const both = (v: Values) => (x(v) << BigInt(width)) | y(v);
      return [extract(concat([a, b]), low, width), (v) => both(v) >> BigInt(low)];
    }
    case 14: {
      const isSigned = random.chance(0.5);
      const read = (value: bigint) => (isSigned ? signed(value, width) : value);
      const isLess = (isSigned ? less : below)(a, b);
      return [choose(isLess, a, b), (v) => (read(x(v)) < read(y(v)) ? x(v) : y(v))];
    }
    case 15: {
      const [c, z] = condition(random, depth - 1);
      const flipped = choose(c, subtract(constant(0, width), a), a);
      return [multiply(flipped, b), (v) => (z(v) ? -x(v) : x(v)) * y(v)];
    }
    default: {
      const [c, z] = condition(random, depth - 1);
      return [choose(c, a, b), (v) => (z(v) ? x(v) : y(v))];
    }
  }
}

function condition(random: Random, depth: number): Sample {
  const kind = random.below(depth === 0 ? 4 : 9);
  if (kind >= 4) {
    const [[a, x], [b, y], [c, z]] = [0, 1, 2].map(() => condition(random, random.below(depth)));
    return random.pick<Sample>([
      [and(a, b, c), (v) => x(v) & y(v) & z(v)],
      [or(a, b), (v) => x(v) | y(v)],
      [and(a, not(b)), (v) => x(v) & (1n - y(v))],
      [xor(a, b), (v) => x(v) ^ y(v)],
      [ite(a, b, c), (v) => (x(v) ? y(v) : z(v))],
    ]);
  }
  const width = random.pick(WIDTHS);
  const [[a, x], [b, y]] = [depth, random.below(depth + 1)].map((d) => number(random, width, d));
  if (kind === 0) return [equal(a, b), (v) => BigInt(x(v) === y(v))];
  if (kind === 1) return [below(a, b), (v) => BigInt(x(v) < y(v))];
  if (kind === 2) return [less(a, b), (v) => BigInt(signed(x(v), width) < signed(y(v), width))];
  const [opcode, isSigned] = [random.pick(['add', 'sub', 'mul'] as const), random.chance(0.5)];
  const read = (value: bigint) => (isSigned ? signed(value, width) : BigInt.asUintN(width, value));
  const exact = (p: bigint, q: bigint) => ({ add: p + q, sub: p - q, mul: p * q })[opcode];
  const wraps = (result: bigint) => BigInt(read(result) !== result);
  return [overflows(opcode, a, b, isSigned), (v) => wraps(exact(read(x(v)), read(y(v))))];
}

function someValues(random: Random): Values {
  const names = WIDTHS.flatMap((width) => [`x${width}`, `y${width}`]);
  return Object.fromEntries(names.map((name) => [name, random.bits(Number(name[1]))]));
}

function valueOf(term: Term, values: Values) {
  const [result] = rewrite([term], ({ op, name, width }) =>
    op === 'unknown' ? constant(values[name], width) : undefined,
  );
  return result.op === 'constant' ? result.value : undefined;
}

test('simplification keeps the meaning of a term', { timeout: 60_000 * RUNS }, () => {
  for (let seed = 0; seed < 3000 * RUNS; seed++) {
    enterTable(new TermTable(Infinity));
    const random = new Random(seed);
    const [[premise, holds], [claim, isTrue]] = [2, 4].map((depth) => condition(random, depth));
    const [value, meaning] = number(random, 6, 4);
    const both = and(premise, claim);
    const forms = [both, propagate(both), withoutRemainders(both, () => true)];
    const [assumed] = assuming(premise, [value]);
    const parts = subterms([both, value]);
    const costly = parts.filter(isCostly);
    const lemmas = [
      costly.flatMap(lemmasAbout),
      lemmasBetween(costly),
      lemmasAboutOrder(parts),
    ].flat();
    for (let round = 0; round < 8; round++) {
      const values = someValues(random);
      const found = [...forms, value, holds(values) ? assumed : value, ...lemmas];
      const wanted = [
        ...forms.map(() => holds(values) & isTrue(values)),
        meaning(values),
        meaning(values),
        ...lemmas.map(() => 1n),
      ];
      expect(
        found.map((term) => valueOf(term, values)),
        `seed ${seed}`,
      ).toEqual(wanted);
    }
  }
});

test('the lemmas about floats hold', () => {
  const { format } = floatType('half');
  enterTable(new TermTable(Infinity));
  const [x, y] = ['x', 'y'].map((name) => unknown(name, format.width));
  const results = [
    ...(['fadd', 'fmul', 'fdiv'] as const).map((operator) => arithmetic(operator, format, [x, y])),
    ...(['sqrt', 'floor', 'round'] as const).map((operator) => arithmetic(operator, format, [x])),
  ];
  const lemmas = subterms(results).filter(isCostly).flatMap(lemmasAbout);
  const random = new Random(1);
  for (let round = 0; round < 300 * RUNS; round++) {
    const [a, b] = [0, 1].map(() => sampleNumber(random, floatType('half')));
    const found = lemmas.map((lemma) => valueOf(lemma, { x: a, y: b }));
    expect(found, `${a} and ${b}`).toEqual(lemmas.map(() => 1n));
  }
});

test('Z3 reads each term as it is meant', { timeout: 60_000 * RUNS }, async () => {
  for (let seed = 0; seed < 40 * RUNS; seed++) {
    enterTable(new TermTable(Infinity));
    const random = new Random(seed);
    const values = someValues(random);
    // Nodes that are not simplified, so that it is the solver that does the work.
    const is = (term: Term, value: bigint) => node('=', 0, [term, constant(value, term.width)]);
    const given = Object.entries(values).map(([name, value]) =>
      is(unknown(name, Number(name[1])), value),
    );
    const samples = Array.from({ length: 25 }, () => number(random, 6, 4));
    const isWrong = anyOf(samples.map(([term, meaning]) => not(is(term, meaning(values)))));
    const { text } = new Script(node('and', 0, [...given, isWrong]), () => false);
    const answer = await solveInProcess(`${text}\n(check-sat-using (then simplify bit-blast sat))`);
    expect(answer.trim(), `seed ${seed}`).toBe('unsat');
  }
});
