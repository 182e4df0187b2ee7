import { intrinsicOf, is, type Instruction } from '../../ir/instruction';
import { swappedPredicate } from '../../ir/predicates';
import type { Value } from '../../ir/values';
import type { Extremum } from './expressions';

export interface ExtremumParts {
  readonly kind: Extremum;
  readonly left: Value;
  readonly right: Value;
}

const KINDS: readonly Extremum[] = ['umax', 'umin', 'smax', 'smin'];

/** Recognizes `@llvm.smax(a, b)`, and its long form `select (icmp sgt a, b), a, b`. */
export function asExtremum(inst: Instruction): ExtremumParts | undefined {
  const called = KINDS.find((kind) => intrinsicOf(inst) === `llvm.${kind}`);
  if (called) return { kind: called, left: inst.operand(0), right: inst.operand(1) };
  if (inst.opcode !== 'select' || !is(inst.condition, 'icmp')) return undefined;

  const { left, right, details } = inst.condition;
  const inOrder = inst.trueValue === left && inst.falseValue === right;
  if (!inOrder && (inst.trueValue !== right || inst.falseValue !== left)) return undefined;
  const predicate = inOrder ? details.predicate : swappedPredicate(details.predicate);
  const kind = KINDS.find((k) => predicate.startsWith(k[0] + (k.endsWith('max') ? 'g' : 'l')));
  return kind && { kind, left, right };
}
