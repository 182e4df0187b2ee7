/** Saves multiplications: `a*b + a*c` is `a*(b + c)`, and `x*x*x*x` is the square of a square. */
import { Builder } from '../../../core/ir/builder';
import { constantInt, floatOfType } from '../../../core/ir/constants';
import type { BinaryInstruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { negateFloat } from '../../../core/numeric/float-arithmetic';
import { present } from '../../../core/support/invariant';
import { why } from '../../reason';
import { createNegation, emit, familyOf, isInner } from './forms';
import type { State } from './state';
import { runsOf, withTerm, type Improver } from './terms';
import { readTree, writeTree } from './tree';

function oppositeConstant(value: Value): Value | undefined {
  if (value.kind === 'int') return constantInt(value.type, -value.value);
  return value.kind === 'float' ? floatOfType(value.type, negateFloat(value.value)) : undefined;
}

/** Each factor once. A negative constant offers its opposite too. */
function factorsOf(product: Value): Set<Value> {
  const factors = new Set<Value>();
  const waiting = [product];
  for (let value = waiting.pop(); value; value = waiting.pop()) {
    if (isInner(value, 'mul')) {
      waiting.push(value.left, value.right);
      continue;
    }
    factors.add(value);
    const isNegative =
      value.kind === 'int' ? value.signed < 0n : value.kind === 'float' && value.value.negative;
    if (isNegative) factors.add(oppositeConstant(value) ?? value);
  }
  return factors;
}

/** The factor that most of the terms have, if any two share one. */
function commonestFactor(terms: readonly Value[]): { factor: Value; count: number } | undefined {
  const counts = new Map<Value, number>();
  let commonest: { factor: Value; count: number } | undefined;
  for (const term of terms) {
    if (!isInner(term, 'mul')) continue;
    for (const factor of factorsOf(term)) {
      const count = (counts.get(factor) ?? 0) + 1;
      counts.set(factor, count);
      if (count > (commonest?.count ?? 1)) commonest = { factor, count };
    }
  }
  return commonest;
}

export const extractCommonFactor: Improver = (root, terms, state) => {
  if (familyOf(root) !== 'add') return undefined;
  const commonest = commonestFactor(terms);
  if (!commonest) return undefined;
  const { factor, count } = commonest;
  const apply = (): Value[] => {
    const quotients = terms.map((term) =>
      isInner(term, 'mul') ? divide(term, factor, root, state) : undefined,
    );
    const sum = quotients
      .filter((value) => value !== undefined)
      .reduce((a, b) => emit('add', a, b, root, 'reass.add'));
    const product = emit('mul', sum, factor, root, 'reass.mul');
    if (sum.kind === 'instruction') state.again.add(sum);
    state.again.add(product);
    return [product, ...terms.filter((_, at) => !quotients[at])];
  };
  return { reason: why`to take the factor ${factor} out of ${count} terms`, apply };
};

/** Takes the factor out of the product, if it is there. */
function divide(
  product: BinaryInstruction,
  factor: Value,
  root: BinaryInstruction,
  state: State,
): Value | undefined {
  const tree = readTree(product, state, factor);
  const at = tree.terms.findIndex((term) => term === factor || term === oppositeConstant(factor));
  const rest = tree.terms.filter((_, index) => index !== at);
  if (rest.length > 1) writeTree(tree, rest, state);
  else state.again.add(product);
  if (at < 0) return undefined;
  const quotient = rest.length > 1 ? product : rest[0];
  if (tree.terms[at] === factor) return quotient;
  const builder = new Builder(present(product.next, 'what follows a product'));
  builder.debugLocation = root.debugLocation;
  return builder.add(createNegation(quotient, product), 'neg');
}

/** With fewer repeated factors than this, squaring saves nothing. */
const MIN_TO_SQUARE = 4;

export const squareRepeatedly: Improver = (root, terms, state) => {
  const runs = runsOf(terms);
  const repeated = runs.filter(([, count]) => count > 1);
  const total = repeated.reduce((sum, [, count]) => sum + count, 0);
  if (familyOf(root) !== 'mul' || total < MIN_TO_SQUARE) return undefined;
  const apply = (): Value[] => {
    const powers = repeated.map(([base, count]): Power => [base, count - (count % 2)]);
    powers.sort((a, b) => b[1] - a[1]);
    const leftOver = runs.filter(([, count]) => count % 2 === 1).map(([term]) => term);
    return withTerm(leftOver, multiplyPowers(powers, root, state), state);
  };
  return {
    reason: why`to compute the powers of ${repeated.map(([base]) => base)} by squaring`,
    apply,
  };
};

type Power = [base: Value, exponent: number];

/** The exponents fall along the list, and halve with each call. */
function multiplyPowers(powers: readonly Power[], root: BinaryInstruction, state: State): Value {
  const multiply = (values: readonly Value[]): Value =>
    values.reduceRight((a, b) => emit('mul', a, b, root));
  const merged = [...new Set(powers.map(([, exponent]) => exponent))].map((exponent): Power => {
    const bases = powers.filter((power) => power[1] === exponent).map(([base]) => base);
    const base = multiply(bases);
    if (bases.length > 1 && base.kind === 'instruction') state.again.add(base);
    return [base, exponent];
  });
  const odd = merged.filter(([, exponent]) => exponent % 2 === 1).map(([base]) => base);
  const halves = merged
    .filter(([, exponent]) => exponent > 1)
    .map(([base, exponent]): Power => [base, exponent >> 1]);
  if (halves.length === 0) return multiply(odd);
  const half = multiplyPowers(halves, root, state);
  return multiply([...odd, half, half]);
}
