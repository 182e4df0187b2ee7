import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dce } from '../../src/passes/scalar/dce';
import { instsimplify } from '../../src/passes/scalar/instsimplify';
import type { Pass } from '../../src/passes/pass';
import { reassociate } from '../../src/passes/scalar/reassociate';
import { sccp } from '../../src/passes/scalar/sccp';
import { sentenceOf } from '../../src/pipeline/remarks';
import { runPasses } from '../support/pipelines';
import { moduleOf } from '../support/modules';
import { allInputs, evaluate, seeded, smallFunctions } from '../support/small-integers';

function run(pass: Pass, text: string, strict = true) {
  const module = moduleOf(text);
  const result = runPasses(module, pass, { strict, explain: strict });
  expect(result.failure).toBeUndefined();
  return {
    fn: module.definitions[0],
    said: result.remarks.map(({ phrases }) => sentenceOf(phrases)),
  };
}

describe('on every input of a random function, the result is at least as defined', () => {
  const sums = ['add', 'add nsw', 'add nuw', 'sub', 'sub nsw', 'mul', 'mul nuw', 'mul nsw', 'shl'];
  test.each([
    ['sccp', sccp, undefined],
    ['reassociate, on arithmetic', reassociate, sums],
    ['reassociate, on bits', reassociate, ['xor', 'xor', 'and', 'or', 'or disjoint', 'add']],
  ])('%s', (_, pass, opcodes) => {
    fc.assert(
      fc.property(smallFunctions(opcodes), (text) => {
        const [before, after] = [moduleOf(text).definitions[0], run(pass, text).fn];
        const wrong = allInputs(before).find((inputs) => {
          const [expected, actual] = [before, after].map((fn) =>
            evaluate(fn, inputs)?.(fn.entry.terminator.operand(0)),
          );
          return (
            expected !== undefined &&
            (actual === undefined || (expected !== 'poison' && actual !== expected))
          );
        });
        expect(wrong).toBeUndefined();
      }),
      seeded(250),
    );
  });
});

describe('reasons and near misses', () => {
  const saidOf = (pass: Pass, body: string) =>
    run(pass, `define i8 @f(i8 %x, i8 %y, ptr %p) {\n${body}\n}`).said;

  test('instsimplify names the identity, or the flag that one lacks', () => {
    expect(
      saidOf(
        instsimplify,
        '%a = add i8 0, %x\n %b = shl i8 %a, 1\n %c = lshr i8 %b, 1\n ret i8 %c',
      ),
    ).toEqual([
      '%a is %x, because x + 0 = x',
      '%c is not always %x: the first shift may lose high bits, unless it is nuw',
    ]);
  });

  test('sccp gives the range that settles a comparison', () => {
    expect(
      saidOf(
        sccp,
        '%b = load i8, ptr %p, !range !{i8 0, i8 10}\n %c = icmp ult i8 %b, 20\n ret i8 %x',
      ),
    ).toContain('%c is always true, because %b is from 0 to 9');
  });

  test('reassociate says what cancels', () => {
    expect(
      saidOf(
        reassociate,
        '%n = xor i8 %x, -1\n %a = and i8 %x, %y\n %b = and i8 %a, %n\n ret i8 %b',
      ),
    ).toContain('Regrouped %b, since %x and %n cancel');
  });

  test('dce says what keeps an unused value', () => {
    expect(saidOf(dce, '%a = load volatile i8, ptr %p\n ret i8 %x')).toEqual([
      '%a is never used, but stays because it is volatile',
    ]);
  });
});

test.each([instsimplify, sccp, reassociate])(
  '$name takes a chain deeper than the stack',
  (pass) => {
    const steps = Array.from(
      { length: 6000 },
      (_, at) => `%v${at + 1} = ${at % 2 ? 'add' : 'sub'} i32 %v${at}, 3`,
    );
    const text = `define i32 @f() {\n%v0 = add i32 1, 1\n${steps.join('\n')}\nret i32 %v6000\n}`;
    expect(run(pass, text, false).fn.entry.terminator.operand(0)).toMatchObject({ value: 2n });
  },
);
