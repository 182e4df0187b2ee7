/** Statements of several integer operations, in the shapes that rewrite rules look for. */
import {
  ALWAYS_DEFINED,
  ASSOCIATIVE,
  binary,
  compare,
  eitherWay,
  FLAGS,
  MIN_MAX,
  operandOf,
  operate,
  variableOf,
  workingType,
  WRAPS,
} from './arithmetic';
import type { Body } from './body';
import { integerConstant, type NumberType } from './types';

/** A small expression in only two values, as algebraic identities are: `(a | b) & ~a`. */
export function identity(body: Body): string {
  const { random } = body;
  const type = workingType(body);
  const terms = [variableOf(body), operandOf(body)];
  for (let left = 2 + random.below(2); left > 0; left--) {
    const [newest, other] = [terms[terms.length - 1], random.pick(terms.slice(0, -1))];
    const kind = random.below(8);
    if (kind === 0) terms.push(operate(body, 'xor', other, integerConstant(random, type, -1)));
    else if (kind === 1) terms.push(operate(body, 'sub', integerConstant(random, type, 0), other));
    else terms.push(eitherWay(body, random.pick(ALWAYS_DEFINED), newest, other));
  }
  const result = terms[terms.length - 1];
  return random.chance(0.3) ? compare(body, type, result, random.pick(terms)) : result;
}

/** `((a + 1) + b) + 2`, often with the same promise on every link. */
export function chain(body: Body): string {
  const { random } = body;
  const opcode = random.pick(ASSOCIATIVE);
  const flags = random.chance(0.5) ? body.flags(FLAGS[opcode] ?? [], 0.55) : undefined;
  let value = variableOf(body);
  for (let left = 2 + random.below(2); left > 0; left--) {
    const other = random.chance(0.4) ? body.constant(workingType(body)) : operandOf(body);
    const isDifference = opcode === 'add' && random.chance(0.15);
    value = eitherWay(body, isDifference ? 'sub' : opcode, value, other, flags);
  }
  return value;
}

/** `(a + 3) + 4` or `(a * 2) & 1`: what a peephole rule folds into one step. */
export function twoConstants(body: Body): string {
  const { random } = body;
  const type = workingType(body);
  const inner = random.chance(0.55) ? 'add' : random.pick(ALWAYS_DEFINED);
  const outer = random.chance(0.75) ? inner : random.pick(ALWAYS_DEFINED);
  // Both flags together make most results poison, and then nothing shows.
  const flagsOf = (opcode: string): string =>
    FLAGS[opcode] === WRAPS ? random.pick(['', '', 'nsw ', 'nsw ', 'nuw ', 'nuw nsw ']) : '';
  return [inner, outer].reduce((value, opcode) => {
    return operate(body, opcode, value, body.constant(type), flagsOf(opcode));
  }, body.safeVariable(type));
}

/** `a + b` and then `(a + c) + b`, or `a * b + a * c`: work that is shared only once regrouped. */
export function regrouped(body: Body): string {
  const { random } = body;
  const [a, b, c] = [variableOf(body), operandOf(body), operandOf(body)];
  if (random.chance(0.25)) {
    const [outer, inner] = random.pick([
      ['add', 'mul'],
      ['sub', 'mul'],
      ['or', 'and'],
      ['xor', 'and'],
    ]);
    return operate(body, outer, eitherWay(body, inner, a, b), eitherWay(body, inner, a, c));
  }
  const opcode = random.pick(['add', 'add', 'mul', random.pick(MIN_MAX), random.pick(ASSOCIATIVE)]);
  eitherWay(body, opcode, a, b);
  return eitherWay(body, opcode, eitherWay(body, opcode, a, c), b);
}

/** Computes again something that is already known. */
export function repeat(body: Body): string {
  const known = body.locals.filter(({ again }) => again);
  if (known.length === 0) return binary(body);
  const { type, again } = body.random.pick(known);
  return again ? body.define(type, again(), again) : binary(body);
}

/** The constant that a min or max leaves every value alone with, and the one that always wins. */
function endsOf(opcode: string, { width }: NumberType): [identity: bigint, absorbing: bigint] {
  const lowest = opcode.startsWith('u') ? 0n : 1n << BigInt(width - 1);
  return opcode.endsWith('max') ? [lowest, lowest - 1n] : [lowest - 1n, lowest];
}

/** A chain of min and max, mostly of one kind, with its operands in no particular order. */
export function minMax(body: Body): string {
  const { random } = body;
  const type = workingType(body);
  const usual = random.pick(MIN_MAX);
  const terms = [variableOf(body), variableOf(body)];
  let value = variableOf(body);
  for (let left = 2 + random.below(3); left > 0; left--) {
    const opcode = random.chance(0.7) ? usual : random.pick(MIN_MAX);
    const [neutral, absorbing] = endsOf(opcode, type);
    const end = integerConstant(random, type, random.chance(0.7) ? neutral : absorbing);
    const constant = random.chance(0.6) ? end : body.constant(type);
    const other = random.chance(0.35) ? constant : random.pick(terms);
    terms.push(value);
    const [a, b] = random.chance(0.5) ? [value, other] : [other, value];
    value = operate(body, opcode, a, b);
  }
  return value;
}
