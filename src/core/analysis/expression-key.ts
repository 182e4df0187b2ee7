/** A computation as text, such that two with the same text give the same result. */
import { isCallLike, type Details, type Instruction } from '../ir/instruction';
import type { Opcode } from '../ir/opcodes';
import { swappedPredicate } from '../ir/predicates';
import type { Type } from '../ir/types';

export interface Expression {
  readonly opcode: Opcode;
  readonly type: Type;
  readonly details: Partial<Details>;
  /** Whether the first two operands may change places. */
  readonly commutes: boolean;
  /** A number for each operand, such that equal numbers mean equal values. */
  readonly operands: readonly number[];
}

const COMMUTATIVE_INTRINSIC =
  /^llvm\.([su](min|max)|(min|max)(num|imum|imumnum)|[su]add\.sat|[su](add|mul)\.with\.overflow|[su]mul\.fix(\.sat)?|fma|fmuladd)$/;

export function expressionOf(inst: Instruction, operands: readonly number[]): Expression {
  const { opcode, type, details, info } = inst;
  const commutes = isCallLike(inst)
    ? COMMUTATIVE_INTRINSIC.test(inst.intrinsic ?? '')
    : info.commutative || info.form === 'compare';
  return { opcode, type, details, commutes, operands };
}

function isGreater({ predicate }: Partial<Details>): boolean {
  return predicate?.includes('g') ?? false;
}

/** Flags are left out: whoever merges two instructions keeps only those that both have. */
export function keyOf({ opcode, type, details, commutes, operands }: Expression): string {
  const [first, second] = operands;
  const isTurned = commutes && (first > second || (first === second && isGreater(details)));
  const ordered = isTurned ? operands.with(0, second).with(1, first) : operands;
  const { predicate, elementType, functionType, positions = [], bundles = [] } = details;
  return [
    opcode,
    type.id,
    predicate && isTurned ? swappedPredicate(predicate) : predicate,
    (elementType ?? functionType)?.id,
    positions.join(),
    bundles.map(({ tag, size }) => `${size}:${tag}`).join(),
    ordered.join(),
  ].join(' ');
}
