import { describe, expect, test } from 'vitest';
import {
  canEmit,
  intTypeOf,
  isAvailable,
  LIBRARY_NAMES,
  longTypeOf,
  prototypeOf,
  sizeTypeOf,
  type LibraryName,
} from '../../../src/core/facts/library';
import {
  allocatedSize,
  allocatorOf,
  freedPointer,
} from '../../../src/core/facts/library/allocators';
import { calledMathFunction, mathFunctionFor } from '../../../src/core/facts/library/math';
import { Builder } from '../../../src/core/ir/builder';
import { setFunctionAttributes } from '../../../src/core/ir/edit';
import { isCallLike } from '../../../src/core/ir/instruction';
import { floatType, I64 } from '../../../src/core/ir/types';
import { Random } from '../../../src/core/support/random';
import { printModule } from '../../../src/core/syntax/print-module';
import { typeText } from '../../../src/core/syntax/print/types';
import {
  callLibraryFunction,
  declareLibraryFunction,
  withLibraryAttributes,
} from '../../../src/core/transform/library-calls';
import { hasLlvm, llvm } from '../../support/llvm';
import { moduleOf } from '../../support/modules';

const TRIPLES = `
  x86_64-unknown-linux-gnu armv7-unknown-linux-gnueabihf x86_64-pc-linux x86_64-linux-gnu riscv64
  aarch64-unknown-linux-musl aarch64-unknown-linux-android21 aarch64-unknown-linux-android30
  i386-apple-darwin8 i386-apple-darwin9.6 x86_64-apple-darwin10.0.0 arm64-apple-darwin23.1.0
  x86_64-apple-macosx x86_64-apple-macosx10.8.0 x86_64-apple-macosx10.15.0 i686-apple-macosx10.12
  arm64-apple-macosx14.0.0 arm64-apple-ios thumbv7-apple-ios5.0.0 arm64-apple-ios17.0-simulator
  armv7k-apple-watchos x86_64-pc-windows-msvc19.33.0 x86_64-pc-windows-msvc18.0.0 x86_64-pc-win32
  i686-pc-windows-msvc i386-pc-windows-msvc18.0.0 aarch64-pc-windows-msvc x86_64-w64-windows-gnu
  x86_64-pc-windows-cygnus x86_64-unknown-freebsd14.0 x86_64-unknown-openbsd sparcv9-sun-solaris2.11
  x86_64-sie-ps5 powerpc64-ibm-aix7.2 wasm32-unknown-wasi wasm32-unknown-emscripten
  thumbv7m-unknown-none-eabi amdgcn-amd-amdhsa nvptx64-nvidia-cuda xcore`
  .trim()
  .split(/\s+/);

function callerOn(triple: string, rest = '') {
  const text = `target triple = "${triple}"
    define void @caller(ptr %p, i32 %c, double %x) { ret void }
    ${rest}`;
  return moduleOf(text).definitions[0];
}

describe.skipIf(!hasLlvm)('as in LLVM', () => {
  test.each(TRIPLES)('the functions of %s', (triple) => {
    const { stdout } = llvm(['llvm-tli-checker', '--dump-tli', `--triple=${triple}`]);
    const expected = [...stdout.matchAll(/^ *available: '([^']*)'/gm)].map(([, name]) => name);
    const caller = callerOn(triple);
    expect(new Set(LIBRARY_NAMES.filter((name) => isAvailable(name, caller)))).toEqual(
      new Set(expected),
    );
  });

  const LIKELY: Record<string, string[]> = {
    int: ['i32'],
    size_t: ['i64', 'i32'],
    long: ['i64', 'i32', 'i16'],
    anyint: ['i16', 'i64'],
    anyfloat: ['double', 'fp128'],
    same: ['double', 'i64'],
    complex: ['[2 x double]', 'double, double'],
    pair: ['{ double, double }', '<2 x float>'],
    sized: ['{ ptr, i64 }'],
  };
  const OF_FUNCTION = ['memory(read)', 'memory(argmem: write)', 'nounwind', '"alloc-family"="own"'];
  const OF_POINTER = ['captures(address)', 'nonnull', 'noalias'];

  /** Mostly with the right prototype, and now and then with attributes of its own. */
  function declarationOf(name: LibraryName, random: Random) {
    const sometimes = (options: string[]) => (random.chance(0.2) ? random.pick(options) : '');
    const [result, ...parameters] = prototypeOf(name).map((word) =>
      word !== '...' && random.chance(0.04)
        ? random.pick(['i8', 'i64', 'float', 'ptr addrspace(1)'])
        : random.pick(LIKELY[word] ?? [word]),
    );
    const list = parameters.map((type) => (type === 'ptr' ? `ptr ${sometimes(OF_POINTER)}` : type));
    return `declare ${result} @"${name}"(${list.join(', ')}) ${sometimes(OF_FUNCTION)}`;
  }

  test.each(['x86_64-unknown-linux-gnu', 'i686-pc-windows-msvc', 'arm64-apple-macosx14', 'avr'])(
    'prototypes and attributes on %s',
    (triple) => {
      const random = new Random(Number(process.env.SEED ?? 1), triple);
      const declarations = LIBRARY_NAMES.map((name) => declarationOf(name, random));
      const text = `target triple = "${triple}"\n${declarations.join('\n')}`;
      const module = moduleOf(text);
      for (const fn of module.functions) setFunctionAttributes(fn, withLibraryAttributes(fn));
      // With no library, the pass only adds the attributes that follow from others.
      const infer = (input: string, ...flags: string[]) => {
        const { stdout, stderr } = llvm(['opt', '-S', '-passes=inferattrs', ...flags], input);
        expect(stderr).toBe('');
        return stdout.split('\n\n').map((entity) => entity.replace(/ #\d+$|^attributes.*/gs, ''));
      };
      expect(infer(printModule(module), '-disable-simplify-libcalls')).toEqual(infer(text));
    },
  );
});

describe('a new call', () => {
  function declarationsAfter(caller: ReturnType<typeof callerOn>, name: LibraryName, at: number[]) {
    const args = at.map((index) => caller.args[index]);
    callLibraryFunction(new Builder(caller.entry.terminator), name, args);
    const text = printModule(caller.module);
    moduleOf(text);
    return text;
  }

  test('declares the function with its attributes, and is named after it', () => {
    const text = declarationsAfter(callerOn(''), 'strlen', [0]);
    expect(text).toContain('%strlen = call i64 @strlen(ptr %p)');
    expect(text).toContain('declare i64 @strlen(ptr captures(none)) #0');
    expect(text).toContain('{ nocallback nofree nounwind willreturn memory(argmem: read) }');
  });

  const REGPARM = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"NumRegisterParameters", i32 1}';
  test.each<[string, string, LibraryName, number[], string]>([
    ['i686-pc-linux-gnu', '', 'strlen', [0], 'declare i32 @strlen('],
    ['s390x-ibm-linux', '', 'putchar', [1], '@putchar(i32 noundef signext)'],
    ['i686-pc-linux-gnu', REGPARM, 'strchr', [0, 1], '@strchr(ptr inreg, i32)'],
    ['arm64-apple-macosx14', '', 'exp10', [2], 'declare double @__exp10(double)'],
    ['i386-apple-macosx10.7', '', 'fputs', [0, 0], '@"fputs$UNIX2003"(ptr, ptr)'],
    ['', '', 'printf', [0, 1], 'call i32 (ptr, ...) @printf(ptr %p, i32 %c)'],
    ['', '', 'fmin', [2, 2], 'declare double @fmin(double, double)'],
    ['', '', 'atol', [0], 'declare i64 @atol('],
    ['', 'declare i32 @puts(ptr writeonly)', 'puts', [0], '(ptr noundef readnone captures(none))'],
    ['', 'declare fastcc void @free(ptr)', 'free', [0], '  call fastcc void @free(ptr %p)'],
  ])('on %s %s, of %s', (triple, rest, name, at, expected) => {
    expect(declarationsAfter(callerOn(triple, rest), name, at)).toContain(expected);
  });

  test.each([
    ['', true],
    ['declare i32 @puts(ptr)', true],
    ['declare void @puts(ptr)', false],
    ['@puts = global i32 0', false],
    ['define internal i32 @puts(ptr %text) { ret i32 0 }', false],
  ])('beside "%s" is allowed: %s', (rest, expected) => {
    expect(canEmit('puts', callerOn('', rest))).toBe(expected);
  });
});

test.each([
  ['x86_64-pc-linux-gnu', 'i32 i64 i64'],
  ['x86_64-pc-windows-msvc', 'i32 i32 i64'],
  ['wasm32', 'i32 i32 i32'],
  ['avr', 'i16 i32 i16'],
])('int, long and size_t on %s are %s', (triple, expected) => {
  const { module } = callerOn(triple);
  const types = [intTypeOf, longTypeOf, sizeTypeOf].map((typeOf) => typeText(typeOf(module)));
  expect(types.join(' ')).toBe(expected);
});

test('a function is declared once', () => {
  const { module } = callerOn('');
  const [first, second] = [0, 1].map(() => declareLibraryFunction(module, 'malloc', [I64]));
  expect(second).toBe(first);
});

function callsIn(declarations: string, body: string) {
  const text = `${declarations}\ndefine void @f(ptr %p, i64 %n) {\n${body}\nret void }`;
  return moduleOf(text).definitions[0].instructions.filter(isCallLike);
}

test('mathematical functions are known by their families', () => {
  const calls = callsIn(
    'declare float @erff(float) declare float @erf(float)',
    'call float @erff(float 1.0) call float @erf(float 1.0)',
  );
  expect(calls.map(calledMathFunction)).toEqual(['erf', undefined]);
  const types = (['half', 'float', 'double', 'fp128'] as const).map(floatType);
  expect(types.map((type) => mathFunctionFor('erf', type))).toEqual([
    undefined,
    'erff',
    'erf',
    'erfl',
  ]);
});

test('allocators are known by name or by attributes', () => {
  const [aligned, plain, deleted, zeroed, released] = callsIn(
    `declare ptr @_ZnamSt11align_val_t(i64, i64) nobuiltin
     declare void @_ZdaPvmSt11align_val_t(ptr, i64, i64)
     declare ptr @grid(i64, i64 allocalign, i64) allockind("alloc,zeroed") allocsize(0,2)
     declare void @release(i64, ptr allocptr) allockind("free") "alloc-family"="arena"`,
    `call ptr @_ZnamSt11align_val_t(i64 24, i64 32) builtin
     call ptr @_ZnamSt11align_val_t(i64 24, i64 32)
     call void @_ZdaPvmSt11align_val_t(ptr %p, i64 24, i64 32)
     call ptr @grid(i64 3, i64 %n, i64 5)
     call void @release(i64 %n, ptr %p)`,
  );
  expect(allocatorOf(aligned)).toMatchObject({ action: 'alloc', alignment: 1 });
  expect(allocatorOf(plain)).toBeUndefined();
  expect(allocatorOf(deleted)?.family).toBe(allocatorOf(aligned)?.family);
  expect(allocatorOf(zeroed)).toMatchObject({ contents: 'zeroed', alignment: 1 });
  expect(allocatorOf(released)?.family).toBe('arena');
  expect([aligned, zeroed, deleted].map(allocatedSize)).toEqual([24n, 15n, undefined]);
  expect([deleted, released, zeroed].map((call) => freedPointer(call)?.name)).toEqual([
    'p',
    'p',
    undefined,
  ]);
});
