/** Sums in canonical form: flat, with like terms collected, and folded into recurrences. */
import { Flag, NO_WRAP } from '../../ir/flags';
import { signedMin, wrap } from '../../numeric/integer';
import {
  baseOf,
  flattened,
  hasFlags,
  isMinusOne,
  isPointer,
  isRecurrence,
  NO_SELF_WRAP,
  type Expression,
  type Recurrence,
} from './expressions';
import type { ScalarEvolution } from './index';
import { sorted } from './order';
import { asRemainder } from './products';
import { strengthened } from './wrap-flags';

export function buildSum(
  se: ScalarEvolution,
  operands: readonly Expression[],
  given: number,
): Expression {
  const { width } = operands[0];
  const written = withConstantsAdded(se, operands, width);
  if (written.length === 1) return written[0];
  const shortcut = withOffsetInside(se, written, given) ?? roundedDown(se, written);
  if (shortcut) return shortcut;

  // Regrouping keeps `nuw`, since no part of a sum of unsigned numbers is larger than the whole.
  const nested = written.filter(({ kind }) => kind === 'add');
  const keepsUnsigned = nested.every((sum) => hasFlags(sum, Flag.nuw));
  const flags = nested.length === 0 ? given : keepsUnsigned ? given & Flag.nuw : 0;
  const inOrder = (): Expression[] => [...written.filter(({ kind }) => kind !== 'add'), ...nested];
  const terms =
    nested.length === 0 ? written : withConstantsAdded(se, flattened('add', inOrder()), width);
  if (terms.length === 1) return terms[0];

  const simpler = se.mayGoDeeper
    ? (collected(se, terms) ?? factored(se, terms) ?? intoRecurrence(se, terms, flags))
    : undefined;
  if (simpler) return simpler;
  const sum = se.pool.intern('add', terms.find(isPointer) ?? terms[0], terms);
  se.addFlags(sum, strengthened(se, 'add', terms, flags | sum.flags));
  return sum;
}

function withConstantsAdded(
  se: ScalarEvolution,
  operands: readonly Expression[],
  width: number,
): Expression[] {
  const others = operands.filter(({ kind }) => kind !== 'constant');
  if (others.length === operands.length) return sorted(se, others);
  const constants = operands.filter(({ kind }) => kind === 'constant');
  const total = constants.reduce((a, b) =>
    se.constant((a.constant ?? 0n) + (b.constant ?? 0n), width),
  );
  const terms = sorted(se, others);
  if (total.constant !== 0n || others.length === 0) terms.unshift(total);
  return terms;
}

/** `-1 + (3 + x)<nuw>` is `(2 + x)<nuw>`, and `1 + zext(-1 + x)` is `zext x` if x is not 0. */
function withOffsetInside(
  se: ScalarEvolution,
  terms: readonly Expression[],
  given: number,
): Expression | undefined {
  const [offset, other] = terms;
  if (terms.length !== 2 || offset.constant === undefined) return undefined;
  if (other.kind === 'zext' && other.operands[0].kind === 'add') {
    const [inner] = other.operands;
    const narrow = se.constant(offset.constant, inner.width);
    const cancels = se.negate(inner.operands[0]) === narrow && narrow.constant === offset.constant;
    const fits = cancels && strengthened(se, 'add', [narrow, inner], 0) & Flag.nuw;
    return fits ? se.resize('unsigned', se.add([narrow, inner]), other.width) : undefined;
  }
  const old = other.kind === 'add' ? other.operands[0].constant : undefined;
  if (old === undefined) return undefined;
  const total = se.constant(old + offset.constant, other.width);
  const [[before], [after]] = [other.operands[0], total].map((each) => se.bounds(each, 'signed'));
  const flags = other.flags & NO_WRAP;
  const isSmaller = (total.constant ?? 0n) <= old;
  const isNearerZero = before < 0n ? after < 0n && after >= before : after >= 0n && after <= before;
  const kept =
    (isSmaller ? flags & Flag.nuw : flags & given & Flag.nuw) |
    (isNearerZero ? flags & Flag.nsw : 0);
  return kept === 0 ? undefined : se.add([total, ...other.operands.slice(1)], kept);
}

/** `n - n % 4` is `4 * (n / 4)`, which shows that a counter in steps of 4 will meet it. */
function roundedDown(se: ScalarEvolution, terms: readonly Expression[]): Expression | undefined {
  const [{ kind, operands }, whole] = terms;
  const isNegated = kind === 'mul' && operands.length === 2 && isMinusOne(operands[0]);
  const [dividend, divisor] =
    (terms.length === 2 && isNegated && asRemainder(se, operands[1])) || [];
  return dividend === whole ? se.mul([divisor, se.udiv(dividend, divisor)]) : undefined;
}

/** `a + 2 * (a + b)` is `3 * a + 2 * b`. Nothing, if no term comes twice. */
function collected(se: ScalarEvolution, terms: readonly Expression[]): Expression | undefined {
  const { width } = terms[0];
  if (terms.length === 2 && terms[0] !== terms[1] && terms.every(({ kind }) => kind !== 'mul'))
    return undefined;
  const scales = new Map<Expression, bigint>();
  let total = 0n;
  let isSimpler = false;
  const collect = (term: Expression, scale: bigint): void => {
    const [factor, ...rest] = term.operands;
    if (term.constant !== undefined) {
      isSimpler ||= scale !== 1n || total !== 0n;
      total += scale * term.constant;
    } else if (term.kind !== 'mul' || factor.constant === undefined) {
      isSimpler ||= scales.has(term);
      scales.set(term, (scales.get(term) ?? 0n) + scale);
    } else if (rest.length === 1 && rest[0].kind === 'add') {
      for (const inner of rest[0].operands) collect(inner, scale * factor.constant);
    } else collect(se.mul(rest), scale * factor.constant);
  };
  for (const term of terms) collect(term, 1n);
  if (!isSimpler) return undefined;

  const groups = new Map<bigint, Expression[]>();
  for (const [term, exact] of scales) {
    const scale = wrap(exact, width);
    if (scale !== 0n) groups.set(scale, [...(groups.get(scale) ?? []), term]);
  }
  const parts = [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([scale, group]) =>
      scale === 1n ? se.add(group) : se.mul([se.constant(scale, width), se.add(group)]),
    );
  return se.add([se.constant(total, width), ...parts]);
}

/** `a * b + a * c` is `a * (b + c)`, and `a * b + a` is `a * (b + 1)`. */
function factored(se: ScalarEvolution, terms: readonly Expression[]): Expression | undefined {
  if (terms.every(({ kind }) => kind !== 'mul')) return undefined;
  for (const [at, product] of terms.entries()) {
    for (const factor of product.kind === 'mul' ? product.operands : []) {
      if (factor.kind === 'constant') continue;
      const shares = (term: Expression, place: number): boolean =>
        place > at && term.kind === 'mul' && term.operands.includes(factor);
      const place = terms.includes(factor) ? terms.indexOf(factor) : terms.findIndex(shares);
      if (place === -1) continue;
      const cofactors = [product, terms[place]].map((term) =>
        term === factor
          ? se.constant(1n, factor.width)
          : se.mul(term.operands.toSpliced(term.operands.indexOf(factor), 1)),
      );
      const rest = terms.filter((_, other) => other !== at && other !== place);
      return se.add([...rest, se.mul([factor, se.add(cofactors)])]);
    }
  }
  return undefined;
}

/** `x + {a,+,b}` is `{x + a,+,b}`, and two recurrences of one loop add up part by part. */
function intoRecurrence(
  se: ScalarEvolution,
  terms: readonly Expression[],
  flags: number,
): Expression | undefined {
  for (const [at, recurrence] of terms.entries()) {
    if (!isRecurrence(recurrence)) continue;
    const { loop, operands } = recurrence;
    const others = terms.toSpliced(at, 1);
    const fixed = others.filter((term) => se.isKnownOnEntry(term, loop));
    if (fixed.length > 0) {
      const rest = others.filter((term) => !fixed.includes(term));
      return se.add([...rest, withStartMoved(se, recurrence, fixed, rest.length > 0 ? 0 : flags)]);
    }
    const twin = others.findIndex((term) => term.loop === loop);
    if (twin === -1) continue;
    const [longer, shorter] = [operands, others[twin].operands].sort((a, b) => b.length - a.length);
    const parts = longer.map((part, index) => se.add([part, ...shorter.slice(index, index + 1)]));
    return se.add([...others.toSpliced(twin, 1), se.recurrence(parts, loop)]);
  }
  return undefined;
}

function withStartMoved(
  se: ScalarEvolution,
  recurrence: Recurrence,
  offsets: readonly Expression[],
  given: number,
): Expression {
  const { loop, operands } = recurrence;
  const flags = strengthened(se, 'add', [...offsets, recurrence], given);
  const first = [...offsets, operands[0]];
  // The flags speak of the loop. The new start also has a value before it, on paths that avoid it.
  const startFlags = flags !== 0 && se.isSureToRun(loop.header.first, first) ? flags : 0;
  const kept = recurrence.flags & (flags | NO_SELF_WRAP);
  return se.recurrence([se.add(first, startFlags), ...operands.slice(1)], loop, kept);
}

/** Two pointers must have the same base, and then give an integer. */
export function buildDifference(
  se: ScalarEvolution,
  left: Expression,
  right: Expression,
  flags: number,
): Expression {
  if (left === right) return se.constant(0n, left.width);
  if (isPointer(right)) return se.minus(offsetOf(se, left), offsetOf(se, right));
  // The least number has no negation, so adding "minus it" wraps where subtracting it does not.
  const negates = se.bounds(right, 'signed')[0] !== -signedMin(right.width);
  const keepsSigned = flags & Flag.nsw && (negates || se.isNonNegative(left));
  const negation = se.mul([se.constant(-1n, right.width), right], negates ? Flag.nsw : 0);
  return se.add([left, negation], keepsSigned ? Flag.nsw : 0);
}

export function canSubtract(left: Expression, right: Expression): boolean {
  return !isPointer(right) || baseOf(left) === baseOf(right);
}

/** An address without its base. */
function offsetOf(se: ScalarEvolution, address: Expression): Expression {
  if (!isPointer(address)) return address;
  if (baseOf(address) === address) return se.constant(0n, address.width);
  const parts = address.operands.map((part) => offsetOf(se, part));
  return address.loop ? se.recurrence(parts, address.loop) : se.add(parts);
}

/** `a - b` if that is a constant. It makes no new expression, so it is safe inside any proof. */
export function constantDifference(a: Expression, b: Expression): bigint | undefined {
  if (a === b) return 0n;
  if (a.width !== b.width) return undefined;
  if (a.loop && a.loop === b.loop) {
    const isParallel =
      a.operands.length === 2 && b.operands.length === 2 && a.operands[1] === b.operands[1];
    return isParallel ? constantDifference(a.operands[0], b.operands[0]) : undefined;
  }
  const isScaled = ({ kind, operands }: Expression): boolean =>
    kind === 'mul' && operands.length === 2 && operands[0].kind === 'constant';
  if (isScaled(a) && isScaled(b) && a.operands[0] === b.operands[0]) {
    const inner = constantDifference(a.operands[1], b.operands[1]);
    return inner === undefined ? undefined : wrap(inner * (a.operands[0].constant ?? 1n), a.width);
  }
  const [left, right] = [a, b].map((side) => (side.kind === 'add' ? side.operands : [side]));
  const offset = (left[0].constant ?? 0n) - (right[0].constant ?? 0n);
  const only = (own: readonly Expression[], other: readonly Expression[]): Expression[] =>
    own.filter((term) => term.kind !== 'constant' && !other.includes(term));
  const [ownLeft, ownRight] = [only(left, right), only(right, left)];
  if (ownLeft.length + ownRight.length === 0) return wrap(offset, a.width);
  if (ownLeft.length !== 1 || ownRight.length !== 1) return undefined;
  const inner =
    ownLeft[0] === a && ownRight[0] === b ? undefined : constantDifference(ownLeft[0], ownRight[0]);
  return inner === undefined ? undefined : wrap(offset + inner, a.width);
}
