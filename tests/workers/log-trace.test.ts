import { expect, it } from 'vitest';
import { dumpsIn } from '../../src/paste/dumps';
import { LogTrace } from '../../src/workers/engine/log-trace';
import { hasLlvm, llvm } from '../support/llvm';

function played(log: string) {
  const trace = new LogTrace(dumpsIn(log));
  for (const _ of trace.steps) trace.advance();
  return { trace, names: trace.steps.map(({ name }) => name) };
}

const fn = (name: string, value: number) => `define i8 @${name}() {\n  ret i8 ${value}\n}\n`;
const after = (title: string, text: string) => `*** IR Dump After ${title} ***\n${text}`;

it('replaces one function for a function pass, and everything for a module pass', () => {
  const { trace, names } = played(
    after('A on f', fn('f', 1)) +
      after('A on g', fn('g', 1)) +
      after('L on loop', '; Loop:\nloop:\n  br label %loop\n') +
      after('B on f', fn('f', 2)) +
      after('C on [module]', `; ModuleID = 'm'\n${fn('f', 2)}`),
  );
  expect(names).toEqual(['1 loop pass and B on f', 'C']);
  expect(trace.output(1)).toContain(`${fn('f', 2)}\n${fn('g', 1)}`);
  expect(trace.output(2)).toBe(`; ModuleID = 'm'\n\n${fn('f', 2)}`);
});

it.skipIf(!hasLlvm).each(['-print-after-all', '-print-changed'])(
  "ends with the result of LLVM's own pipeline, with %s",
  (flag) => {
    const source =
      'define i8 @f(i8 %x) {\n  %a = add i8 %x, 1\n  %b = add i8 %a, 1\n  ret i8 %b\n}';
    const { stderr } = llvm(['opt', '-O2', '-disable-output', flag], source);
    const { trace, names } = played(stderr);
    expect(names).toContain('InstCombinePass on f');
    expect(trace.output(0)).toContain('add i8 %a, 1');
    expect(trace.output(names.length)).toContain('add i8 %x, 2');
  },
);

it("does not give a function's dump the metadata of an older one", () => {
  const { trace } = played(
    after('A on [module]', `; ModuleID = 'm'\n${fn('f', 1)}!0 = !{}\n`) +
      after('B on f', fn('f', 2)),
  );
  expect(trace.output(0)).toContain('!0 =');
  expect(trace.output(1)).not.toContain('!0 =');
});
