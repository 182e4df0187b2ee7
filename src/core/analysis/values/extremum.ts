/** Minima and maxima of integers, however they are written. */
import { is, type Instruction } from '../../ir/instruction';
import { operatorOf } from '../../ir/operation';
import { swappedPredicate } from '../../ir/predicates';
import type { Value } from '../../ir/values';

export type Extremum = 'umax' | 'umin' | 'smax' | 'smin';

/** The comparison that an extremum's result wins. */
export const WINNING_PREDICATES = { umax: 'ugt', umin: 'ult', smax: 'sgt', smin: 'slt' } as const;

export interface ExtremumParts {
  readonly kind: Extremum;
  readonly left: Value;
  readonly right: Value;
}

const KINDS: readonly Extremum[] = ['umax', 'umin', 'smax', 'smin'];

/** Recognizes `@llvm.smax(a, b)`, and its long form `select (icmp sgt a, b), a, b`. */
export function asExtremum(inst: Instruction): ExtremumParts | undefined {
  const operator = operatorOf(inst);
  const called = KINDS.find((kind) => kind === operator);
  if (called) return { kind: called, left: inst.operand(0), right: inst.operand(1) };
  if (inst.opcode !== 'select' || !is(inst.condition, 'icmp')) return undefined;

  const { left, right, details } = inst.condition;
  const inOrder = inst.trueValue === left && inst.falseValue === right;
  if (!inOrder && (inst.trueValue !== right || inst.falseValue !== left)) return undefined;
  const predicate = inOrder ? details.predicate : swappedPredicate(details.predicate);
  // Where the two are equal it does not matter which is chosen, so `sge` is as good as `sgt`.
  const strict = predicate.slice(0, 2) + 't';
  const kind = KINDS.find((each) => WINNING_PREDICATES[each] === strict);
  return kind && { kind, left, right };
}
