import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readLesson } from '../../src/lessons/format/read';
import { stepShowing } from '../../src/lessons/format/write';

const block = (info: string, ...lines: string[]) => ['```' + info, ...lines, '```'].join('\n');
const IR = block('llvm set source', 'define void @f() {', '  ret void', '}');
const SOURCE = 'define void @f() {\n  ret void\n}\n';

function stepsOf(...lines: string[]) {
  const lesson = readLesson(lines.join('\n'));
  if (!('steps' in lesson)) throw new Error(`${lesson.line}: ${lesson.message}`);
  return lesson.steps;
}

describe('the steps of a lesson', () => {
  test('go on from each other, until one sets the source', () => {
    const steps = stepsOf(
      '# Title',
      '## One',
      IR,
      block('set', 'pipeline: dce,adce', 'step: 2', 'function: @f', 'args: ["1"]'),
      '## Two',
      block('set', 'tab: run', 'pipeline: dce', 'args:'),
      '## Three',
      block('set', 'flowStep: 0', 'block: 3'),
      IR,
    );
    expect(steps.map(({ work }) => work)).toEqual([
      { source: SOURCE, pipeline: 'dce,adce', step: 2, function: '@f', args: ['1'] },
      { source: SOURCE, pipeline: 'dce', function: '@f', tab: 'run' },
      { source: SOURCE, flowStep: 0, block: '3' },
    ]);
  });

  test('show other blocks as prose, and take a pass from a block of its own', () => {
    const [step] = stepsOf('# Title', block('llvm', '## no step'), block('ts set pass', 'a', 'b'));
    expect(step).toMatchObject({ title: 'Title', work: { pass: 'a\nb\n' } });
    expect(step.prose).toMatchObject([{ type: 'code', text: '## no step' }]);
  });

  test('are the same from a file that Windows saved, or from a web page', () => {
    const text = ['# Title', '', '## One', 'Words.', IR, block('set', 'tab: run  ')].join('\n');
    expect(readLesson(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(readLesson(text));
    expect(readLesson(text.replaceAll(' ', '\u00A0'))).toEqual(readLesson(text));
  });

  test('can be written from the playground, whatever its text holds', () => {
    const work = {
      source: '; ```\n```\n## x\n',
      pipeline: 'dce',
      step: 1,
      args: ['"'],
      after: 'a\nb\n',
    };
    expect(stepsOf('# Title', stepShowing({ ...work, lesson: 'ssa' }))[0].work).toEqual(work);
  });
});

describe('a mistake in a lesson', () => {
  test.each([
    [block('set', 'tab: run', 'pipelin: dce'), 7, /did you mean 'pipeline'/],
    [block('set', 'step: first'), 6, /'first' is not a value that 'step' can have/],
    [block('set', 'graph: tree'), 6, /not a value/],
    [block('set', 'lesson: ssa'), 6, /no field 'lesson'/],
    [block('set', '__proto__: {}'), 6, /no field/],
    [block('set', 'dce'), 6, /expected 'name: value'/],
    [block('set', 'tab: run', 'tab: test'), 7, /sets 'tab' twice/],
    [block('llvm source'), 5, /did you mean 'llvm set source'/],
    [block('llvm set sorce'), 5, /did you mean 'source'/],
    [block('chek input'), 5, /did you mean 'check'/],
    [block('check'), 5, /say what to check/],
    [block('answer', 'dce'), 5, /needs a 'check' block/],
    [block('check input', 'CHECK: ret'), 4, /needs IR to start from/],
    ['```llvm set source\nret void\n\n' + block('set', 'tab: run'), 5, /not closed/],
    ['```set\ntab: run', 5, /not closed/],
    ['- item\n\n  ```set\n  tab: run\n  ```', 5, /out of this list/],
    ['> '.repeat(100) + 'deep', 5, /nest only/],
  ])('is found in %j', (text, line, message) => {
    const problem = readLesson(`# Title\n\n[link]: https://example.org\n## Step\n${text}`);
    expect(problem).toEqual({ line, message: expect.stringMatching(message) });
  });

  test('includes a missing title, and too much text', () => {
    expect(readLesson('\nWords.')).toMatchObject({
      line: 2,
      message: expect.stringMatching(/its title/),
    });
    expect(readLesson(`# ${'x'.repeat(200_000)}`)).toMatchObject({
      message: expect.stringMatching(/at most 200,000/),
    });
  });

  test('is always a line of the text, and never an exception', () => {
    const pieces = [
      '# T',
      '## S',
      '```',
      '```set',
      '```check input',
      'step: 1',
      '- a',
      '> b',
      '',
      IR,
    ];
    const texts = fc.array(fc.constantFrom(...pieces)).map((lines) => `# T\n${lines.join('\n')}`);
    fc.assert(
      fc.property(texts, (text) => {
        const result = readLesson(text);
        const lines = 'steps' in result ? result.steps.map(({ line }) => line) : [result.line];
        expect(Math.max(...lines)).toBeLessThanOrEqual(text.split('\n').length);
      }),
      { seed: 1 },
    );
  });
});
