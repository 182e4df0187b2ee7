/** Products, quotients and remainders in canonical form. */
import { Flag, NO_WRAP } from '../../ir/flags';
import { bitLength, isPowerOfTwo, signedMin, wrap } from '../../numeric/integer';
import { rangesOverflow } from '../../numeric/range-arithmetic';
import {
  flattened,
  hasFlags,
  isAffine,
  isMinusOne,
  isRecurrence,
  NO_SELF_WRAP,
  partsOf,
  signedConstant,
  type Expression,
  type Recurrence,
} from './expressions';
import type { ScalarEvolution } from './index';
import { sorted } from './order';
import { strengthened } from './wrap-flags';

export function buildProduct(
  se: ScalarEvolution,
  operands: readonly Expression[],
  given: number,
): Expression {
  const { width } = operands[0];
  const written = operands.filter(({ constant }) => constant !== 1n);
  if (written.length <= 1) return written[0] ?? operands[0];
  const all = flattened('mul', written);
  const flags = all.length === written.length ? given : 0;
  const scale = wrap(
    all.reduce((product, { constant }) => product * (constant ?? 1n), 1n),
    width,
  );
  const others = sorted(
    se,
    all.filter(({ kind }) => kind !== 'constant'),
  );
  if (scale === 0n || others.length === 0) return se.constant(scale, width);
  const factors = scale === 1n ? others : [se.constant(scale, width), ...others];
  if (factors.length === 1) return factors[0];

  if (se.mayGoDeeper) {
    const isScaling = factors.length === 2 && scale !== 1n;
    const simpler = (isScaling && scaled(se, factors)) || intoRecurrence(se, factors, flags);
    if (simpler) return simpler;
  }
  const product = se.pool.intern('mul', factors[0], factors);
  se.addFlags(product, strengthened(se, 'mul', factors, flags | product.flags));
  return product;
}

function hasConstantPart({ kind, operands }: Expression): boolean {
  return (
    kind === 'constant' || ((kind === 'add' || kind === 'mul') && operands.some(hasConstantPart))
  );
}

/** A constant goes into a sum only where that lets constants meet, or where it negates the sum. */
function scaled(
  se: ScalarEvolution,
  [scale, other]: readonly Expression[],
): Expression | undefined {
  const spread = (): Expression[] => other.operands.map((part) => se.mul([scale, part]));
  if (other.kind === 'add') {
    if (other.operands.length === 2 && hasConstantPart(other)) return se.add(spread());
    const parts = isMinusOne(scale) ? spread() : [];
    return parts.some(({ kind }) => kind !== 'mul') ? se.add(parts) : undefined;
  }
  if (isRecurrence(other) && isMinusOne(scale)) {
    const negates =
      hasFlags(other, Flag.nsw) && !se.range(other, 'signed').has(signedMin(other.width));
    return se.recurrence(
      spread(),
      other.loop,
      other.flags & (NO_SELF_WRAP | (negates ? Flag.nsw : 0)),
    );
  }
  if (other.kind === 'zext' && other.operands[0].kind === 'add') {
    const [sum] = other.operands;
    const narrow = se.constant(scale.constant ?? 0n, sum.width);
    const fits = narrow.constant === scale.constant && sum.operands[0].kind === 'constant';
    if (fits && strengthened(se, 'mul', [narrow, sum], 0) & Flag.nuw) {
      return se.resize('unsigned', se.mul([narrow, sum], Flag.nuw), other.width);
    }
  }
  return other.kind === 'udiv' ? scaledQuotient(se, scale, other) : undefined;
}

/** `8 * (x /u 4)` is `2 * x`, if 4 divides x. */
function scaledQuotient(
  se: ScalarEvolution,
  scale: Expression,
  { operands: [dividend, { constant: divisor }], width }: Expression,
): Expression | undefined {
  const signed = signedConstant(scale) ?? 0n;
  const size = signed < 0n ? -signed : signed;
  if (divisor === undefined || !isPowerOfTwo(divisor) || !isPowerOfTwo(size)) return undefined;
  if (size === 1n || se.trailingZeros(dividend) < bitLength(divisor) - 1) return undefined;
  const result =
    size >= divisor
      ? se.mul([se.constant(size / divisor, width), dividend])
      : se.udiv(dividend, se.constant(divisor / size, width));
  return signed < 0n ? se.negate(result) : result;
}

const MAX_RECURRENCE_LENGTH = 8;

/** `x * {a,+,b}` is `{x * a,+,x * b}`. */
function intoRecurrence(
  se: ScalarEvolution,
  factors: readonly Expression[],
  given: number,
): Expression | undefined {
  for (const [at, recurrence] of factors.entries()) {
    if (!isRecurrence(recurrence)) continue;
    const others = factors.toSpliced(at, 1);
    const fixed = others.filter((factor) => se.isKnownOnEntry(factor, recurrence.loop));
    if (fixed.length > 0) {
      const rest = others.filter((factor) => !fixed.includes(factor));
      const flags = rest.length > 0 ? 0 : given;
      return se.mul([...rest, scaledRecurrence(se, se.mul(fixed), recurrence, flags)]);
    }
    const twin = others.findIndex(({ loop }) => loop === recurrence.loop);
    const length =
      twin === -1 ? Infinity : recurrence.operands.length + others[twin].operands.length - 1;
    if (length > MAX_RECURRENCE_LENGTH) continue;
    const parts = convolved(se, recurrence.operands, others[twin].operands);
    return se.mul([...others.toSpliced(twin, 1), se.recurrence(parts, recurrence.loop)]);
  }
  return undefined;
}

function scaledRecurrence(
  se: ScalarEvolution,
  scale: Expression,
  recurrence: Recurrence,
  given: number,
): Expression {
  let flags = recurrence.flags & strengthened(se, 'mul', [scale, recurrence], given) & NO_WRAP;
  // Each value may fit although the step between two of them does not.
  const fits = (part: Expression): boolean =>
    rangesOverflow('mul', se.range(scale, 'signed'), se.range(part, 'signed'), 'signed') === false;
  if (flags === Flag.nsw && !recurrence.operands.every(fits)) flags = 0;
  const parts = recurrence.operands.map((part) => se.mul([scale, part]));
  return se.recurrence(parts, recurrence.loop, flags);
}

function choose(n: number, k: number): bigint {
  return k === 0 ? 1n : (choose(n - 1, k - 1) * BigInt(n)) / BigInt(k);
}

/**
 * The parts of the product of two recurrences. Part i stands for C(n, i) in iteration n, and
 * C(n, i) · C(n, j) is the sum over k of C(k, i) · C(i, k - j) · C(n, k).
 */
function convolved(
  se: ScalarEvolution,
  left: readonly Expression[],
  right: readonly Expression[],
): Expression[] {
  const terms = Array.from({ length: left.length + right.length - 1 }, (): Expression[] => []);
  for (const [i, a] of left.entries()) {
    for (const [j, b] of right.entries()) {
      for (let k = Math.max(i, j); k <= i + j; k++) {
        terms[k].push(se.mul([se.constant(choose(k, i) * choose(i, k - j), a.width), a, b]));
      }
    }
  }
  return terms.map((parts) => se.add(parts));
}

export function buildQuotient(
  se: ScalarEvolution,
  dividend: Expression,
  divisor: Expression,
): Expression {
  if (dividend.constant === 0n || divisor.constant === 1n) return dividend;
  const by = se.mayGoDeeper ? divisor.constant : undefined;
  const simpler = by ? dividedByConstant(se, dividend, by) : cancelled(se, dividend, divisor);
  return simpler ?? se.pool.intern('udiv', divisor, [dividend, divisor]);
}

/** `(a * b)<nuw> /u b` is `a`, unless b is 0, and then the division was undefined. */
function cancelled(
  se: ScalarEvolution,
  { kind, operands, flags }: Expression,
  divisor: Expression,
): Expression | undefined {
  const at = kind === 'mul' && flags & Flag.nuw ? operands.indexOf(divisor) : -1;
  return at === -1 || divisor.constant === 0n ? undefined : se.mul(operands.toSpliced(at, 1));
}

function dividedByConstant(
  se: ScalarEvolution,
  dividend: Expression,
  by: bigint,
): Expression | undefined {
  const { kind, operands, width } = dividend;
  if (dividend.constant !== undefined) return se.constant(dividend.constant / by, width);
  const divisor = se.constant(by, width);
  const divided = (part: Expression): Expression => se.udiv(part, divisor);
  const dividesEvenly = (part: Expression): boolean =>
    divided(part).kind !== 'udiv' && se.mul([divided(part), divisor]) === part;
  const neverWraps = (): boolean => {
    const widened = (part: Expression): Expression =>
      se.resize('unsigned', part, width + bitLength(by));
    return widened(dividend) === se.rebuild(dividend, operands.map(widened), 0);
  };

  if (isAffine(dividend)) {
    const step = operands[1].constant;
    if (step === undefined || !(step % by === 0n || by % step === 0n) || !neverWraps())
      return undefined;
    if (step % by === 0n) return se.recurrence(operands.map(divided), dividend.loop, NO_SELF_WRAP);
    // What the start has beyond a multiple of the step never shows in the quotient.
    const excess = (operands[0].constant ?? 0n) % step;
    const lowered = se.add([se.constant(-excess, width), dividend]);
    return excess === 0n ? undefined : se.pool.intern('udiv', divisor, [lowered, divisor]);
  }
  if (kind === 'mul') {
    const at = operands.findIndex(dividesEvenly);
    return at !== -1 && neverWraps() ? se.mul(operands.with(at, divided(operands[at]))) : undefined;
  }
  if (kind === 'udiv' && operands[1].constant) {
    const both = by * operands[1].constant;
    const overflows = wrap(both, width) !== both;
    return overflows ? se.constant(0n, width) : se.udiv(operands[0], se.constant(both, width));
  }
  return kind === 'add' && operands.every(dividesEvenly) && neverWraps()
    ? se.add(operands.map(divided))
    : undefined;
}

export function buildRemainder(
  se: ScalarEvolution,
  dividend: Expression,
  divisor: Expression,
): Expression {
  const { constant, width } = divisor;
  if (constant === 1n) return se.constant(0n, width);
  if (constant !== undefined && isPowerOfTwo(constant)) {
    return se.resize('unsigned', se.resize('unsigned', dividend, bitLength(constant) - 1), width);
  }
  const whole = se.mul([se.udiv(dividend, divisor), divisor], Flag.nuw);
  return se.minus(dividend, whole, Flag.nuw);
}

/** The dividend and divisor, if this is what {@link buildRemainder} makes of them. */
export function asRemainder(
  se: ScalarEvolution,
  expression: Expression,
): readonly Expression[] | undefined {
  const { kind, operands, width } = expression;
  if (kind === 'zext' && operands[0].kind === 'trunc') {
    const [whole] = operands[0].operands;
    const modulus = se.constant(1n << BigInt(operands[0].width), width);
    return whole.width > width ? undefined : [se.resize('unsigned', whole, width), modulus];
  }
  if (kind !== 'add' || operands.length !== 2 || operands[0].kind !== 'mul') return undefined;
  return [...partsOf(operands[0])].find(
    (part) =>
      part.kind === 'udiv' &&
      part.operands[0] === operands[1] &&
      buildRemainder(se, operands[1], part.operands[1]) === expression,
  )?.operands;
}
