import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterEdit, editBetween } from '../../../src/core/support/text-edit';

test('the edit between two texts leads from one to the other, and spares what they share', () => {
  const piece = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '😀', '😁'), maxLength: 9 });
  const property = fc.property(piece, piece, piece, piece, (head, old, typed, tail) => {
    const [before, after] = [head + old + tail, head + typed + tail];
    const edit = editBetween(before, after);
    expect(afterEdit(before, edit)).toBe(after);
    expect(edit.text.length).toBeLessThanOrEqual(typed.length);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
