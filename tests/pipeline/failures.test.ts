import { expect, test } from 'vitest';
import { erase, swapOperands } from '../../src/core/ir/edit';
import { definePass, type FunctionPass } from '../../src/passes/pass';
import { why } from '../../src/passes/reason';
import { runPasses } from '../support/pipelines';
import { moduleOf } from '../support/modules';

function failureOf(run: FunctionPass['run']) {
  const module = moduleOf('define i8 @f(i8 %x) {\n %y = add i8 %x, 1\n ret i8 %y\n}');
  const pass = definePass({ name: 'faulty', summary: '', whenIdle: '', run });
  return runPasses(module, pass, { verify: true }).failure;
}

test('a pass that goes round in circles is stopped, with its last rewrites', () => {
  const failure = failureOf((fn, cx) => {
    const [add] = fn.instructions;
    for (;;) cx.rewrite(why`Swapped the operands of ${add}`, () => swapOperands(add));
  });
  expect(failure).toMatchObject({ kind: 'hang', message: 'faulty did not finish on @f' });
  expect(failure?.details).toContain('Swapped the operands of %y');
});

test('a pass that throws, or leaves invalid IR, is named', () => {
  expect(failureOf((fn) => erase(fn.instructions[0]))).toMatchObject({
    message: 'faulty crashed on @f',
  });
  expect(failureOf((fn) => erase(fn.entry.terminator))).toMatchObject({
    message: 'faulty made invalid IR of @f',
  });
});
