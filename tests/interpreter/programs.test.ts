import { describe, expect, test } from 'vitest';
import { inspect, instructionCounts } from '../../src/interpreter/inspect';
import { Machine } from '../../src/interpreter/machine';
import { run } from '../../src/library';
import { hasLlvm, llvm } from '../support/llvm';
import { moduleOf } from '../support/modules';

const LIBRARY = `
@constant = constant i32 1
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @_ZnamSt11align_val_t(i64, i64)
declare void @_ZdaPv(ptr)
declare void @exit(i32)
declare i64 @strlen(ptr)
declare i32 @getpid()
define void @reader(ptr readonly %p) {
  store i8 0, ptr %p
  ret void
}
define ptr @dangling() {
  %local = alloca i32
  ret ptr %local
}
define void @strict(i32 noundef range(i32 0, 9) %n) {
  ret void
}`;

const mainOf = (body: string) =>
  `define i32 @main() {\n${body.replaceAll('; ', '\n')}\nret i32 0\n}\n${LIBRARY}`;
const lli = (stdin: string, ...args: string[]) => run(['lli', ...args], { stdin });

describe('undefined behaviour stops the run on its line', () => {
  test.each([
    ['%q = sdiv i32 -2147483648, -1', 'sdiv divides the lowest value by -1'],
    ['%q = urem i32 poison, 0', 'urem divides by zero'],
    ['%q = udiv i32 1, undef', 'udiv divides by zero'],
    ['%v = load i32, ptr null', 'the load uses a null pointer'],
    ['%p = alloca i16; %v = load i32, ptr %p, align 2', '4 bytes at offset 0 of %p, which has 2'],
    ['%p = alloca i64, align 4; store i64 0, ptr %p, align 8', 'the store needs alignment 8'],
    ['store i32 2, ptr @constant', 'writes to the constant @constant'],
    ['%p = call ptr @dangling(); store i32 0, ptr %p', 'uses %local outside its lifetime'],
    [
      '%p = call ptr @malloc(i64 4); call void @free(ptr %p); store i8 0, ptr %p',
      'after it was freed',
    ],
    [
      '%p = call ptr @malloc(i64 4); call void @free(ptr %p); call void @free(ptr %p)',
      'already freed',
    ],
    [
      '%p = call ptr @_ZnamSt11align_val_t(i64 2, i64 64); store i16 0, ptr %p, align 64; call void @_ZdaPv(ptr %p); store i8 0, ptr %p',
      'after it was freed',
    ],
    ['%p = alloca i8; store i8 1, ptr %p; %n = call i64 @strlen(ptr %p)', 'is out of bounds'],
    ['call void @strict(i32 9)', 'argument 1 of @strict, which must be well defined, is poison'],
    ['call void @llvm.assume(i1 false)', 'the condition of llvm.assume is false'],
    [
      '%p = alloca i8; %v = load i8, ptr %p; %w = sext i8 %v to i32; %c = icmp sgt i32 %w, 0; call void @llvm.assume(i1 %c)',
      'is undef',
    ],
  ])('%s', async (body, cause) => {
    const { status, stderr } = await lli(mainOf(body));
    expect(stderr).toMatch(`<stdin>:${body.split('; ').length + 1}:1: error: undefined behaviour`);
    expect(stderr).toContain(cause);
    expect(status).toBe(1);
  });

  test('in the callee that breaks its promise', async () => {
    const { stderr } = await lli(mainOf('%p = alloca i8; call void @reader(ptr %p)'));
    expect(stderr).toContain('the store writes to %p, against readonly on a parameter of @reader');
  });

  test('and poison is traced through memory to the line that made it', async () => {
    const body =
      '%big = add nsw i32 2147483647, 1; %p = alloca i32; store i32 %big, ptr %p; %v = load i32, ptr %p; %q = udiv i32 1, %v';
    const { stderr } = await lli(mainOf(body));
    expect(stderr).toContain(':6:1: error: undefined behaviour: the divisor of udiv is poison');
    expect(stderr).toContain(':2:1: warning: the poison comes from %big: add nsw overflows');
  });
});

test('the defined bits of a half-written word can be used', async () => {
  const body =
    '%p = alloca i32; %old = load i32, ptr %p; %kept = and i32 %old, -16; %new = or i32 %kept, 5; store i32 %new, ptr %p; %byte = load i8, ptr %p; %low = and i8 %byte, 15; %status = zext i8 %low to i32; call void @exit(i32 %status)';
  expect(await lli(mainOf(body))).toMatchObject({ status: 5, stderr: '' });
});

test.each([
  ['br label %again; again:; br label %again; end:', 'the limit of 500,000 steps'],
  ['%r = call i32 @main()', 'the limit of 100,000 nested calls'],
  ['%p = call ptr @malloc(i64 1000000000000)', 'the limit of 256 MB of memory'],
  ['%id = call i32 @getpid()', 'cannot run a call of @getpid, which is only declared'],
])('%s ends with a message', async (body, message) => {
  const { status, stderr } = await lli(mainOf(body), '-max-steps=500000');
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test('main gets its command line', async () => {
  const program = `declare i32 @puts(ptr)
    define i32 @main(i32 %count, ptr %words) {
      %second = getelementptr ptr, ptr %words, i64 1
      %word = load ptr, ptr %second
      call i32 @puts(ptr %word)
      ret i32 %count
    }`;
  expect(await lli(program, '-', 'héllo', 'x')).toMatchObject({ status: 3, stdout: 'héllo\n' });
  const dashed = await lli(program, '-', '-5', '-max-steps=100', '--verbose');
  expect(dashed).toMatchObject({ status: 3, stdout: '-5\n' });
});

test.skipIf(!hasLlvm)("printf, varargs and strings give what LLVM's lli gives", async () => {
  const formats = [
    ['%5d|%-5d|%05d|%+d|%.3d|%hhd', 'i32 42, i32 42, i32 -42, i32 7, i32 -7, i32 200'],
    ['%#x|%#o|%X|%lu|%c|%%|%*d', 'i32 255, i32 8, i32 48879, i64 -1, i32 65, i32 -4, i32 1'],
    [
      '%f|%.0f|%.0f|%8.2e|%08.3f',
      'double 0.1, double 0.5, double 1.5, double 99950.0, double -2.5',
    ],
    [
      '%g|%g|%g|%#g|%G|%g',
      'double 100000.0, double 1.0e6, double 0.0001, double 1.0, double 1.5e-7, double 0.0',
    ],
    ['%f|%.2s|%6s|%p', 'double 0xFFF0000000000000, ptr @word, ptr %copy, ptr null'],
  ];
  const program = `target triple = "x86_64-pc-linux-gnu"
    @word = constant [4 x i8] c"abc\\00"
    ${formats.map(([text], n) => `@f${n} = constant [${text.length + 2} x i8] c"${text}\\0A\\00"`).join('\n')}
    declare i32 @vprintf(ptr, ptr)
    declare ptr @strcpy(ptr, ptr)
    declare ptr @strncat(ptr, ptr, i64)
    define void @say(ptr %format, ...) {
      %list = alloca [24 x i8], align 16
      call void @llvm.va_start(ptr %list)
      call i32 @vprintf(ptr %format, ptr %list)
      ret void
    }
    define i32 @main() {
      %copy = alloca [8 x i8]
      call ptr @strcpy(ptr %copy, ptr @word)
      call ptr @strncat(ptr %copy, ptr @word, i64 2)
      ${formats.map(([, args], n) => `call void (ptr, ...) @say(ptr @f${n}, ${args})`).join('\n')}
      ret i32 0
    }`;
  const { status, stdout, stderr } = await lli(program);
  expect({ status, stdout, stderr }).toEqual(llvm(['lli'], program));
});

test('a machine can be paused after any instruction and looked at', () => {
  const text = `define i32 @swap(i32 %n) {
    entry:
      br label %loop
    loop:
      %a = phi i32 [ %n, %entry ], [ %b, %loop ]
      %b = phi i32 [ 0, %entry ], [ %a, %loop ]
      %done = icmp eq i32 %a, 0
      br i1 %done, label %exit, label %loop
    exit:
      ret i32 %b
    }`;
  const machine = new Machine(moduleOf(text).definitions[0], { args: [7n] });
  expect(machine.run(3)).toBeUndefined();
  const [frame] = inspect(machine).stack;
  expect(frame.at.sourceOffset).toBe(text.indexOf('%done ='));
  expect(frame.values.map(({ name, text: value }) => `${name}=${value}`)).toEqual([
    '%n=7',
    '%a=7',
    '%b=0',
  ]);
  machine.run();
  expect(inspect(machine)).toMatchObject({ steps: 10, outcome: { kind: 'returned', text: '7' } });
  expect(instructionCounts(machine).map(({ count }) => count)).toEqual([1, 2, 2, 2, 2, 1]);
});

test.each([
  ['1.0', '0x7FF8000000000000', 0],
  ['-1.0', '0x7FF0000000000000', 0],
  ['-1.0', '0x7FF8000000000000', 1],
])('pow(%s, %s) is a NaN only where C says so', async (base, exponent, status) => {
  const program = `define i32 @main() {
      %power = call double @llvm.pow(double ${base}, double ${exponent})
      %isNan = fcmp uno double %power, 0.0
      %status = zext i1 %isNan to i32
      ret i32 %status
    }`;
  expect(await lli(program)).toMatchObject({ status, stderr: '' });
});

test('a product in fixed point is scaled, and saturates', async () => {
  const program = `define i32 @main() {
      %half = call i8 @llvm.smul.fix(i8 24, i8 8, i32 4)
      %most = call i8 @llvm.smul.fix.sat(i8 100, i8 100, i32 4)
      %sum = add i8 %half, %most
      %status = zext i8 %sum to i32
      ret i32 %status
    }`;
  expect(await lli(program)).toMatchObject({ status: 12 + 127, stderr: '' });
});

test.skipIf(!hasLlvm)("strtol gives the number and the end that LLVM's lli gives", async () => {
  const cases = [
    ['  -42x', 10],
    ['+-5', 10],
    ['0x1Fg', 0],
    ['0xg', 16],
    ['0178', 0],
    ['zZ!', 36],
    ['-99999999999999999999', 10],
  ] as const;
  const texts = cases.map(
    ([text], n) => `@t${n} = constant [${text.length + 1} x i8] c"${text}\\00"`,
  );
  const calls = cases.map(
    ([, base], n) => `%value${n} = call i64 @strtol(ptr @t${n}, ptr %end, i32 ${base})
      %rest${n} = load ptr, ptr %end
      call i32 (ptr, ...) @printf(ptr @format, i64 %value${n}, ptr %rest${n})`,
  );
  const program = `@format = constant [8 x i8] c"%ld %s\\0A\\00"
    ${texts.join('\n')}
    declare i64 @strtol(ptr, ptr, i32)
    declare i32 @printf(ptr, ...)
    define i32 @main() {
      %end = alloca ptr
      ${calls.join('\n')}
      ret i32 0
    }`;
  const { status, stdout, stderr } = await lli(program);
  expect(stdout).toContain('-42 x\n');
  expect({ status, stdout, stderr }).toEqual(llvm(['lli'], program));
});

test('constructors run before main by priority, and destructors after it', async () => {
  const says = (name: string) =>
    `define void @${name}() {\n call i32 @putchar(i32 ${name.charCodeAt(0)})\n ret void\n}`;
  const list = (name: string, late: string, early: string) =>
    `@llvm.global_${name} = appending global [2 x { i32, ptr, ptr }] [
      { i32, ptr, ptr } { i32 200, ptr @${late}, ptr null },
      { i32, ptr, ptr } { i32 100, ptr @${early}, ptr null }]`;
  const program = `${list('ctors', 'b', 'a')}\n${list('dtors', 'c', 'd')}
    declare i32 @putchar(i32)
    ${['a', 'b', 'c', 'd'].map(says).join('\n')}
    define i32 @main() memory(none) {\n ret i32 3\n}`;
  expect(await lli(program)).toMatchObject({ status: 3, stdout: 'abcd', stderr: '' });
});
