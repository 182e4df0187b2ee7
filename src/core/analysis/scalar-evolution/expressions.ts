/**
 * The expressions of scalar evolution. Each is made once, so `===` tells whether two instructions
 * compute the same thing. All arithmetic wraps at the expression's width.
 *
 * The kind that gives the analysis its name is the recurrence. `{5,+,3}<%loop>` is 5 in the first
 * iteration of %loop, and gains 3 each time the back edge is taken. The step may be a recurrence
 * itself: `{0,+,1,+,1}` is 0, 1, 3, 6, and so on.
 */
import { is, isBinary } from '../../ir/instruction';
import { Flag } from '../../ir/flags';
import type { Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { allOnes, toSigned } from '../../numeric/integer';
import type { Signedness } from '../../numeric/range';
import { spendFuel } from '../../support/fuel';
import { addTo } from '../../support/lists';
import type { Loop } from '../loops';

/** The operands of a sum or a product are sorted in this order. */
// prettier-ignore
export const KINDS = [
  'constant', 'trunc', 'zext', 'sext', 'add', 'mul', 'udiv', 'recurrence',
  'umax', 'smax', 'umin', 'smin', 'umin_seq', 'ptrtoint', 'opaque',
] as const;

/** `umin_seq` is a minimum that stops at the first zero, so that poison after it does no harm. */
export type ExpressionKind = (typeof KINDS)[number];

/** Beside `Flag.nuw` and `Flag.nsw`: the recurrence never comes all the way round to its start. */
export const NO_SELF_WRAP = 1 << 2;

export const NO_WRAP_FLAG: Readonly<Record<Signedness, number>> = {
  unsigned: Flag.nuw,
  signed: Flag.nsw,
};

export interface Expression {
  readonly id: number;
  readonly kind: ExpressionKind;
  /** An integer or a pointer. Only one term of a sum, or the start of a recurrence, is a pointer. */
  readonly type: Type;
  /** For a pointer, the width of its offsets. */
  readonly width: number;
  readonly operands: readonly Expression[];
  readonly constant: bigint | undefined;
  /** The value that an opaque expression stands for. */
  readonly value: Value | undefined;
  readonly loop: Loop | undefined;
  /** How many nodes it has when it is written out as a tree. */
  readonly size: number;
  /** The recurrences and opaque instructions in it. They decide where it has a value. */
  readonly anchors: readonly Expression[];
  /** What is proved not to wrap, wherever the expression has a value. Flags are only ever added. */
  flags: number;
  /** Whether it names a value that is gone. */
  isStale: boolean;
  readonly users: Expression[];
}

export interface Recurrence extends Expression {
  readonly loop: Loop;
}

export function isRecurrence(expression: Expression, loop?: Loop): expression is Recurrence {
  return expression.loop !== undefined && (!loop || expression.loop === loop);
}

/** Whether it is a recurrence whose step is the same in every iteration. */
export function isAffine(expression: Expression, loop?: Loop): expression is Recurrence {
  return isRecurrence(expression, loop) && expression.operands.length === 2;
}

export function isPointer({ type }: Expression): boolean {
  return type.kind === 'pointer';
}

export function hasFlags(expression: Expression, flags: number): boolean {
  return (expression.flags & flags) === flags;
}

export function signedConstant({ constant, width }: Expression): bigint | undefined {
  return constant === undefined ? undefined : toSigned(constant, width);
}

export function isMinusOne({ constant, width }: Expression): boolean {
  return constant === allOnes(width);
}

/** Two unknowns are equal too, if the same arithmetic on the same operands made them. */
export function haveSameValue(a: Expression, b: Expression): boolean {
  const [x, y] = [a.value, b.value];
  if (a === b || !x || !y || !isBinary(x) || !is(y, x.opcode)) return a === b;
  return x.flags === y.flags && x.left === y.left && x.right === y.right;
}

/** The expression and all inside it, each once. */
export function partsOf(root: Expression): Set<Expression> {
  const parts = new Set([root]);
  for (const part of parts) for (const operand of part.operands) parts.add(operand);
  return parts;
}

/** The values whose poison makes the expression poison. */
export function leavesOf(root: Expression): Set<Value> {
  const parts = new Set([root]);
  for (const { kind, operands } of parts) {
    for (const operand of kind === 'umin_seq' ? operands.slice(0, 1) : operands) parts.add(operand);
  }
  return new Set([...parts].flatMap(({ value }) => value ?? []));
}

/** The pointer that an address is an offset from. */
export function baseOf(address: Expression): Expression {
  const inner =
    address.kind === 'add' || address.loop ? address.operands.find(isPointer) : undefined;
  return inner ? baseOf(inner) : address;
}

/** Longer lists are not taken apart, which keeps a long chain from taking quadratic time. */
const MAX_FLATTENED_OPERANDS = 64;

/** `(a + b) + c` has the operands a, b and c. */
export function flattened(kind: ExpressionKind, operands: readonly Expression[]): Expression[] {
  const parts: Expression[] = [];
  for (const operand of operands) {
    const isNested = operand.kind === kind && operand.operands.length < MAX_FLATTENED_OPERANDS;
    if (isNested) parts.push(...operand.operands);
    else parts.push(operand);
  }
  return parts;
}

const COMMUTING = new Set<ExpressionKind>(['add', 'mul', 'umax', 'smax', 'umin', 'smin']);

type Leaf = Partial<Pick<Expression, 'constant' | 'value' | 'loop'>>;

type Key = string | number | bigint;

/** Leaves are the commonest, and need no string. No integer is wider than 2²³ bits. */
function keyOf(
  kind: ExpressionKind,
  width: number,
  operands: readonly Expression[],
  leaf: bigint | number | undefined,
): Key {
  if (typeof leaf === 'bigint') return (leaf << 24n) | BigInt(width);
  if (kind === 'opaque' && leaf !== undefined) return leaf;
  const ids = operands.map(({ id }) => id);
  if (COMMUTING.has(kind)) ids.sort((a, b) => a - b);
  return `${kind} ${width} ${leaf} ${ids.join()}`;
}

export class ExpressionPool {
  private readonly known = new Map<Key, Expression>();
  private readonly recurrences = new Map<Loop, Expression[]>();
  private count = 0;

  recurrencesOf(loop: Loop): readonly Expression[] {
    return this.recurrences.get(loop) ?? [];
  }

  /** The one expression with these parts. It does no simplifying. */
  intern(
    kind: ExpressionKind,
    { type, width }: Pick<Expression, 'type' | 'width'>,
    operands: readonly Expression[],
    { constant, value, loop }: Leaf = {},
  ): Expression {
    spendFuel();
    const key = keyOf(kind, width, operands, constant ?? (value ?? loop?.header)?.id);
    const known = this.known.get(key);
    if (known && !known.isStale && known.loop === loop) return known;

    const anchors: Expression[] = [];
    for (const operand of operands) {
      for (const anchor of operand.anchors) if (!anchors.includes(anchor)) anchors.push(anchor);
    }
    const size = operands.reduce((sum, operand) => sum + operand.size, 1);
    const id = this.count++;
    const isStale = operands.some((operand) => operand.isStale);
    // prettier-ignore
    const made: Expression = {
      id, kind, type, width, operands, constant, value, loop, size, anchors, flags: 0, isStale, users: [],
    };
    if (loop || value?.kind === 'instruction') anchors.push(made);
    for (const operand of operands) operand.users.push(made);
    if (loop) addTo(this.recurrences, loop, made);
    this.known.set(key, made);
    return made;
  }
}

/** Marks the expression, and all that are built on it, as no longer to be used. */
export function markStale(root: Expression): void {
  const pending = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next.isStale) continue;
    next.isStale = true;
    for (const user of next.users) pending.push(user);
  }
}
