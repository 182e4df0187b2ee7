import { expect, test } from 'vitest';
import { readLesson } from '../../src/lessons/format/read';
import { examiner } from '../../src/workers/lesson/examiner';

const block = (info: string, ...lines: string[]) => ['```' + info, ...lines, '```'].join('\n');
const returning = (value: string) => ['define i8 @f(i8 %x) {', `  ret i8 ${value}`, '}'];
/** It takes the lines 2 to 6. */
const SOURCE = block('llvm set source', ...returning('%x'));

function stepsOf(...blocks: string[]) {
  const lesson = readLesson(['# Title', ...blocks].join('\n'));
  if (!('steps' in lesson)) throw new Error(lesson.message);
  return lesson.steps;
}

test.each([
  [[block('llvm set source', ...returning('%y'))], 4, /%y/],
  [[SOURCE, block('set', 'tab: run', 'pipeline: dcee')], 9, /dce/],
  [[SOURCE, block('set', 'pipeline: dce', 'step: 2')], 9, /no step 2/],
  [[SOURCE, block('check input', 'Advice.', 'CHECK: {{')], 9, /\}\}/],
  [[SOURCE, block('check behaviour')], 1, /passed by changing nothing/],
  [
    [SOURCE, block('check input', 'CHECK: 7'), block('answer', ...returning('6'))],
    11,
    /marked wrong/,
  ],
])('a review names the line of the mistake in %j', async (blocks, line, message) => {
  const problems = await examiner.review(stepsOf(...blocks));
  expect(problems).toEqual([{ line, message: expect.stringMatching(message) }]);
});

test("a comment does not satisfy a check, and the reader gets the teacher's advice", async () => {
  const checks = ['First.', 'CHECK: define', '', '; Return', '; seven.', 'CHECK: ret i8 7'];
  const [step] = stepsOf(SOURCE, block('check input', ...checks));
  expect(await examiner.mark(step, returning('0 ; ret i8 7').join('\n'))).toEqual({
    isRight: false,
    message: 'Return seven.',
    evidence: undefined,
  });
});

test("the pipeline is the lesson's, whatever RUN line the answer has", async () => {
  const [step] = stepsOf(SOURCE, block('check output', 'CHECK: ret i8 7'));
  const answer = 'define i8 @f() {\n%a = add i8 3, 4\nret i8 %a\n}';
  const mark = await examiner.mark(step, `; RUN: opt -S -passes=instsimplify %s\n${answer}`);
  expect(mark.isRight).toBe(false);
});
