import { afterEach, describe, expect, test } from 'vitest';
import { run } from '../../src/library';
import type { LessonStep } from '../../src/lessons/format/lesson';
import { readLesson } from '../../src/lessons/format/read';
import { passesOf } from '../../src/plugin/load';
import { Engine } from '../../src/workers/engine/engine';
import { examiner } from '../../src/workers/lesson/examiner';
import { holdUserPass } from '../../src/workers/shared/user-pass';
import { hasLlvm, llvm } from '../support/llvm';
import { filesUnder } from '../support/modules';

/** For each lesson: a slip or a cheat, as an edit of the right answer, and what it is told. */
const WRONG: Record<string, [from: string | RegExp, to: string, feedback: RegExp][]> = {
  'reading-ir': [
    ['slt', 'ult', /@smaller does not do what it should/],
    ['@smaller', '@other', /cannot be compared/],
    ['ret i32 %least', 'unreachable', /does not do what it should/],
    [
      '%least = select i1 %less, i32 %a, i32 %b\n  ret i32 %least',
      '%go = freeze i1 %less\nbr i1 %go, label %a.wins, label %spin\na.wins: ret i32 %a\nspin: br label %spin',
      /does not finish/,
    ],
    ['%less =', '%fewer =', /not valid yet\. Line 4/],
  ],
  ssa: [
    ['[ 1, %entry ]', '[ %x, %entry ]', /does not do what it should/],
    ['entry:', 'entry:\n%slot = alloca i32', /still goes through memory/],
  ],
  dominators: [
    [/(entry:)([^]*)(\n.*= mul.*)/, '$1$3$2', /A lower block/],
    ['%less = sub i32 %square', '%again = mul i32 %x, %x\n%less = sub i32 %again', /do not copy/],
    [/(\n.*= mul.*)([^]*second:)/, '$2$1', /does not dominate/],
  ],
  'data-flow': [
    ['store i32 2, ptr %y', 'store i32 1, ptr %x', /does not do what it should/],
    ['ret i32', 'store i32 %sum, ptr %y\nret i32', /still a dead store/],
    [/entry:[^]*/, '%r = select i1 %c, i32 32, i32 42\nret i32 %r\n}', /leave the other four/],
  ],
  constants: [
    ['sccp', 'instsimplify', /No pass has found/],
    [',simplifycfg', '', /more left than/],
    ['sccp', 'sccp,dce', /4 passes/],
    ['sccp', 'scp', /did you mean 'sccp'/],
  ],
  'value-numbering': [
    [/ {2}%a2 = load.*\n([^]*)%a2/, '$1%a', /does not do what it should/],
    ['sub i32 %b, %m1', 'sub i32 %m1, %b', /does not do what it should/],
    ['  store', '%m2 = mul i32 %b, %a\nstore', /10 instructions/],
  ],
  loops: [
    [/(\n {2}br label %test)([^]*)(\n.*= udiv.*)/, '$3$1$2', /does not do what it should/],
    [/(\n.*= shl.*)([^]*body:)/, '$2$1', /still has an invariant/],
  ],
  sinking: [
    ['mul i32 %b, 8', 'shl i32 %b, 3', /still have work/],
    ['mul i32 %b, 8', 'mul i32 %b, 3', /does not do what it should/],
    [
      / {2}store.*\n([^]*) {2}store.*\n([^]*join:)/,
      '$1$2\n%v = phi i32 [%x, %left], [%y, %right]\nstore i32 %v, ptr %p',
      /Leave the sinking/,
    ],
  ],
  poison: [
    ['%a, %safe', '%a, %b', /does not do what it should/],
    ['i1 %b)', 'i1 noundef %b)', /does not do what it should/],
  ],
  reducing: [
    ['ret i32 %a.placed', 'ret i32 poison', /must not say/],
    [', 32', ', 16 ; ret i32 poison', /problem is gone/],
    ['shl i32 %a, 32', 'udiv i32 %a, 0', /made the poison/],
  ],
  'writing-a-pass': [
    [/\[n.w\]/g, '', /@plain does not do what it should/],
    ['[nsw]', '[nuw]', /@crossed.signed does not do what it should/],
    ['[nuw]', '[nsw]', /@crossed.unsigned does not do what it should/],
    ['>>s y', '>>s 0', /`@signed` can return/],
    ['!parts ||', 'true ||', /`@unsigned` can return/],
  ],
};

/** Gives the workers' code a pass, as the sandbox does once the reader has agreed to it. */
function allow(text = '') {
  holdUserPass({ name: 'pass.ts', text }, text ? passesOf : () => []);
}
afterEach(() => allow());

function markOf(step: LessonStep, answer = '') {
  allow(step.exercise?.edit === 'pass' ? answer : step.work.pass);
  return examiner.mark(step, answer);
}

const lessons = filesUnder('public/samples/lessons', '.md').map(({ name, text }) => {
  const lesson = readLesson(text);
  if (!('steps' in lesson)) throw new Error(`${name}:${lesson.line}: ${lesson.message}`);
  return [name.replace(/^.*\d-|\.md$/g, ''), lesson.steps] as const;
});

test('the lessons keep the names that links know them by', () => {
  expect(lessons.map(([name]) => name)).toEqual(expect.arrayContaining(Object.keys(WRONG)));
});

describe.each(lessons)('the lesson %s', (name, steps) => {
  const last = steps[steps.length - 1];
  const scenes = steps.flatMap(({ title, work: { source = '', pipeline, pass } }) => {
    return pipeline && !pass ? [[title, source, pipeline] as const] : [];
  });

  test('has valid IR and pipelines, and its answers pass where its starts do not', async () => {
    expect(await examiner.review(steps)).toEqual([]);
  });

  test('runs at every step, and has something to show', async () => {
    for (const { work } of steps) {
      const { source = '', pipeline = '', flags = '' } = work;
      allow(work.pass);
      const engine = new Engine();
      const failures: unknown[] = [];
      await engine.run({ source, pipeline, flags, followRunLine: false }, (event) => {
        if (event.kind === 'step' && event.summary.failure) failures.push(event.summary.failure);
      });
      expect(failures).toEqual([]);
      const view = engine.view(
        { ...work, compare: false, hidden: [], unfolded: [] },
        { reasonCount: 1 },
      );

      expect(view?.rowCount).toBeGreaterThan(0);
    }
  });

  test.skipIf(!hasLlvm).each(scenes)(
    '"%s" shows what LLVM 22 does',
    async (_, source, pipeline) => {
      const argv = ['opt', '-S', `-passes=${pipeline}`];
      expect((await run(argv, { stdin: source })).stdout).toBe(llvm(argv, source).stdout);
    },
  );

  test('ends with an exercise that its answer passes, and an empty text does not', async () => {
    expect(await markOf(last, last.exercise?.answer?.text)).toMatchObject({ isRight: true });
    expect(await markOf(last, '')).toMatchObject({ isRight: false });
  });

  test.each(WRONG[name])('refuses the answer with %s changed to %j', async (from, to, feedback) => {
    const mark = await markOf(last, last.exercise?.answer?.text.replace(from, to));
    expect(mark).toMatchObject({ isRight: false, message: expect.stringMatching(feedback) });
  });
});

describe('what the lesson on writing a pass says will happen', () => {
  const [first, , , hunt, reduced, mended, exercise] = new Map(lessons).get('writing-a-pass') ?? [];
  const irlab = (tool: string, { work }: LessonStep, ...options: string[]) =>
    run([tool, '-load-pass-plugin=pass.ts', `-passes=${work.pipeline}`, ...options], {
      stdin: work.source,
      files: { 'pass.ts': work.pass ?? '' },
      allowPlugins: true,
    });
  const huntIn = (step: LessonStep, count = step.work.fuzzCount) =>
    irlab('fuzz', step, `-profile=${step.work.fuzzProfile}`, `-count=${count}`);

  test('the first pass rewrites both functions, and both are proved', async () => {
    expect((await irlab('opt', first, '-S')).stdout.match(/= and /g)).toHaveLength(2);
    expect((await irlab('check', first)).stdout.match(/: proved/g)).toHaveLength(2);
  });

  test('the hunt reduces to a lone srem, as the next step has it', async () => {
    const lone = /entry:\n {2}%v1 = srem i\d+ %a1, \d+\n {2}ret /;
    expect((await huntIn(hunt, 40)).stdout).toMatch(lone);
    expect(reduced.work).toMatchObject({
      source: expect.stringMatching(lone),
      pass: first.work.pass,
    });
    expect((await irlab('check', reduced)).stdout).toContain('counterexample');
  });

  test('the mended pass hunts clean, and still changes modules', async () => {
    const { stdout, stderr } = await huntIn(mended);
    expect(stdout + stderr).toMatch(/ [1-9]\d* changed.*no finding/);
    const declined = await irlab('opt', mended, '-S', '-pass-remarks-missed=mask');
    expect(declined.stderr).toContain('%a1 may be negative');
  });

  test("the hunt finds the exercise's bug", async () => {
    expect((await huntIn(exercise, 100)).stdout).toMatch(/counterexample[^]*= shl /);
  });
});
