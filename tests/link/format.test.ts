import { deflateRawSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeLink, encodeLink } from '../../src/link/format';

const linkOf = (json: unknown) =>
  `#v1.${deflateRawSync(JSON.stringify(json)).toString('base64url')}`;

test('any text survives a link', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), fc.string(), (source, pipeline) => {
    expect(decodeLink(encodeLink({ source, pipeline }))).toEqual({ work: { source, pipeline } });
  });
  fc.assert(property, { seed: 1 });
});

test('other tools can read and write links, and unknown fields are ignored', () => {
  const packed = Buffer.from(encodeLink({ source: 'é' }).slice('#v1.'.length), 'base64url');
  expect(JSON.parse(inflateRawSync(packed).toString())).toEqual({ source: 'é' });
  expect(decodeLink(linkOf({ source: 'x', colour: 'red', step: 'first' }))).toEqual({
    work: { source: 'x' },
  });
});

test('a v1 link written down once opens whole', () => {
  expect(
    decodeLink(
      '#v1.VcxBCsIwEEbhq5R_pZAsdDkg9CoxnYShaTJk0oqId5cuXT--94G1vUcGYeFYQufpaLJMc7pc4aCiXKSeOR_Vm9TVmWxaJL1jynBIJWQDwa_M6ktrao8UijEcYts09BP_mxGeIGgwYzsXe41DWgVhTnCwwQq6O3R-dRkMun1_',
    ),
  ).toEqual({
    work: {
      source: 'declare void @f()',
      pipeline: 'gvn-sink,simplifycfg',
      flags: '-keep-loops=false',
      compare: 'simplifycfg',
      tab: 'passes',
      function: '@f',
      step: 2,
      rewrite: 1,
    },
  });
});

test('a link cut off anywhere is refused', () => {
  const link = encodeLink({ source: 'define void @f() {\n  ret void\n}\n', pipeline: 'gvn-sink' });
  for (let length = '#v1'.length; length < link.length; length++) {
    expect(decodeLink(link.slice(0, length))).toEqual({
      error: expect.stringContaining('cut off'),
    });
  }
});

test('a link without a source says what is missing', () => {
  expect(decodeLink(linkOf({ pipeline: 'dce' }))).toEqual({
    error: expect.stringContaining('"source"'),
  });
});

/** Texts long enough for deflate to make up codes, of which the last one is mostly ones. */
const NUMBERED = Array.from({ length: 150 }, (_, extra) => {
  const lines = Array.from(
    { length: 200 + extra },
    (_line, at) => `%v${at} = add i32 %a, ${at ** 3}`,
  );
  return { source: lines.join('\n') };
});

test('no link ends in a character that Markdown takes for punctuation', () => {
  for (const work of NUMBERED) {
    const link = encodeLink(work);
    expect(link).toMatch(/[a-z\d]$/i);
    expect(decodeLink(link)).toEqual({ work });
  }
});

test("another tool's link that ends in an underscore opens, with it or without", () => {
  const unlucky = NUMBERED.filter((work) => linkOf(work).endsWith('_'));
  expect(unlucky).not.toEqual([]);
  for (const work of unlucky) {
    expect(decodeLink(linkOf(work))).toEqual({ work });
    expect(decodeLink(linkOf(work).replace(/_+$/, ''))).toEqual({ work });
  }
});
