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
