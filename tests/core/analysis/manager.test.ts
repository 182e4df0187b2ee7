import { expect, test } from 'vitest';
import { cachedAnalysis } from '../../../src/core/analysis/manager';
import { addGlobal, eraseBody, setFunctionAttributes, setName } from '../../../src/core/ir/edit';
import { IRFunction } from '../../../src/core/ir/function';
import { splitBlock } from '../../../src/core/transform/split-blocks';
import { moduleOf } from '../../support/modules';

const TEXT = `
define void @caller() {
  %x = call i32 @callee(i32 1)
  ret void
}
define i32 @callee(i32 %a) {
  ret i32 %a
}
declare void @other() nounwind`;

const EDITS: [string, (functions: IRFunction[]) => unknown, string[]][] = [
  ['an instruction', ([fn]) => setName(fn.instructions[0], 'y'), ['function', 'module']],
  ['an edge', ([fn]) => splitBlock(fn.entry.terminator), ['cfg', 'function', 'module']],
  ["a callee's body", ([, callee]) => splitBlock(callee.entry.terminator), ['module']],
  ['whether a callee has a body', ([, callee]) => eraseBody(callee), ['function', 'module']],
  [
    "a callee's attributes",
    ([, callee, other]) => setFunctionAttributes(callee, other.attributes),
    ['function', 'module'],
  ],
  [
    'the list of globals',
    ([fn]) => addGlobal(fn.module, new IRFunction('added', fn.functionType)),
    ['module'],
  ],
];

test.each(EDITS)('an edit of %s outdates just what may have read it', (_, edit, stale) => {
  const functions = [...moduleOf(TEXT).functions];
  const analyses = (['cfg', 'function', 'module', 'listens'] as const).map((dependency) => {
    const analysis = cachedAnalysis(dependency, () => ({}));
    return { dependency, analysis, before: analysis(functions[0]) };
  });
  edit(functions);
  const outdated = analyses.filter(({ analysis, before }) => analysis(functions[0]) !== before);
  expect(outdated.map(({ dependency }) => dependency)).toEqual(stale);
});
