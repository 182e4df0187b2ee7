import { expect, test } from 'vitest';
import { faultOf, isRefusal } from '../../../src/tools/llvm/failure';

const dump = (base: string, ...frames: string[]) =>
  `PLEASE submit a bug report\nStack dump:\n1.\tRunning pass 'Greedy' on function '@f'\n` +
  [
    'opt 0xBASE786 llvm::sys::PrintStackTrace(int) + 54',
    'opt 0xBASE4f4',
    'libc.so.6 0xBASE050',
    ...frames,
  ]
    .map((frame, depth) => `${depth}  ${frame.replace('BASE', base)}\n`)
    .join('');

const causeOf = (stderr: string, status = 'SIGSEGV') =>
  faultOf({ status, stdout: '', stderr }, 1).cause;

test('a crash is known by its top frame, wherever the program was loaded', () => {
  expect(causeOf(dump('7f1', 'opt 0xBASE111 split() + 4'))).toBe('Greedy SIGSEGV split()');
  expect(causeOf(dump('7f1', 'opt 0xBASE111'))).toBe(causeOf(dump('55d', 'opt 0xBASE111')));
  expect(causeOf(dump('7f1', 'opt 0xBASE111'))).not.toBe(causeOf(dump('7f1', 'opt 0xBASE222')));
});

test('an assertion is known by its text, and not by the stack', () => {
  const failed = (text: string, frame: string) =>
    causeOf(
      `opt: /src/A.cpp:12: void g(): Assertion \`${text}' failed.\n${dump('7f1', frame)}`,
      'SIGABRT',
    );
  expect(failed('V && "no value"', 'opt 0x1 a()')).toBe(failed('V && "no value"', 'opt 0x2 b()'));
  expect(failed('V && "no value"', 'opt 0x1 a()')).not.toBe(failed('isa<T>(V)', 'opt 0x1 a()'));
});

test('an error about the input is no crash, but a fatal error is one', () => {
  expect(
    isRefusal({ status: 1, stdout: '', stderr: 'opt: <stdin>:1:1: error: expected type' }),
  ).toBe(true);
  expect(isRefusal({ status: 1, stdout: '', stderr: 'LLVM ERROR: out of registers' })).toBe(false);
});
