import { expect, test } from 'vitest';
import { Runner } from '../../src/workers/debugger/runner';

function debugged(lines: string[], breakpoints: Parameters<Runner['debug']>[0]['breakpoints']) {
  const runner = new Runner();
  const source = `define void @f() {\n${lines.join('\n')}\nret void\n}`;
  const sides = [{ label: 'Input' }];
  const inputs = { args: [], argv: '', stdin: '', maxSteps: 100 };
  runner.run({ source, pipeline: 'no-such-pass', flags: '', sides, ...inputs });
  return runner.debug({ side: 0, frame: 0, move: 'stay', breakpoints });
}

const add = (n: number, by = 1) => `%${n} = add i8 0, ${by}`;

test.each([
  ['a line above it is inserted', [add(10), add(15), add(20), add(30)], 2],
  ['a line above it is deleted', [add(20), add(30)], 0],
  ['its own line is edited', [add(10), add(20, 7), add(30)], 1],
  ['its own line is deleted', [add(10), add(30)], undefined],
])('a breakpoint, when %s', (_, lines, index) => {
  const shown = debugged([add(10), add(20), add(30)], [])?.shown;
  expect(debugged(lines, shown ? [{ ...shown, index: 1 }] : [])?.indexes).toEqual([index]);
});
