import { describe, expect, it } from 'vitest';
import { MAX_NESTING, MAX_TEXT_LENGTH } from '../../../src/core/support/limits';
import { printModule } from '../../../src/core/syntax/print-module';
import { diagnosticsOf, moduleOf } from '../../support/modules';

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const nest = (depth: number, open: string, middle: string, close: string) =>
  open.repeat(depth) + middle + close.repeat(depth);
const allocating = (type: string) => `define void @f() {\n%p = alloca ${type}\nret void\n}`;

/**
 * Runs `work` with half of Node's stack used up, which leaves about what a browser's worker has.
 */
function onHalfTheStack(work: () => void) {
  let deepest = 0;
  const descend = (depth: number, goal: number): void => {
    deepest = depth;
    if (depth < goal) descend(depth + 1, goal);
    else work();
  };
  // Frames shrink once the function is compiled, so the last measure is the one to trust.
  for (let round = 0; round < 3; round++) expect(() => descend(0, Infinity)).toThrow(RangeError);
  descend(0, deepest / 2);
}

describe.each<[string, (depth: number) => string]>([
  ['arrays', (n) => allocating(nest(n, '[1 x ', 'i8', ']'))],
  ['structs', (n) => allocating(nest(n, '{ i8, ', 'i8', ' }'))],
  ['packed structs', (n) => allocating(nest(n, '<{ ', 'i8', ' }>'))],
  ['function types', (n) => allocating(nest(n, 'void (', 'i8', ')*'))],
  [
    'named structs',
    (n) =>
      `%t${n} = type i8\n${lines(n, (i) => `%t${i} = type { %t${i + 1} }`)}\n${allocating('%t0')}`,
  ],
  ['expressions', (n) => `@g = global ptr ${nest(n, 'getelementptr (i8, ptr ', '@g', ', i64 1)')}`],
  ['tuples', (n) => `!n = !{!0}\n!0 = ${nest(n, '!{', '', '}')}`],
  ['debug nodes', (n) => `!n = !{!0}\n!0 = ${nest(n, '!DINamespace(scope: ', 'null', ')')}`],
])('nested %s', (_, textOf) => {
  it('load and print at the limit, on a small stack', () => {
    const text = textOf(MAX_NESTING);
    expect(() => onHalfTheStack(() => printModule(moduleOf(text)))).not.toThrow();
  });

  it('are refused past it', () => {
    expect(diagnosticsOf(textOf(MAX_NESTING + 1))[0].message).toContain("irlab's limit");
  });
});

const LONG = 100_000;

it.each([
  [
    'a long chain of blocks',
    () =>
      `define void @f() {\n${lines(LONG, (i) => `b${i}: br label %b${i + 1}`)}\nb${LONG}: ret void }`,
    `; preds = %b${LONG - 1}`,
  ],
  [
    'a switch with many cases',
    () =>
      `define void @f(i32 %x) {\nswitch i32 %x, label %b [${lines(LONG, (i) => `i32 ${i}, label %b`)}]\nb: ret void }`,
    `i32 ${LONG - 1}, label %b`,
  ],
  [
    'a long chain of metadata',
    () => `!n = !{!0}\n${lines(LONG, (i) => `!${i} = !{!${i + 1}}`)}\n!${LONG} = !{}`,
    `!${LONG} = !{}`,
  ],
  ['a huge array', () => '@g = global [4294967295 x i8] zeroinitializer', '[4294967295 x i8]'],
  ['the widest integer', () => '@g = global i8388608 -2', 'i8388608 -2'],
])(
  'reads and prints %s',
  (_, textOf, expected) => {
    expect(printModule(moduleOf(textOf())).includes(expected)).toBe(true);
  },
  60_000,
);

it.each([
  ['too much text', () => ' '.repeat(MAX_TEXT_LENGTH + 1)],
  ['a splat that would be spelled out', () => '@g = global <4294967295 x ptr> splat (ptr @g)'],
])('refuses %s', (_, textOf) => {
  expect(diagnosticsOf(textOf())[0].message).toContain("irlab's limit");
});
