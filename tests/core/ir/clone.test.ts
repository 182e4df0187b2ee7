import { expect, test } from 'vitest';
import { cloneModule } from '../../../src/core/ir/clone';
import { eraseBody, eraseGlobal, replaceAllUses, setName } from '../../../src/core/ir/edit';
import { nullValue } from '../../../src/core/ir/constants';
import type { Module } from '../../../src/core/ir/module';
import { printModule } from '../../../src/core/syntax/print-module';
import { moduleOf } from '../../support/modules';

const TEXT = `
module asm "nop"
@table = global { i32, ptr, ptr } { i32 1, ptr @f, ptr getelementptr (i8, ptr @table, i64 4) }
@label = global ptr blockaddress(@f, %again)
@other = alias i32, ptr @table
define i32 @f(i32 %x) !note !0 {
entry:
  br label %again
again:
  %i = phi i32 [ %x, %entry ], [ %next, %again ], [ %x, %again2 ]
  %next = add i32 %i, %x, !late !1, !early !0
  call void asm "", "r"(ptr @table)
  switch i32 %next, label %again2 [ i32 3, label %again ]
again2:
  br label %again
  uselistorder i32 %x, { 2, 0, 1 }
}
!named = !{!0, !1}
!0 = distinct !{!0, ptr @f}
!1 = !{!"text", !0}
`;

const valuesOf = (module: Module) => [
  ...module.globals,
  ...module.definitions.flatMap((fn) => [...fn.args, ...fn.blocks, ...fn.instructions]),
];

test('a clone prints the same, and has the same ids and order of uses', () => {
  const module = moduleOf(TEXT);
  const copy = cloneModule(module);
  const shape = (of: Module) =>
    valuesOf(of).map(({ id, uses }) => [id, uses.map(({ user, index }) => [user.id, index])]);
  expect(printModule(copy)).toBe(printModule(module));
  expect(shape(copy)).toEqual(shape(module));
});

test('a clone goes on numbering names where the original stopped', () => {
  const module = moduleOf(TEXT);
  setName(module.definitions[0].instructions[1], 'x');
  setName(module.definitions[0].instructions[1], 'y');
  const [, phi] = cloneModule(module).definitions[0].instructions;
  setName(phi, 'x');
  expect(phi.name).toBe('x2');
});

test('editing a clone leaves the original alone', () => {
  const module = moduleOf(TEXT);
  const before = printModule(module);
  const copy = cloneModule(module);
  const [fn] = copy.definitions;
  eraseBody(fn);
  replaceAllUses(fn, nullValue(fn.type));
  eraseGlobal(fn);
  expect(printModule(copy)).not.toContain('@f');
  expect(printModule(module)).toBe(before);
});

test('equal nodes stay one node in a clone', () => {
  const copy = cloneModule(moduleOf(TEXT));
  const node = [...copy.namedMetadata.values()][0][1];
  expect(copy.metadata.tuple(node.operands)).toBe(node);
});
