/** Identities of school algebra that machine numbers break, and the flag that restores each. */
import type { Instruction } from '../../ir/instruction';
import { identity, type Rule } from './rule';

const CASES: readonly [formula: string, flaw: string][] = [
  ['(x * y) /s y = x', 'the product may overflow, unless it is nsw'],
  ['(x * y) /u y = x', 'the product may overflow, unless it is nuw'],
  ['(x /s y) * y = x', 'the division may leave a remainder, unless it is exact'],
  ['(x /u y) * y = x', 'the division may leave a remainder, unless it is exact'],
  ['(x << y) >>u y = x', 'the first shift may lose high bits, unless it is nuw'],
  ['(x << y) >>s y = x', 'the first shift may lose high bits, unless it is nsw'],
  ['(x >>u y) << y = x', 'the first shift may lose low bits, unless it is exact'],
  ['(x >>s y) << y = x', 'the first shift may lose low bits, unless it is exact'],
  ['(x + 1) >s x = true', 'the sum may wrap round, unless it is nsw'],
  ['(x + y) >=u x = true', 'the sum may wrap round, unless it is nuw'],
  ['x fadd 0.0 = x', '-0.0 + 0.0 is +0.0, which matters unless the sum is nsz'],
  ['x fsub x = 0.0', 'an infinity or a NaN gives a NaN, unless it is nnan'],
  ['x fdiv x = 1.0', 'a zero, an infinity or a NaN gives a NaN, unless it is nnan'],
  ['x fmul 0.0 = 0.0', 'it may be -0.0 or a NaN, unless it is nnan and nsz'],
  ['(x fadd y) fsub y = x', 'the sum is rounded, which matters unless it is reassoc and nsz'],
  ['x oeq x = true', 'a NaN is not equal to itself'],
];

const NEAR_MISSES = CASES.map(([formula, flaw]) => ({ rule: identity(formula), flaw }));

export function nearMissesFor({ opcode }: Instruction): { rule: Rule; flaw: string }[] {
  return NEAR_MISSES.filter(({ rule }) => rule.operators[0] === opcode);
}
