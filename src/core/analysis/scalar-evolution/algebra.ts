/** Builds expressions in canonical form, and knows their ranges. The rules are in a file for each operation. */
import { Flag, NO_WRAP } from '../../ir/flags';
import { indexType } from '../../ir/type-layout';
import { scalarWidth, type PointerType } from '../../ir/types';
import type { Value } from '../../ir/values';
import { countTrailingZeros } from '../../numeric/integer';
import type { IntegerRange, Interval, Signedness } from '../../numeric/range';
import { pointerLayout, type DataLayout } from '../../target/data-layout';
import type { Loop } from '../loops';
import type { Extremum } from '../values/extremum';
import { buildExtension, buildInteger, buildTruncation } from './casts';
import { ExpressionPool, NO_SELF_WRAP, partsOf, type Expression } from './expressions';
import { buildExtremum, buildSequentialMinimum } from './extrema';
import type { ScalarEvolution } from './index';
import { buildProduct, buildQuotient } from './products';
import { computeExpressionRange, computeMultiple } from './ranges';
import { buildRecurrence } from './recurrences';
import { buildDifference, buildSum } from './sums';

/** Building and proving call each other. Past this depth each takes its weakest answer. */
const MAX_NESTING = 40;

export class Algebra {
  readonly pool = new ExpressionPool();
  private readonly resized = new Map<Expression, Map<number, Expression>>();
  private nesting = 0;

  constructor(readonly layout: DataLayout) {}

  get mayGoDeeper(): boolean {
    return this.nesting < MAX_NESTING;
  }

  protected nested<T>(work: () => T): T {
    this.nesting++;
    const result = work();
    this.nesting--;
    return result;
  }

  widthOf({ type }: Value): number {
    return scalarWidth(type.kind === 'pointer' ? indexType(this.layout, type) : type);
  }

  /** Whether such a pointer is just its address, so that `ptrtoint` loses nothing. */
  isPlainPointer({ addressSpace }: PointerType): boolean {
    const { width, indexWidth } = pointerLayout(this.layout, addressSpace);
    return width === indexWidth && !this.layout.nonIntegralSpaces.includes(addressSpace);
  }

  constant(value: bigint, width: number): Expression {
    return this.pool.constant(value, width);
  }

  /** The value as an unknown, whatever computes it. */
  opaque(value: Value): Expression {
    return this.pool.opaque(value, this.widthOf(value));
  }

  /** `flags` must hold wherever the operands have their values. */
  add(this: ScalarEvolution, operands: readonly Expression[], flags = 0): Expression {
    return operands.length === 1
      ? operands[0]
      : this.nested(() => buildSum(this, operands, flags & NO_WRAP));
  }

  mul(this: ScalarEvolution, operands: readonly Expression[], flags = 0): Expression {
    return operands.length === 1
      ? operands[0]
      : this.nested(() => buildProduct(this, operands, flags & NO_WRAP));
  }

  minus(this: ScalarEvolution, left: Expression, right: Expression, flags = 0): Expression {
    return buildDifference(this, left, right, flags);
  }

  negate(this: ScalarEvolution, operand: Expression): Expression {
    return this.mul([this.constant(-1n, operand.width), operand]);
  }

  not(this: ScalarEvolution, operand: Expression): Expression {
    return this.minus(this.constant(-1n, operand.width), operand);
  }

  udiv(this: ScalarEvolution, dividend: Expression, divisor: Expression): Expression {
    return this.nested(() => buildQuotient(this, dividend, divisor));
  }

  extremum(this: ScalarEvolution, kind: Extremum, operands: readonly Expression[]): Expression {
    return this.nested(() => buildExtremum(this, kind, operands));
  }

  recurrence(
    this: ScalarEvolution,
    parts: readonly Expression[],
    loop: Loop,
    flags = 0,
  ): Expression {
    return buildRecurrence(this, parts, loop, flags);
  }

  asInteger(this: ScalarEvolution, address: Expression): Expression | undefined {
    return buildInteger(this, address);
  }

  /** Truncates or extends, as the widths require. */
  resize(this: ScalarEvolution, sign: Signedness, operand: Expression, width: number): Expression {
    if (width === operand.width) return operand;
    const key = sign === 'signed' ? -width : width;
    const known = this.resized.get(operand)?.get(key);
    if (known && !known.isStale) return known;
    const result = this.nested(() =>
      width < operand.width
        ? buildTruncation(this, operand, width)
        : buildExtension(this, sign, operand, width),
    );
    this.resized.set(
      operand,
      (this.resized.get(operand) ?? new Map<number, Expression>()).set(key, result),
    );
    return result;
  }

  /** The same operation on other operands. */
  rebuild(
    this: ScalarEvolution,
    model: Expression,
    operands: readonly Expression[],
    flags: number,
  ): Expression {
    const { kind, loop, width } = model;
    if (loop) return this.recurrence(operands, loop, flags);
    switch (kind) {
      case 'add':
      case 'mul':
        return this[kind](operands, flags);
      case 'udiv':
        return this.udiv(operands[0], operands[1]);
      case 'trunc':
      case 'zext':
      case 'sext':
        return this.resize(kind === 'sext' ? 'signed' : 'unsigned', operands[0], width);
      case 'ptrtoint':
        return this.asInteger(operands[0]) ?? model;
      case 'umin_seq':
        return buildSequentialMinimum(this, operands);
      case 'constant':
      case 'opaque':
      case 'recurrence':
        return model;
      default:
        return this.extremum(kind, operands);
    }
  }

  /** Replaces the outermost parts for which `replace` has an answer. */
  rewrite(
    this: ScalarEvolution,
    root: Expression,
    replace: (part: Expression) => Expression | undefined,
  ): Expression {
    const done = new Map<Expression, Expression>();
    const visit = (part: Expression): Expression => {
      let result = done.get(part) ?? replace(part);
      if (!result) {
        const operands = part.operands.map(visit);
        result = operands.every((each, at) => each === part.operands[at])
          ? part
          : this.rebuild(part, operands, 0);
      }
      done.set(part, result);
      return result;
    };
    return visit(root);
  }

  addFlags(expression: Expression, flags: number): void {
    const all = expression.loop && flags & (Flag.nuw | Flag.nsw) ? flags | NO_SELF_WRAP : flags;
    if ((all & ~expression.flags) === 0) return;
    expression.flags |= all;
    this.forgetFacts(expression);
  }

  protected forgetFacts(expression: Expression): void {
    expression.signedRange = expression.unsignedRange = expression.multiple = undefined;
    this.resized.delete(expression);
  }

  /** Of two ranges that both hold, `sign` picks the one that is in one piece when read that way. */
  range(this: ScalarEvolution, expression: Expression, sign: Signedness): IntegerRange {
    const known = sign === 'signed' ? expression.signedRange : expression.unsignedRange;
    if (known) return known;
    const range = this.nested(() => computeExpressionRange(this, expression, sign));
    if (sign === 'signed') expression.signedRange = range;
    else expression.unsignedRange = range;
    return range;
  }

  bounds(this: ScalarEvolution, expression: Expression, sign: Signedness): Interval {
    return this.range(expression, sign).bounds(sign);
  }

  multipleOf(this: ScalarEvolution, expression: Expression): bigint {
    return (expression.multiple ??= computeMultiple(this, expression));
  }

  trailingZeros(this: ScalarEvolution, expression: Expression): number {
    return Math.min(
      countTrailingZeros(this.multipleOf(expression), expression.width),
      expression.width,
    );
  }

  isNonNegative(this: ScalarEvolution, expression: Expression): boolean {
    return this.bounds(expression, 'signed')[0] >= 0n;
  }

  isPositive(this: ScalarEvolution, expression: Expression): boolean {
    return this.bounds(expression, 'signed')[0] > 0n;
  }

  isNegative(this: ScalarEvolution, expression: Expression): boolean {
    return this.bounds(expression, 'signed')[1] < 0n;
  }

  isNonZero(this: ScalarEvolution, expression: Expression): boolean {
    if (expression.kind === 'sext') return this.isNonZero(expression.operands[0]);
    return this.bounds(expression, 'unsigned')[0] > 0n;
  }

  /** Whether computing it cannot divide by zero. */
  isSafeToEvaluate(this: ScalarEvolution, expression: Expression): boolean {
    return [...partsOf(expression)].every(
      ({ kind, operands }) => kind !== 'udiv' || this.isNonZero(operands[1]),
    );
  }
}
