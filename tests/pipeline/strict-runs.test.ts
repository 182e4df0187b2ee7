import { expect, test } from 'vitest';
import { erase } from '../../src/core/ir/edit/instructions';
import { definePass, type FunctionPass } from '../../src/passes/pass';
import { why } from '../../src/passes/reason';
import { runPasses } from '../support/pipelines';
import { moduleOf } from '../support/modules';

function strictFailureOf(run: FunctionPass['run']) {
  const pass = definePass({ name: 'careless', summary: '', whenIdle: '', run });
  const module = moduleOf('define void @f() {\n  %a = add i8 1, 1\n  ret void\n}');
  const { failure } = runPasses(module, pass, { strict: true });
  return failure?.details[0];
}

test('a strict run fails on an edit outside a rewrite', () => {
  expect(strictFailureOf((fn) => erase(fn.instructions[0]))).toContain('inside cx.rewrite');
});

test('a strict run names the rewrite that leaves invalid IR', () => {
  const eraseAt = (index: number) => {
    return strictFailureOf((fn, cx) =>
      cx.rewrite(why`dropped`, () => erase(fn.instructions[index])),
    );
  };
  expect(eraseAt(0)).toBeUndefined();
  expect(eraseAt(1)).toContain('valid after "dropped"');
});
