import { expect, test } from 'vitest';
import { Builder } from '../../../src/core/ir/builder';
import { parseRules } from '../../../src/core/rules';
import { applyRule, nearMissOf } from '../../../src/core/rules/apply';
import { replaceAllUses } from '../../../src/core/ir/edit';
import { ModulePrinter } from '../../../src/core/syntax/print-module';
import { eraseDeadChains } from '../../../src/core/transform/dead-code';
import { moduleOf } from '../../support/modules';

function subject(type: string, body: string) {
  const text = `define ${type} @f(${type} %a, ${type} %b, i1 %c) {\n${body.replaceAll('; ', '\n')}\nret ${type} %r\n}`;
  const [fn] = moduleOf(text).definitions;
  return { fn, root: fn.instructions.findLast(({ name }) => name === 'r') ?? fn.entry.terminator };
}

function rewritten(rule: string, type: string, body: string) {
  const { fn, root } = subject(type, body);
  const value = applyRule(parseRules(rule)[0], root)?.build(new Builder(root));
  if (!value) return undefined;
  if (value !== root) replaceAllUses(root, value);
  eraseDeadChains([root]);
  return new ModulePrinter(fn.module)
    .functionText(fn)
    .split('\n')
    .slice(1, -3)
    .map((line) => line.trim())
    .join('; ');
}

const SHIFT = 'x * K = x <<[nsw?] log2(K) if K is a power of two';
const INVERSES = '%t = xor i1 %a, true; %u = xor i1 %b, true';
const BY_SIGN = '(x <s C) ?[commuted] x : 0 = x & ~C';
const V = '<2 x i8>';

test.each([
  [SHIFT, 'i8', '%r = mul nsw i8 8, %a', '%1 = shl nsw i8 %a, 3'],
  [SHIFT, 'i8', '%r = mul i8 %a, 6', undefined],
  [BY_SIGN, 'i8', '%t = icmp sgt i8 %a, -1; %r = select i1 %t, i8 0, i8 %a', '%1 = and i8 %a, -1'],
  [BY_SIGN, 'i8', '%t = icmp sgt i8 %a, 127; %r = select i1 %t, i8 0, i8 %a', undefined],
  [BY_SIGN, 'i8', '%t = icmp sgt i8 %a, -1; %r = select i1 %t, i8 %a, i8 0', undefined],
  [SHIFT, V, `%r = mul ${V} %a, <i8 2, i8 4>`, `%1 = shl ${V} %a, <i8 1, i8 2>`],
  [SHIFT, V, `%r = mul ${V} %a, <i8 poison, i8 4>`, `%1 = shl ${V} %a, <i8 poison, i8 2>`],
  [SHIFT, V, `%r = mul ${V} %a, <i8 undef, i8 4>`, undefined],
  ['~x <u ~y = y <u x', 'i1', `${INVERSES}; %r = icmp ugt i1 %t, %u`, '%1 = icmp ugt i1 %b, %a'],
  [
    '~x <u ~y = y <u[in order] x',
    'i1',
    `${INVERSES}; %r = icmp ugt i1 %t, %u`,
    '%1 = icmp ult i1 %a, %b',
  ],
  ['x + C = x - -C', V, `%r = add ${V} %a, <i8 poison, i8 4>`, undefined],
  ['x + S = x - -S', V, `%r = add ${V} %a, <i8 poison, i8 4>`, `%1 = sub ${V} %a, splat (i8 -4)`],
  [
    '{x & y} ^ x = x & ~y',
    'i8',
    '%t = and i8 %b, %a; %r = xor i8 %a, %t',
    '%1 = xor i8 %b, -1; %2 = and i8 %a, %1',
  ],
  [
    '{x & y} ^ x = x & ~y',
    'i8',
    '%t = and i8 %b, %a; %u = add i8 %t, 1; %r = xor i8 %a, %t',
    undefined,
  ],
  [
    'x - y = p + q where q = -y, p = ~x',
    'i8',
    '%r = sub i8 %a, %b',
    '%1 = sub i8 0, %b; %2 = xor i8 %a, -1; %3 = add i8 %2, %1',
  ],
  [
    'x + 1 = x | 1 if (x & 1) == 0',
    'i8',
    '%t = shl i8 %a, 1; %r = add i8 %t, 1',
    '%t = shl i8 %a, 1; %1 = or i8 %t, 1',
  ],
  ['x + 1 = x | 1 if (x & 1) == 0', 'i8', '%r = add i8 %a, 1', undefined],
  [
    'p@~x & q@~y = ~(x | y) if either p or q has one use',
    'i8',
    '%p = xor i8 %a, -1; %q = xor i8 %b, -1; %u = add i8 %p, %q; %r = and i8 %p, %q',
    undefined,
  ],
  [
    'p@~x & q@~y = p if either p or q has one use',
    'i8',
    '%p = xor i8 %a, -1; %q = xor i8 %b, -1; %u = add i8 %p, 1; %r = and i8 %p, %q',
    '%p = xor i8 %a, -1; %u = add i8 %p, 1',
  ],
  ['x + 1 = x + 300', 'i8', '%r = add i8 %a, 1', undefined],
  ['c ? x : 0 = x & sext(c)', V, `%r = select i1 %c, ${V} %a, ${V} zeroinitializer`, undefined],
  ['x fmul 2.0 = x fadd x', 'float', '%r = fmul nnan float %a, 2.0', '%1 = fadd nnan float %a, %a'],
  ['x fmul 2.0 = x fadd[] x', 'float', '%r = fmul nnan float %a, 2.0', '%1 = fadd float %a, %a'],
  [
    'umin(x, ~y) = umin[in place](x, y)',
    'i8',
    '%t = xor i8 %b, -1; %r = tail call i8 @llvm.umin.i8(i8 noundef %a, i8 noundef %t)',
    '%t = xor i8 %b, -1; %r = tail call i8 @llvm.umin.i8(i8 noundef %a, i8 %b)',
  ],
])('%s on %s: %s', (rule, type, body, result) => {
  expect(rewritten(rule, type, body)).toBe(result);
});

test('a header writes a rule out for each value, and headers nest', () => {
  const texts = parseRules(`
    for $s in u s:
      for $P in <$s >=$s:
        ~x $P y = y $P.inverse.swapped $smin(x, y)   // a comment
          if x is a boolean
    x + x = x << 1`).map(({ text }) => text);
  expect(texts).toHaveLength(5);
  expect(texts[3]).toBe('~x >=s y = y >s smin(x, y) if x is a boolean');
});

test.each([
  ['x + y = x - z', "'z' is not on the left side"],
  ['x + C = x if D == 0', "'D' is not on the left side"],
  ['x + sum = x', "'sum' is no operand"],
  ['x + y * z = x', 'no precedence'],
  ['x lsl y = x', "no operation 'lsl'"],
  ['x &[nsw] y = x', 'cannot have those flags'],
  ['x & y = x +[nsw?] y', 'nothing on the left can have'],
  ['x + C = x if C is prime', "no condition begins 'is prime"],
  ['x $P y = x', 'no header names $P'],
  ['load(x) = x', "cannot speak of 'load'"],
])('%s is refused', (rule, message) => {
  expect(() => parseRules(rule)).toThrow(message);
});

test('a near miss is one second use or one missing flag', () => {
  const [rule] = parseRules('{x +[nsw] 1} /s 2 = x');
  const missIn = (body: string) =>
    nearMissOf(rule, subject('i8', `${body}; %r = sdiv i8 %t, 2`).root);
  expect(missIn('%t = add i8 %a, 1')).toMatchObject({ value: { name: 't' }, flag: 'nsw' });
  expect(missIn('%t = add nsw i8 %a, 1; %u = xor i8 %t, 1')).toEqual({
    value: expect.objectContaining({ name: 't' }),
  });
  expect(missIn('%t = add i8 %a, 1; %u = xor i8 %t, 1')).toBeUndefined();
});
