/**
 * One answer needs others: the range of `%a + %b` needs those of `%a` and `%b`. A search is written
 * as a generator that yields each such question and is sent its answer, so that a long chain of
 * them needs no deep recursion.
 */
import type { BasicBlock } from '../../ir/block';
import type { Instruction } from '../../ir/instruction';
import { isConstant, type Value } from '../../ir/values';
import { exactly, OVERDEFINED, type LatticeValue } from '../lattice/value';

/** "What can `value` be in `block`?" The assumptions that are in force `at` an instruction count. */
export interface Question {
  readonly value: Value;
  readonly block: BasicBlock;
  readonly at: Instruction | undefined;
}

export type Search<Result = LatticeValue> = Generator<Question, Result, LatticeValue>;

/** For an operand, or anything else that is wanted just where `user` is. */
export function seenBy(user: Instruction, value: Value): Question {
  return { value, block: user.block, at: user };
}

export function answerWith(
  search: Search,
  answer: (question: Question) => LatticeValue,
): LatticeValue {
  let step = search.next();
  while (!step.done) step = search.next(answer(step.value));
  return step.value;
}

/** Ends a search without looking any further: all that is not a constant may be anything. */
export function atFirstSight(search: Search): LatticeValue {
  return answerWith(search, ({ value }) => (isConstant(value) ? exactly(value) : OVERDEFINED));
}
