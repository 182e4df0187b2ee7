/**
 * Loop guards. The tests before a loop are written into an expression, so that its range and its
 * multiple take account of them: behind `if (n > 0)`, `n - 1` becomes `smax(n, 1) - 1`.
 */
import type { BasicBlock } from '../../ir/block';
import { IntegerRange } from '../../numeric/range';
import type { Loop } from '../loops';
import { signednessOf, turned, type Claim } from './claims';
import { assumedIn, claimsOf, testsBefore, testsBeforeEdge, type Test } from './conditions';
import { isPointer, type Expression, type ExpressionKind } from './expressions';
import { EXTREMA } from './extrema';
import type { ScalarEvolution } from './index';
import { asRemainder } from './products';

/** What is known of other expressions is left unused, as in LLVM, whose results passes are to match. */
const REFINED_KINDS = new Set<ExpressionKind>(['opaque', 'zext', 'sext', 'umin', 'smin']);

export class LoopGuards {
  /** The differences of values that are known not to be equal. */
  private readonly distances = new Map<Expression, Expression>();
  private readonly refined = new Map<Expression, Expression>();

  private constructor(
    private readonly se: ScalarEvolution,
    tests: readonly Test[],
  ) {
    const claims = tests.toReversed().flatMap((test) => claimsOf(se, test));
    const others = claims.filter((claim) => !this.learnDivisor(claim));
    for (const claim of others) this.learn(claim.left.kind === 'constant' ? turned(claim) : claim);
  }

  static of(se: ScalarEvolution, { header }: Loop): LoopGuards {
    const { tests, top } = testsBefore(se, header);
    const guards = new LoopGuards(se, [...tests, ...assumedIn(se, header, 'start')]);
    guards.learnFromPhis(top);
    return guards;
  }

  apply(expression: Expression): Expression {
    if (this.refined.size + this.distances.size === 0) return expression;
    // A recurrence's flags hold for its own start and step only.
    return this.se.rewrite(expression, (part) => (part.loop ? part : this.replacementOf(part)));
  }

  private replacementOf(part: Expression): Expression | undefined {
    const { se } = this;
    const { kind, operands } = part;
    if (kind !== 'add') return REFINED_KINDS.has(kind) ? this.refined.get(part) : undefined;
    if (operands.length !== 3 || operands[0].kind !== 'constant') return this.distances.get(part);
    const sum = se.add(operands.slice(1));
    const rest = this.distances.get(sum) ?? this.refined.get(sum);
    return rest && se.add([operands[0], rest]);
  }

  private current(expression: Expression): Expression {
    return this.refined.get(expression) ?? expression;
  }

  /** Where `n % 4 == 0`, n is `n / 4 * 4`. */
  private learnDivisor({ predicate, left, right }: Claim): boolean {
    const { se } = this;
    const [dividend, divisor] =
      (predicate === 'eq' && right.constant === 0n && asRemainder(se, left)) || [];
    if (!dividend?.value) return false;
    this.refined.set(dividend, se.mul([se.udiv(this.current(dividend), divisor), divisor]));
    return true;
  }

  private learn(claim: Claim): void {
    const { predicate, left, right } = claim;
    if (
      left.kind === 'constant' ||
      right.anchors.some(({ loop }) => loop) ||
      this.learnRange(claim)
    )
      return;
    if (!left.value && right.value) return this.learn(turned(claim));
    if (predicate === 'ne' && right.kind !== 'constant') return this.learnDifference(left, right);
    if (isPointer(left)) return undefined;
    if (predicate === 'eq') {
      if (right.kind === 'constant') this.refined.set(left, right);
    } else if (predicate !== 'ne') this.learnBound(claim);
    else if (right.constant === 0n) this.learnBound({ predicate: 'ugt', left, right });
    return undefined;
  }

  /** `x + 3 < 10`, as unsigned numbers, puts x between two constants. */
  private learnRange({ predicate, left, right }: Claim): boolean {
    const { se } = this;
    const [{ constant: offset }, subject] =
      left.kind === 'add' && left.operands.length === 2 ? left.operands : [left];
    if (
      offset === undefined ||
      right.constant === undefined ||
      !subject?.value ||
      isPointer(subject)
    )
      return false;
    const region = IntegerRange.where(predicate, right.constant, left.width).shiftedBy(-offset);
    if (region.isFull || region.intervals().length !== 1) return false;
    const [low, high] = region.bounds('unsigned').map((end) => se.constant(end, left.width));
    this.refined.set(
      subject,
      se.extremum('umax', [low, se.extremum('umin', [this.current(subject), high])]),
    );
    return true;
  }

  private learnDifference(left: Expression, right: Expression): void {
    const { se } = this;
    const [a, b] = [se.asInteger(left), se.asInteger(right)];
    for (const difference of a && b ? [se.minus(a, b), se.minus(b, a)] : []) {
      if (difference.kind === 'constant') continue;
      const least = se.constant(se.multipleOf(difference), difference.width);
      this.distances.set(difference, se.extremum('umax', [difference, least]));
    }
  }

  private learnBound({ predicate, left, right }: Claim): void {
    const { se } = this;
    const sign = signednessOf(predicate);
    const isUpper = predicate[1] === 'l';
    const kind = `${sign === 'signed' ? 's' : 'u'}${isUpper ? 'min' : 'max'}` as const;
    const one = se.constant(1n, left.width);
    let bound = right;
    if (predicate === 'ult') bound = se.extremum('umax', [right, one]);
    if (predicate.endsWith('t')) bound = isUpper ? se.minus(bound, one) : se.add([bound, one]);
    const unit = se.multipleOf(this.current(left));
    if (bound.constant !== undefined && se.isNonNegative(bound)) {
      bound = se.constant(
        ((bound.constant + (isUpper ? 0n : unit - 1n)) / unit) * unit,
        left.width,
      );
    }
    // What is below a maximum's bound includes each of its operands, and the same for a minimum.
    const spreads = EXTREMA.some(
      (other) => other === left.kind && other[0] === kind[0] && other !== kind,
    );
    for (const subject of [left, ...(spreads ? left.operands : [])]) {
      if (subject.kind !== 'constant')
        this.refined.set(subject, se.extremum(kind, [this.current(subject), bound]));
    }
  }

  /** A phi keeps the weakest of the constant bounds that its values have on their ways to it. */
  private learnFromPhis(block: BasicBlock): void {
    const { se } = this;
    const phis = block.phis.filter(({ type }) => type.kind === 'integer');
    const sources = [...new Set(block.predecessors)];
    if (phis.length === 0 || sources.length !== 2) return;
    const ways = sources.map(
      (from) => new LoopGuards(se, testsBeforeEdge(se, from, block).slice(0, 2)),
    );
    for (const phi of phis) {
      const bounds = sources.map((from, at) => ways[at].refined.get(se.of(phi.valueFrom(from))));
      const kind = EXTREMA.find((each) =>
        bounds.every((bound) => bound?.kind === each && bound.operands[0].kind === 'constant'),
      );
      if (!kind) continue;
      const weakest = EXTREMA.find((other) => other[0] === kind[0] && other !== kind) ?? kind;
      const bound = se.extremum(
        weakest,
        bounds.flatMap((each) => each?.operands[0] ?? []),
      );
      this.refined.set(se.of(phi), se.extremum(kind, [bound, this.current(se.of(phi))]));
    }
  }
}
