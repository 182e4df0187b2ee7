import { expect, test } from 'vitest';
import { typedScenario } from '../../src/interpreter/typed-arguments';
import { moduleOf } from '../support/modules';

function read(type: string, text: string) {
  return typedScenario(moduleOf(`define void @f(${type} %x) { ret void }`).definitions[0], [text]);
}

test.each([
  ['i8', '-1', 255n],
  ['i1', 'true', 1n],
  ['i16', '', 0n],
  ['float', '0.1', 0x3dcccccdn],
  ['half', '-inf', 0xfc00n],
  ['ptr', 'null', 0n],
  ['{ i8, <2 x i8> }', '{ poison, <1, 0x10> }', ['poison', [1n, 16n]]],
])('%s %s', (type, text, value) => {
  expect(read(type, text)).toMatchObject({ args: [value] });
});

test.each([
  ['"é"', [0xc3, 0xa9, 0]],
  ['i16 [1, -2]', [1, 0, 0xfe, 0xff]],
])('a pointer to %s', (text, bytes) => {
  expect(read('ptr', text)).toMatchObject({ objects: [{ bytes, size: bytes.length }] });
});

test.each([
  ['i8', '300', "'300' is not a value of type i8"],
  ['i8', '1 2', 'one value too many'],
  ['<2 x i8>', '<1, 2, 3>', 'has 2 members'],
  ['ptr', '12', 'write null'],
])('%s %s is refused', (type, text, message) => {
  expect(read(type, text)).toEqual({ error: expect.stringContaining(message) });
});
