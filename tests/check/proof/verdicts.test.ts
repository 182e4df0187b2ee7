/** The prover alone, with no testing before it. */
import { describe, expect, test } from 'vitest';
import { prove } from '../../../src/check/proof';
import { USUAL_LIMITS } from '../../../src/check/proof/limits';
import { UNAVAILABLE } from '../../../src/check/solver';
import { solveInProcess } from '../../../src/in-process-solver';
import { pairOf } from '../pairs';
import { BOUNDED, REFUTED, RIGHT, WRONG } from './examples';

const verdictOn = (text: string, limits = {}) =>
  prove(pairOf(text), solveInProcess, { ...USUAL_LIMITS, ...limits });

describe.each([
  ['proved', RIGHT, /^proved/],
  ['bounded', BOUNDED, /^bounded: .* 4 turns/],
  ['refuted', REFUTED, /^counterexample/],
  ['not proved', WRONG, /^(counterexample|unknown)/],
])('%s', (_, pairs, expected) => {
  test.each(Object.entries(pairs))('%s', { timeout: 60_000 }, async (_name, text) => {
    const { kind, detail } = await verdictOn(text);
    expect(`${kind}: ${detail}`).toMatch(expected);
  });
});

test('simplification needs no solver', async () => {
  const verdict = await prove(pairOf(RIGHT['a store forwarded to a load']), () =>
    Promise.resolve(UNAVAILABLE),
  );
  expect(verdict).toEqual({ kind: 'proved', detail: 'simplification shows it for all inputs' });
});

test('a higher bound reaches a later turn', async () => {
  const text = REFUTED['the third turn of a loop'].replace('%n, 3', '%n, 6');
  expect(await verdictOn(text)).toMatchObject({ kind: 'bounded', turns: 4 });
  expect(await verdictOn(text, { unroll: 6 })).toMatchObject({ kind: 'counterexample' });
});

test('what is too hard is tried with narrower integers', { timeout: 120_000 }, async () => {
  const text = `define i64 @f(i64 noundef %x, i64 noundef %y) {
    «%a = and i64 %x, %y; %o = or i64 %x, %y; %s = add i64 %a, %o|%s = add i64 %x, %y»; %t = lshr i64 %s, 1
    «%r = udiv i64 %t, %y|%d = udiv i64 %s, %y; %r = lshr i64 %d, 1»; ret i64 %r }`;
  expect(await verdictOn(text)).toMatchObject({ kind: 'unknown', ranOut: true, narrowedTo: 8 });
});

test('proofs that take turns do not mix their terms', async () => {
  const texts = [RIGHT['two steps in bounds'], REFUTED['arguments that alias'], RIGHT.noalias];
  const verdicts = await Promise.all(texts.map((text) => verdictOn(text)));
  expect(verdicts.map(({ kind }) => kind)).toEqual(['proved', 'counterexample', 'proved']);
});
