/** Random instructions, costed by irlab and by `opt`. Set `SEED` and `RUNS` for a longer search. */
import { describe, expect, test } from 'vitest';
import {
  castCost,
  costOf,
  costWithOperands,
  operationCost,
} from '../../../src/core/facts/target/costs';
import { constantInt } from '../../../src/core/ir/constants';
import { I32, I64 } from '../../../src/core/ir/types';
import { Random } from '../../../src/core/support/random';
import { hasLlvm } from '../../support/llvm';
import { moduleOf } from '../../support/modules';
import { bothCosts } from './cost-oracle';
import { randomFunction, SUPPORT } from './cost-samples';

const X86_64 = 'x86_64-unknown-linux-gnu';

describe.skipIf(!hasLlvm)('as in LLVM', () => {
  test.each([
    ['', ''],
    [X86_64, '"target-cpu"="x86-64" "tune-cpu"="generic"'],
    [X86_64, '"target-features"="+sse4.1,+popcnt,+lzcnt"'],
    [X86_64, '"target-cpu"="x86-64-v3"'],
    [X86_64, '"target-cpu"="x86-64-v3" "target-features"="-avx,-bmi"'],
    ['x86_64-apple-macosx14', '"target-cpu"="penryn" "tune-cpu"="generic"'],
    ['aarch64-unknown-linux-gnu', ''],
    ['arm64-apple-macosx14', '"target-features"="+fullfp16"'],
    ['wasm32-unknown-wasi', ''],
    ['wasm32-unknown-unknown', '"target-features"="+simd128"'],
    ['i686-unknown-linux-gnu', ''],
    ['armv7-unknown-linux-gnueabihf', ''],
  ])('%s %s', (triple, attributes) => {
    const random = new Random(Number(process.env.SEED ?? 1), triple + attributes);
    const functions = Array.from({ length: 400 * Number(process.env.RUNS ?? 1) }, (_, index) =>
      randomFunction(`f${index}`, attributes, random),
    );
    const all = bothCosts(`target triple = "${triple}"\n${SUPPORT}\n${functions.join('\n')}`);
    const samples = all.filter(({ inst }) => inst.name === 'r' || inst.opcode === 'store');
    const known = samples.filter(({ isModelled }) => isModelled);
    const wrong = known.filter(({ ours, theirs }) => ours !== theirs);
    expect(wrong.map(({ line, ours, theirs }) => `${line}: ${ours}, not ${theirs}`)).toEqual([]);
    expect(known.length / samples.length).toBeGreaterThan(0.6);
  });
});

describe('what does not exist yet', () => {
  const functionOn = (triple: string) =>
    moduleOf(`target triple = "${triple}"
      define i32 @f(i32 %x, i32 %y) { %q = udiv i32 %x, %y  ret i32 %q }`).definitions[0];

  test('a division is cheap once its divisor is known to be a power of two', () => {
    const fn = functionOn(X86_64);
    const [division] = fn.instructions;
    expect(costOf(division, 'latency')).toBe(4);
    expect(costWithOperands(division, [fn.args[0], constantInt(I32, 8)], 'latency')).toBe(1);
  });

  test('costs are known by type alone', () => {
    const [x86, wasm] = [X86_64, 'wasm32'].map(functionOn);
    expect(operationCost(x86, 'mul', I64, 'throughput')).toBe(2);
    expect([x86, wasm].map((fn) => castCost(fn, 'zext', I32, I64, 'code-size'))).toEqual([0, 1]);
  });
});
