/**
 * The expressions of scalar evolution. Each is made once, so `===` tells whether two instructions
 * compute the same thing. All arithmetic wraps at the expression's width.
 *
 * The kind that gives the analysis its name is the recurrence. `{5,+,3}<%loop>` is 5 in the first
 * iteration of %loop, and gains 3 each time the back edge is taken. The step may be a recurrence
 * itself: `{0,+,1,+,1}` is 0, 1, 3, 6, and so on.
 */
import { keyOfBits } from '../../ir/constants';
import { is, isBinary } from '../../ir/instruction';
import { Flag } from '../../ir/flags';
import { integerType, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { allOnes, toSigned, wrap } from '../../numeric/integer';
import type { IntegerRange, Signedness } from '../../numeric/range';
import { spendFuel } from '../../support/fuel';
import { mixHash } from '../../support/hash';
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
  /** What `Algebra` has worked out, until a flag or a loop's count may improve it. */
  signedRange: IntegerRange | undefined;
  unsignedRange: IntegerRange | undefined;
  multiple: bigint | undefined;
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

/** Where they commute, operands that the order of `order.ts` cannot tell apart may come either way. */
function hasOperands({ kind, operands }: Expression, wanted: readonly Expression[]): boolean {
  if (operands.length !== wanted.length) return false;
  if (operands.every((operand, at) => operand === wanted[at])) return true;
  if (!COMMUTING.has(kind)) return false;
  const byId = (a: Expression, b: Expression): number => a.id - b.id;
  const others = wanted.toSorted(byId);
  return operands.toSorted(byId).every((operand, at) => operand === others[at]);
}

export class ExpressionPool {
  /** By their width, and then by their value read as signed. */
  private readonly constants = new Map<number, Map<string | number, Expression>>();
  private readonly unknowns = new Map<Value, Expression>();
  /** By the sum of their operands' hashes. */
  private readonly operations = new Map<number, Expression[]>();
  private readonly recurrences = new Map<Loop, Expression[]>();
  private count = 0;

  recurrencesOf(loop: Loop): readonly Expression[] {
    return this.recurrences.get(loop) ?? [];
  }

  constant(value: bigint, width: number): Expression {
    let known = this.constants.get(width);
    if (!known) this.constants.set(width, (known = new Map()));
    const key = keyOfBits(toSigned(value, width));
    let made = known.get(key);
    if (made) return made;
    made = this.make('constant', integerType(width), width, [], { constant: wrap(value, width) });
    known.set(key, made);
    return made;
  }

  opaque(value: Value, width: number): Expression {
    const known = this.unknowns.get(value);
    if (known && !known.isStale) return known;
    const made = this.make('opaque', value.type, width, [], { value });
    this.unknowns.set(value, made);
    return made;
  }

  /** The one expression with these parts. It does no simplifying. */
  intern(
    kind: ExpressionKind,
    { type, width }: Pick<Expression, 'type' | 'width'>,
    operands: readonly Expression[],
    loop?: Loop,
  ): Expression {
    spendFuel();
    let key = 0;
    for (const { id } of operands) key = (key + mixHash(0, id)) & 0x3fff_ffff;
    for (const known of this.operations.get(key) ?? []) {
      const isAlike = known.kind === kind && known.width === width && known.loop === loop;
      if (isAlike && !known.isStale && hasOperands(known, operands)) return known;
    }
    const made = this.make(kind, type, width, operands, { loop });
    if (loop) addTo(this.recurrences, loop, made);
    if (!made.isStale) addTo(this.operations, key, made);
    return made;
  }

  private make(
    kind: ExpressionKind,
    type: Type,
    width: number,
    operands: readonly Expression[],
    { constant, value, loop }: Partial<Pick<Expression, 'constant' | 'value' | 'loop'>>,
  ): Expression {
    const anchors: Expression[] = [];
    let [size, isStale] = [1, false];
    for (const operand of operands) {
      for (const anchor of operand.anchors) if (!anchors.includes(anchor)) anchors.push(anchor);
      size += operand.size;
      isStale ||= operand.isStale;
    }
    // prettier-ignore
    const made: Expression = {
      id: this.count++, kind, type, width, operands, constant, value, loop, size, anchors,
      flags: 0, isStale, users: [], signedRange: undefined, unsignedRange: undefined, multiple: undefined,
    };
    if (loop || value?.kind === 'instruction') anchors.push(made);
    for (const operand of operands) operand.users.push(made);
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
