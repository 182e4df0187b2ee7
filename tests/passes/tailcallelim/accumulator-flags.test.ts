import { expect, test } from 'vitest';
import { Machine } from '../../../src/interpreter/machine';
import { run } from '../../../src/library';
import { moduleOf } from '../../support/modules';

/** `f(n)` is `base` once `n` passes the test, and else `term OP f(n - 1)`. */
function recursion(operation: string, stop: string, term: string, base: number) {
  return `
    define i4 @f(i4 %n) {
    entry:
      %stop = icmp ${stop}
      br i1 %stop, label %base, label %more
    more:
      %less = sub i4 %n, 1
      %rest = call i4 @f(i4 %less)
      %result = ${operation} i4 ${term}, %rest
      ret i4 %result
    base:
      ret i4 ${base}
    }`;
}

async function looped(text: string) {
  return (await run(['opt', '-S', '-passes=tailcallelim'], { stdin: text })).stdout;
}

/** What the interpreter gives for each of the 16 inputs. */
function resultsOf(text: string) {
  const [fn] = moduleOf(text).definitions;
  return Array.from({ length: 16 }, (_, n) => {
    const outcome = new Machine(fn, { args: [BigInt(n)] }).finish();
    return outcome.kind === 'returned' && typeof outcome.value === 'bigint'
      ? outcome.value
      : 'poison';
  });
}

test.each([
  ['a factorial', 'mul nsw', 'slt i4 %n, 1', '%n', 1, 'mul nsw'],
  ['a count', 'add nsw', 'eq i4 %n, 0', '1', 0, 'add nsw'],
  ['a count down', 'add nsw', 'eq i4 %n, 0', '-1', -2, 'add nsw'],
  ['an unsigned sum', 'add nuw nsw', 'eq i4 %n, 0', '%n', 0, 'add nuw'],
  ['a count from below zero', 'add nsw', 'eq i4 %n, 0', '1', -8, 'add'],
  ['a product that ends in zero', 'mul nuw nsw', 'slt i4 %n, 1', '%n', 0, 'mul'],
])('%s keeps only the flags that still hold', async (_, operation, stop, term, base, kept) => {
  expect(await looped(recursion(operation, stop, term, base))).toContain(`%result = ${kept} i4`);
});

test.each(['add nsw', 'add nuw', 'mul nsw', 'mul nuw', 'or disjoint'])(
  'the interpreter finds no input on which a loop of %s is less defined',
  async (operation) => {
    for (const stop of ['eq i4 %n, 0', 'slt i4 %n, 1', 'slt i4 %n, -3']) {
      for (const term of ['%n', '2', '-1']) {
        for (const base of [-8, 0, 1]) {
          const before = recursion(operation, stop, term, base);
          const expected = resultsOf(before);
          const actual = resultsOf(await looped(before));
          expect(expected).toContain(BigInt.asUintN(4, BigInt(base)));
          const defined = actual.map((value, n) => (expected[n] === 'poison' ? 'poison' : value));
          expect({ before, results: defined }).toEqual({ before, results: expected });
        }
      }
    }
  },
);
