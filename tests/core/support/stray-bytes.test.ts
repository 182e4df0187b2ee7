import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOfText, decodeFile, encodeFile, textOfBytes } from '../../../src/core/support/bytes';
import { run } from '../../../src/library';

const piece = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 2 }).map((text) => [...Buffer.from(text)]),
  fc.array(fc.constantFrom(0x80, 0xa0, 0xbf, 0xc0, 0xc3, 0xe0, 0xed, 0xb3, 0xf0, 0xf4, 0xff)),
);

test('any bytes come back from text as they were', () => {
  const property = fc.property(fc.array(piece), (pieces) => {
    const contents = Buffer.from([0x3b, ...pieces.flat()]);
    const bytes = contents.toString('latin1');
    expect(bytesOfText(textOfBytes(bytes))).toBe(bytes);
    expect(Buffer.from(encodeFile(decodeFile(contents)))).toEqual(contents);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a long text is decoded whole, whatever stands at the edge of a piece', () => {
  const text = 'aé€😀'.repeat(30_000);
  expect(textOfBytes(`\xff${bytesOfText(text)}`)).toBe(`\udcff${text}`);
});

test('FileCheck tells two such bytes apart', async () => {
  const files = { checks: textOfBytes('CHECK: na\xefve') };
  const statusOn = async (bytes: string) =>
    (await run(['FileCheck', 'checks'], { stdin: textOfBytes(bytes), files })).status;
  expect([await statusOn('na\xefve'), await statusOn('na\xeeve')]).toEqual([0, 1]);
});
