import { expect, test } from 'vitest';
import { proveRule } from '../../../src/check/rules';
import { parseRules } from '../../../src/core/rules';
import { solveInProcess } from '../../../src/in-process-solver';

async function verdictOf(text: string) {
  const verdict = await proveRule(parseRules(text)[0], solveInProcess);
  return verdict.kind === 'unknown' ? `${verdict.detail}\n${verdict.pair}` : verdict.kind;
}

// Each wrong rule is its neighbour with one thing left out or added.
test.each([
  ['x * C = x << log2(C) if C is a power of two', 'x * C = x << log2(C) if C != 0'],
  [
    'x * C = x <<[nsw? if C != MIN] log2(C) if C is a power of two',
    'x * C = x <<[nsw?] log2(C) if C is a power of two',
  ],
  ['(x + C1) + C2 = x +[nsw? if C1 + C2 is nsw] (C1 + C2)', '(x + C1) + C2 = x +[nsw?] (C1 + C2)'],
  [
    't@(x - y) + z = (x + z) -[nuw if t has nuw and it has nuw and x + z is nuw] y',
    't@(x - y) + z = (x + z) -[nuw if it has nuw] y',
  ],
  ['sext(x) = zext[nneg](x) if x >=s 0', 'sext(x) = zext[nneg](x) if x != 0'],
  [
    'x + y = x |[disjoint] y if (x & y) == 0',
    'x + y = x | y if either (x & y) == 0 or x has one use',
  ],
  ['a && b = a & b if b is never poison', 'a && b = a & b'],
  ['a && {a | b} = a', 'b &&[commuted] {a ^ b} = ~a && b'],
  ['x * 3 = (x << 1) + x if x is never undef', 'x * 3 = (x << 1) + x'],
  ['(x == 0) ? y : t@(y + x) = unflagged(t)', '(x == 0) ? y : t@(y + x) = t'],
  ['x * C = x /u C if C == 1', 'x * K = x /u K if K == 1'],
  ['zext(x) == C = x == trunc(C) if trunc(C to x) is nuw', 'zext(x) == C = x == trunc(C)'],
  ['abs(-x, B) = abs[in place](x, B)', 'abs(-x) = abs(x, true)'],
  ['overflow(usub.with.overflow(x, y)) = x <u y', 'overflow(usub.with.overflow(x, y)) = x <=u y'],
  [
    't@(x olt y) ? x : 1.0 = t ?[flags of t but nsz] x : 1.0 if x is never undef',
    't@(x olt y) ? x : 1.0 = t ?[nnan of t, nsz of t] x : 1.0 if x is never undef',
  ],
  ['x fadd[nsz] 0.0 = x', 'x fadd 0.0 = x'],
  ['(x <u y) ? x : y = umin(x, y)', '(x <u y) ? x : y = smin(x, y)'],
])('%s is proved, and %s is refuted', async (right, wrong) => {
  expect(await verdictOf(right)).toBe('proved');
  expect(await verdictOf(wrong)).toBe('counterexample');
});

test.each([
  ['x + C = x if C >u 3 and C <u 2', 'never applies'],
  ['zext(x) + 1 = x', 'never applies'],
  ['(x fadd[reassoc] F1) fadd[reassoc] F2 = x fadd (F1 fadd F2)', 'licensed'],
])('%s %s', async (text, kind) => {
  expect(await verdictOf(text)).toBe(kind);
});
