/** Computations as keys of a table, such that two that are the same key give the same result. */
import { NONE, type Bundle, type Details, type Instruction } from '../ir/instruction';
import type { Opcode } from '../ir/opcodes';
import { isCommutative } from '../ir/operation';
import { swappedPredicate } from '../ir/predicates';
import type { Type } from '../ir/types';
import { mixHash } from '../support/hash';

export interface Expression {
  readonly opcode: Opcode;
  readonly type: Type;
  readonly details: Partial<Details>;
  /** Whether the first two operands may change places. */
  readonly commutes: boolean;
  /** A number for each operand, such that equal numbers mean equal values. */
  readonly operands: readonly number[];
}

const NO_DETAILS = {};

export function expressionOf(inst: Instruction, operands: readonly number[]): Expression {
  const { opcode, type, details, info } = inst;
  const commutes = isCommutative(inst) || info.form === 'compare';
  return { opcode, type, details, commutes, operands };
}

function isGreater({ predicate }: Partial<Details>): boolean {
  return predicate?.includes('g') ?? false;
}

/** `b > a` becomes `a < b`, so that both are found in one place. */
function inOrder(expression: Expression): Expression {
  const { opcode, type, details, commutes, operands } = expression;
  if (!commutes) return expression;
  const [first, second] = operands;
  if (first < second || (first === second && !isGreater(details))) return expression;
  const { predicate } = details;
  return {
    opcode,
    type,
    details: predicate ? { predicate: swappedPredicate(predicate) } : details,
    commutes,
    operands: operands.with(0, second).with(1, first),
  };
}

function areEqual<T>(a: readonly T[] = NONE, b: readonly T[] = NONE): boolean {
  return a.length === b.length && a.every((item, at) => item === b[at]);
}

const bundleText = ({ tag, size }: Bundle): string => `${size}:${tag}`;

/** Flags are left out: whoever merges two instructions keeps only those that both have. */
function isSame(a: Expression, b: Expression): boolean {
  if (a.opcode !== b.opcode || a.type !== b.type || !areEqual(a.operands, b.operands)) return false;
  return (
    a.details.predicate === b.details.predicate &&
    a.details.elementType === b.details.elementType &&
    a.details.functionType === b.details.functionType &&
    areEqual(a.details.positions, b.details.positions) &&
    areEqual(a.details.bundles?.map(bundleText), b.details.bundles?.map(bundleText))
  );
}

/** Small enough for the engine to hold as a plain integer, with room to count on from it. */
function hashOf({ opcode, type, operands, details }: Expression): number {
  let hash = mixHash(opcode.length, type.id);
  for (const operand of operands) hash = mixHash(hash, operand);
  for (const position of details.positions ?? NONE) hash = mixHash(hash, position);
  return mixHash(hash, details.elementType?.id ?? 0) >>> 3;
}

/** Hands out one object for each computation, so that `===` and `Map` can tell them apart. */
export class ExpressionPool {
  /** By their hashes. One whose number is taken gets the next free one. */
  private readonly known = new Map<number, Expression>();

  /** The first expression given here that is the same as this one. */
  unique(given: Expression): Expression {
    const expression = inOrder(given);
    for (let hash = hashOf(expression); ; hash++) {
      const other = this.known.get(hash);
      if (!other) this.known.set(hash, expression);
      if (!other || isSame(other, expression)) return other ?? expression;
    }
  }
}

/** An address whose operands count in bytes, and so need no type to step over. */
export function byteAddress(type: Type, operands: readonly number[]): Expression {
  return { opcode: 'getelementptr', type, details: NO_DETAILS, commutes: false, operands };
}
