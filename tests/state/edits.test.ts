import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterEdits, withEdit } from '../../src/state/edits';
import type { Edit } from '../../src/workers/language/protocol';

test('joined edits give the same text as the keys did', () => {
  const key = fc.tuple(fc.nat(), fc.nat(3), fc.string({ maxLength: 3 }));
  const property = fc.property(fc.string(), fc.array(key), (original, keys) => {
    let [typed, edits]: [string, Edit[]] = [original, []];
    for (const [place, length, text] of keys) {
      const start = place % (typed.length + 1);
      const end = Math.min(start + length, typed.length);
      typed = typed.slice(0, start) + text + typed.slice(end);
      edits = withEdit(edits, { start, end, text });
    }
    expect(afterEdits(original, edits)).toBe(typed);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a word with a slip in it is one edit', () => {
  const keys = [
    { start: 5, end: 5, text: 'a' },
    { start: 6, end: 6, text: 'x' },
    { start: 6, end: 7, text: '' },
    { start: 6, end: 6, text: 'dd' },
  ];
  expect(keys.reduce<Edit[]>(withEdit, [])).toEqual([{ start: 5, end: 5, text: 'add' }]);
});
