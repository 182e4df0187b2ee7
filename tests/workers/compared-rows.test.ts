import { expect, test } from 'vitest';
import { compareTexts } from '../../src/workers/reduce/compared-rows';

const TRIPLE = 'target triple = "x86_64"';
const ORIGINAL = `${TRIPLE}
define i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}
define i32 @zero() {
  ret i32 0
}
define void @rest(i32 %a, i32 %b) {
  %more = add i32 %a, 1
  %left = srem i32 %more, %b
  ret void
}
`;

test('a reduced function with tidied names stands beside the one that it came from', () => {
  const reduced = `${TRIPLE}\ndefine i32 @f1() {\n  %v1 = srem i32 0, 0\n  ret i32 %v1\n}\n`;
  const kept = compareTexts(ORIGINAL, reduced).filter(({ after }) => after);
  expect(kept.map(({ before }) => before?.text.trim())).toEqual([
    TRIPLE,
    'define void @rest(i32 %a, i32 %b) {',
    '%left = srem i32 %more, %b',
    undefined,
    '}',
  ]);
});
