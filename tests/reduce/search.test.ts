import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineDelta, pairs, type Delta, type Language } from '../../src/reduce/language';
import type { Progress } from '../../src/reduce/protocol';
import { search, type SearchSettings } from '../../src/reduce/search';
import { Workbench } from '../../src/reduce/workbench';

// The engine is tried on a language that is not IR at all: lists of letters, none of them '!'.
const letterDelta = (name: string, change: (letter: string) => string): Delta<string[]> =>
  defineDelta({
    name,
    summary: '',
    find: (letters: string[]) => [...letters.keys()],
    change: (chosen, letters) => chosen.forEach((at) => (letters[at] = change(letters[at]))),
  });

const problemWith = (letters: string[]) => (letters.includes('!') ? 'it shouts' : undefined);

const LETTERS: Language<string[]> = {
  deltas: [
    letterDelta('drop', () => ''),
    letterDelta('instructions', () => ''),
    pairs(),
    letterDelta('shout', () => '!'),
    letterDelta('grow', (letter) => letter + letter),
    letterDelta('unreadable', () => '?'),
    letterDelta('throw', () => {
      throw new Error('oops');
    }),
  ],
  read: (text) => (text.includes('?') ? { problem: 'it asks' } : { subject: text.split('') }),
  clone: (letters) => [...letters],
  problemWith,
  print: (letters) => letters.join(''),
};

async function reduce(
  text: string,
  isInteresting: (text: string, pipeline: readonly string[]) => boolean,
  settings: Partial<SearchSettings> & { workers?: number; onlySearches?: boolean } = {},
) {
  const start = { text, pipeline: ['first', 'second', 'third'] };
  const judge = async (candidate: typeof start | { text: string; pipeline: readonly string[] }) =>
    isInteresting(candidate.text, candidate.pipeline) ? undefined : () => 'dull';
  const rules = { judge, readsOnlyText: true, onlySearches: settings.onlySearches ?? false };
  const testers = Array.from({ length: settings.workers ?? 1 }, () => {
    return new Workbench(LETTERS, rules, { ...start, subject: text.split('') });
  });
  const events: Progress[] = [];
  for await (const event of search(start, testers, { deltas: ['drop'], ...settings })) {
    events.push(event);
  }
  const best = events.findLast((event) => event.kind === 'improved')?.snapshot ?? start;
  return { ...best, events };
}

test('the result is interesting, minimal, and the same for any number of workers', async () => {
  const letters = fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength: 1, maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(letters, fc.integer({ min: 2, max: 5 }), async (text, modulus) => {
      const weight = (of: string) => (of.split('a').length + 2 * of.split('b').length) % modulus;
      const isInteresting = (other: string) => weight(other) === weight(text);
      const alone = await reduce(text, isInteresting);
      expect(isInteresting(alone.text)).toBe(true);
      const shorter = alone.text.split('').map((_, at, all) => all.toSpliced(at, 1).join(''));
      expect(shorter.filter(isInteresting)).toEqual([]);
      for (const workers of [2, 5])
        expect(await reduce(text, isInteresting, { workers })).toEqual(alone);
    }),
    { seed: 7, numRuns: 50 },
  );
});

test('one needle takes few attempts', async () => {
  const { text, events } = await reduce(`${'a'.repeat(3000)}x${'a'.repeat(1000)}`, (t) =>
    t.includes('x'),
  );
  expect(text).toBe('x');
  expect(events.filter(({ kind }) => kind === 'attempted').length).toBeLessThan(25);
});

test('two things that only go together are removed as a pair', async () => {
  const isBalanced = (t: string) => t.includes('xyz') && t.includes('(') === t.includes(')');
  expect((await reduce('(xyz)', isBalanced, { deltas: ['instructions'] })).text).toBe('(xyz)');
  for (const workers of [1, 3]) {
    const deltas = ['instructions', 'pairs'];
    expect((await reduce('(xyz)', isBalanced, { deltas, workers })).text).toBe('xyz');
  }
});

test('the pipeline shrinks too', async () => {
  const deltas = ['pipeline', 'drop'];
  const result = await reduce('ab', (_, passes) => passes.includes('second'), { deltas });
  expect(result).toMatchObject({ text: '', pipeline: ['second'] });
});

test.each([
  ['shout', 'invalid', false],
  ['throw', 'threw', false],
  ['unreadable', 'invalid', false],
  ['unreadable', 'invalid', true],
])('a faulty delta (%s) is reported, and the run goes on', async (delta, kind, onlySearches) => {
  const settings = { deltas: [delta, 'drop'], onlySearches };
  const { text, events } = await reduce('abc', (t) => t.length > 0, settings);
  expect(text).toBe('a');
  expect(events).toContainEqual({
    kind: 'fault',
    delta,
    fault: { kind, detail: expect.any(String) },
  });
});

test('a delta that never settles is stopped, at the shortest round', async () => {
  expect((await reduce('a', () => true, { deltas: ['grow'] })).text).toBe('aa');
});

test.each([1, 2])('a gain that wrongly passes %d times is not kept', async (wrongPasses) => {
  let left = wrongPasses;
  const isInteresting = (text: string) => text.includes('c') || left-- > 0;
  const { text, events } = await reduce('abcd', isInteresting, { mayBeFlaky: true });
  expect(text).toContain('c');
  expect(events).toContainEqual({ kind: 'flaky' });
});

test('the search gives up when nothing passes any more', async () => {
  let left = 2;
  const { events } = await reduce('abcd', () => left-- > 0, { mayBeFlaky: true });
  expect(events.at(-1)).toEqual({ kind: 'gave up' });
});
