import { expect, test } from 'vitest';
import { printModule } from '../../src/core/syntax/print-module';
import { alignLines, isChange } from '../../src/diff/align';
import { plainLines } from '../../src/diff/listing';
import { withIdsOf } from '../../src/diff/share-ids';
import { moduleOf } from '../support/modules';
import { changedLines, pipelineTrace, viewerOf } from '../support/traces';

function changes(before: string, after: string, ...definitions: Record<string, string>[]) {
  const [old, now] = [before, after].map((text, side) => ({
    lines: plainLines(text.split('\n')),
    definitionOf: (reference: string) => definitions.at(side)?.[reference],
  }));
  const pairs = alignLines({ before: old, after: now }, 'text').filter(isChange);
  return pairs.map((pair) => [pair.before?.text, pair.after?.text]);
}

test('of lines that differ only in their numbers, the uses tell which one went', () => {
  const before = '%1 = alloca i8\n%2 = alloca i8\n%3 = alloca i8\nuse %1, !5\nuse %3, !6 #1';
  const after = '%1 = alloca i8\n%2 = alloca i8\nuse %1, !9\nuse %2, !7 #0';
  expect(changes(before, after)).toEqual([['%2 = alloca i8', undefined]]);
});

test('another operand is a change, though both are numbers', () => {
  const start = '%1 = a\n%2 = b\nuse %1, %2\n';
  expect(changes(`${start}%3 = neg %1`, `${start}%3 = neg %2`)).toEqual([
    ['%3 = neg %1', '%3 = neg %2'],
  ]);
});

test('a number in a string is text', () => {
  expect(changes('asm "%1"', 'asm "%2"')).toHaveLength(1);
});

test('where their definitions are known, nodes are compared by what they say', () => {
  const line = (number: number) => `br label %x, !llvm.loop !${number}`;
  const before = { '!1': 'distinct !{!1, !2}', '!2': '!{!"mustprogress"}' };
  const after = (word: string) => ({ '!4': 'distinct !{!4, !3}', '!3': `!{!"${word}"}` });
  expect(changes(line(1), line(4), before, after('mustprogress'))).toEqual([]);
  expect(changes(line(1), line(4), before, after('unrolled'))).toHaveLength(1);
});

const numbered = (first: string) => `define i8 @f(i8 %0) {
  ${first}
  %3 = mul i8 %0, 3, !note !{i8 1}
  br label %4
4:
  ret i8 %3
}`;

test('two pipelines are compared without their renumbering', () => {
  const source = numbered('%2 = add i8 %0, 1');
  const { view } = viewerOf(pipelineTrace(source, 'verify'), pipelineTrace(source, 'dce'));
  expect(changedLines(view({ compare: true }))).toEqual(['- %2 = add i8 %0, 1']);
});

test('modules that were read apart get the same ids for what they share', () => {
  const [before, after] = ['%2 = add i8 %0, 1', ''].map((first) => moduleOf(numbered(first)));
  const shared = withIdsOf(before, after);
  const idsIn = ({ definitions: [fn] }: typeof before) =>
    [fn, ...fn.args, ...fn.blocks, ...fn.instructions.slice(-3)].map(({ id }) => id);
  expect(idsIn(shared)).toEqual(idsIn(before));
  expect(printModule(shared)).toBe(printModule(after));
});
