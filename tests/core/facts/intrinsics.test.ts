import { describe, expect, test } from 'vitest';
import { RULES } from '../../../src/core/analysis/simplify';
import { intrinsicForMath, intrinsicSet, intrinsicsWith } from '../../../src/core/facts/intrinsics';
import { INTRINSICS, intrinsicType, type Intrinsic } from '../../../src/core/ir/intrinsics';
import { OPCODES } from '../../../src/core/ir/opcodes';
import { floatType, I32, vectorType, type Type } from '../../../src/core/ir/types';
import { typeText } from '../../../src/core/syntax/print/types';
import { hasLlvm, llvm } from '../../support/llvm';

test('a family has the intrinsics whose names start so', () => {
  expect([...intrinsicSet('llvm.lifetime.*')]).toEqual([
    'llvm.lifetime.end',
    'llvm.lifetime.start',
  ]);
  // @ts-expect-error A misspelt name is a type error.
  expect(intrinsicSet('llvm.lifetimes.*').size).toBe(0);
});

test('rules name only opcodes and intrinsics that exist', () => {
  const known = [...OPCODES.keys(), ...[...INTRINSICS.values()].map(({ operator }) => operator)];
  const named = new Set(RULES.flatMap(({ operators }) => operators));
  expect([...named].filter((name) => !known.includes(name))).toEqual([]);
});

test("C's mathematical functions have their intrinsics", () => {
  const families = ['sqrt', 'trunc', 'fmin', 'cbrt', 'frexp'] as const;
  expect(families.map(intrinsicForMath)).toEqual([
    'llvm.sqrt',
    'llvm.trunc',
    'llvm.minnum',
    undefined,
    undefined,
  ]);
});

describe.skipIf(!hasLlvm)('as in LLVM', () => {
  /** Those that only compute numbers from numbers. */
  const ARITHMETIC = [...INTRINSICS.values()].filter(
    ({ name, parameters, results, attributes }) =>
      attributes.fn.includes('memory(none)') &&
      /^any(int|float)$/.test(parameters.find((type) => type.startsWith('any')) ?? results[0]) &&
      parameters.length > 0 &&
      [...results, ...parameters].every((type) => /^(any[if]|same|shaped|i\d)/.test(type)) &&
      !/experimental|expect|convert|get\./.test(name),
  );

  /** A function for each intrinsic, whose body is made of calls with these arguments. */
  function namesWhere(
    pass: string,
    lanes: number,
    body: (call: (order: number[]) => string, result: string) => string,
    holds: (optimized: string) => boolean,
  ) {
    const shaped = (type: Type) => (lanes > 1 ? vectorType(type, lanes) : type);
    const functionOf = (intrinsic: Intrinsic, index: number) => {
      const overloads = [...intrinsic.results, ...intrinsic.parameters]
        .filter((type) => type.startsWith('any'))
        .map((type) => {
          if (type === 'anyfloat') return shaped(floatType('float'));
          return intrinsic.name === 'llvm.powi' ? I32 : shaped(I32);
        });
      const type = intrinsicType(intrinsic, overloads);
      const [result, ...types] = [type.result, ...type.parameters].map((each) => typeText(each));
      const call = (order: number[]) => {
        const args = types.map((text, at) => {
          if (intrinsic.attributes.parameters[at]?.includes('immarg')) return `${text} 1`;
          return `${text} %a${types[0] === types[1] ? (order[at] ?? at) : at}`;
        });
        return `call ${result} @${intrinsic.name}(${args.join()})`;
      };
      const list = types.map((text, at) => `${text} %a${at}`);
      return `define void @f${index}(ptr %p, ${list.join()}) {\n${body(call, result)}\nret void }`;
    };
    const input = ARITHMETIC.map(functionOf).join('\n');
    const { stdout, stderr } = llvm(['opt', '-S', `-passes=${pass}`], input);
    expect(stderr).toBe('');
    const bodies = stdout.split('\ndefine ').slice(1);
    return ARITHMETIC.filter((_, index) => holds(bodies[index]));
  }

  const names = (list: Intrinsic[]) => list.map(({ name }) => name);

  test('those that commute', () => {
    const merged = namesWhere(
      'early-cse',
      1,
      (call, type) => `%x = ${call([0, 1])} %y = ${call([1, 0])}
        store volatile ${type} %x, ptr %p store volatile ${type} %y, ptr %p`,
      (body) => !body.includes('%y') && /%x = .*%a1/.test(body),
    ).filter(({ parameters }) => parameters[1] === 'same:0' && parameters[0] === 'same:0');
    expect(names(ARITHMETIC.filter(({ commutative }) => commutative))).toEqual(names(merged));
  });

  test('those that work lane by lane', () => {
    const split = namesWhere(
      'scalarizer',
      2,
      (call, type) => `%x = ${call([])} store volatile ${type} %x, ptr %p`,
      (body) => body.includes('%x.i0'),
    );
    const laneWise = ARITHMETIC.filter(({ name }) => intrinsicsWith('laneWise').has(name));
    expect(names(laneWise)).toEqual(names(split));
  });
});
