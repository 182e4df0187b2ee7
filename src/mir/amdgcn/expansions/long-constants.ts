/** Multiplying by a constant such as ln 2 with more precision than one float has. */
import type { Register } from '../../instruction';
import type { FloatBuilder } from '../../legalize/float-builder';

export const FLOAT_PRECISION = 24;

function leadingBits(value: number, count: number): number {
  const unit = 2 ** (Math.floor(Math.log2(value)) + 1 - count);
  return Math.floor(value / unit) * unit;
}

/** The first `count` bits of a constant, and a float for as much of the rest as fits. */
export function inTwoParts(value: number, count: number): [head: number, tail: number] {
  const head = leadingBits(value, count);
  return [head, leadingBits(value - head, FLOAT_PRECISION)];
}

/** The rounded product, and what it lacks. */
export function fusedProduct(f: FloatBuilder, x: Register, constant: number): Register[] {
  const [head, tail] = inTwoParts(constant, FLOAT_PRECISION);
  const product = f.multiply(x, head);
  return [product, f.fma(x, tail, f.fma(x, head, f.negate(product)))];
}

/** Without a fast fused multiply-add, products are kept exact by giving each factor half the bits. */
export function halvesOf(f: FloatBuilder, x: Register): Register[] {
  const head = f.b.binary('G_AND', x, -(2 ** (FLOAT_PRECISION / 2)));
  return [head, f.subtract(x, head)];
}
