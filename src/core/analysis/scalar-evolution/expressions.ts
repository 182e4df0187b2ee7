/**
 * Arithmetic in canonical form. `(a + b) + c` and `(c + a) + b` are the same object, so `===` tells
 * whether two instructions compute the same thing. All arithmetic wraps at the expression's width.
 */
import type { Value } from '../../ir/values';
import {
  allOnes,
  compareIntegers,
  signedMax,
  signedMin,
  toSigned,
  wrap,
} from '../../numeric/integer';
import { spendFuel } from '../../support/fuel';
import { WINNING_PREDICATES, type Extremum } from '../values/extremum';

type Resize = 'trunc' | 'zext' | 'sext';

export interface Expression {
  readonly id: number;
  readonly kind: 'constant' | 'opaque' | 'add' | 'mul' | Extremum | Resize;
  readonly width: number;
  /** Sorted, with a constant first. */
  readonly operands: readonly Expression[];
  readonly constant?: bigint;
  /** The value that an opaque expression stands for. */
  readonly value?: Value;
}

/** For each extremum, the constant that never wins and the one that always does. */
function boundsOf(kind: Extremum, width: number): [loser: bigint, winner: bigint] {
  const [least, most] = kind.startsWith('u')
    ? [0n, allOnes(width)]
    : [signedMin(width), signedMax(width)];
  return kind.endsWith('max') ? [least, most] : [most, least];
}

/** Larger operands are not taken apart, which keeps a long chain from taking quadratic time. */
const MAX_OPERANDS = 64;

function flattened(kind: Expression['kind'], operands: readonly Expression[]): Expression[] {
  const parts: Expression[] = [];
  for (const operand of operands) {
    if (operand.kind !== kind || operand.operands.length >= MAX_OPERANDS) parts.push(operand);
    else for (const part of operand.operands) parts.push(part);
  }
  return parts;
}

export class ExpressionBuilder {
  private readonly known = new Map<string, Expression>();

  constant(value: bigint, width: number): Expression {
    const constant = wrap(value, width);
    return this.intern(`${width}:${constant}`, { kind: 'constant', width, operands: [], constant });
  }

  opaque(value: Value, width: number): Expression {
    return this.intern(`%${value.id}`, { kind: 'opaque', width, operands: [], value });
  }

  /** Like terms are collected: `a + 2·a` is `3·a`. */
  add(operands: readonly Expression[]): Expression {
    const { width } = operands[0];
    const terms = flattened('add', operands);
    const scales = new Map<Expression, bigint>();
    let total = 0n;
    for (const term of terms) {
      if (term.constant !== undefined) {
        total += term.constant;
        continue;
      }
      const [scale, rest] = this.splitScale(term);
      scales.set(rest, (scales.get(rest) ?? 0n) + scale);
    }
    const parts = [...scales].map(([rest, scale]) =>
      scale === 1n ? rest : this.mul([this.constant(scale, width), rest]),
    );
    const kept = [this.constant(total, width), ...parts].filter((part) => part.constant !== 0n);
    return kept.length === 0 ? this.constant(0n, width) : this.combine('add', kept);
  }

  mul(operands: readonly Expression[]): Expression {
    const { width } = operands[0];
    const all = flattened('mul', operands);
    const factors = all.filter((factor) => factor.constant === undefined);
    const product = all.reduce((soFar, factor) => soFar * (factor.constant ?? 1n), 1n);
    const scale = this.constant(product, width);
    if (scale.constant === 0n || factors.length === 0) return scale;
    if (scale.constant === 1n) return this.combine('mul', factors);

    // A constant is multiplied into a sum only where that lets constants meet, or negates it.
    const [sum] = factors;
    if (factors.length === 1 && sum.kind === 'add') {
      const hasOffset = sum.operands.length === 2 && sum.operands[0].kind === 'constant';
      if (hasOffset || scale.constant === allOnes(width)) {
        return this.add(sum.operands.map((term) => this.mul([scale, term])));
      }
    }
    return this.combine('mul', [scale, ...factors]);
  }

  extremum(kind: Extremum, operands: readonly Expression[]): Expression {
    const { width } = operands[0];
    const [loser, winner] = boundsOf(kind, width);
    const all = flattened(kind, operands);
    let best = loser;
    for (const { constant = loser } of all) {
      if (compareIntegers(WINNING_PREDICATES[kind], constant, best, width)) best = constant;
    }
    const others = [...new Set(all.filter((operand) => operand.constant === undefined))];
    if (best === winner || others.length === 0) return this.constant(best, width);
    return this.combine(kind, best === loser ? others : [this.constant(best, width), ...others]);
  }

  /** Truncates or extends, as the widths require. */
  resize(extension: 'zext' | 'sext', operand: Expression, width: number): Expression {
    if (width === operand.width) return operand;
    const kind = width < operand.width ? 'trunc' : extension;
    if (operand.constant !== undefined) {
      const value = kind === 'sext' ? toSigned(operand.constant, operand.width) : operand.constant;
      return this.constant(value, width);
    }
    // After a zext the sign bit is clear, so a further sext is a zext too.
    if (operand.kind === 'zext' || (operand.kind === 'sext' && kind !== 'zext')) {
      return this.resize(operand.kind, operand.operands[0], width);
    }
    return this.intern(`${kind} ${operand.id} ${width}`, { kind, width, operands: [operand] });
  }

  /** `3·a·b` is 3 and `a·b`. */
  private splitScale(term: Expression): [bigint, Expression] {
    const scale = term.kind === 'mul' ? term.operands[0].constant : undefined;
    return scale === undefined ? [1n, term] : [scale, this.combine('mul', term.operands.slice(1))];
  }

  private combine(kind: Expression['kind'], unsorted: readonly Expression[]): Expression {
    if (unsorted.length === 1) return unsorted[0];
    const rank = ({ kind: own, id }: Expression): number => (own === 'constant' ? -1 : id);
    const operands = unsorted.toSorted((a, b) => rank(a) - rank(b));
    const key = `${kind} ${operands.map(({ id }) => id).join()}`;
    return this.intern(key, { kind, width: operands[0].width, operands });
  }

  private intern(key: string, parts: Omit<Expression, 'id'>): Expression {
    spendFuel();
    const expression = this.known.get(key) ?? { id: this.known.size, ...parts };
    this.known.set(key, expression);
    return expression;
  }
}

/** The values that the expression is made of. It is poison exactly when one of them is. */
export function leavesOf(root: Expression): Set<Value> {
  const parts = new Set([root]);
  for (const part of parts) for (const operand of part.operands) parts.add(operand);
  return new Set([...parts].flatMap(({ value }) => value ?? []));
}
