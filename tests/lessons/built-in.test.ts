import { afterEach, describe, expect, test } from 'vitest';
import { compile } from '../../src/workers/clang/compile';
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
  'from-c': [['%right, %left', '%left, %right', /does not do what it should/]],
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
  aliasing: [
    ['  store i32 1, ptr %a\n', '', /does not do what it should/],
    ['  store i32 6, ptr %b\n', '', /does not do what it should/],
    ['  ret i32', '  store i32 7, ptr %slot\n  ret i32', /10 instructions/],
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
  'summing-loops': [
    ['mul i8', 'add i8', /does not do what it should/],
    ['mul i8', 'mul nsw i8', /does not do what it should/],
  ],
  o2: [
    ['cgscc(inline),', '', /still a slot, a call or a loop/],
    [
      'sroa,loop-rotate,loop-unroll',
      'loop-rotate,loop-unroll,sroa',
      /still a slot, a call or a loop/,
    ],
  ],
  inlining: [
    ['i32 1, i32 %b)', 'i32 %mode, i32 %b)', /still calls/],
    ['i32 1, i32 %b)', 'i32 0, i32 %b)', /does not do what it should/],
    ['i32 %x) optsize', 'i32 %x) alwaysinline optsize', /Leave the attributes/],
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
    [', 32', ', 99', /not the shift/],
    [
      '%a.placed = shl i32 %a, 32',
      '%s = shl i32 %a, 1\n%a.placed = udiv i32 %s, 0',
      /not the shift/,
    ],
    [
      '%a.placed = shl i32 %a, 32',
      '%s = shl i32 %a, 32\n%a.placed = udiv i32 %a, 0',
      /must come from/,
    ],
  ],
  'writing-a-pass': [
    [/\[n.w\]/g, '', /@plain does not do what it should/],
    ['[nsw]', '[nuw]', /@crossed.signed does not do what it should/],
    ['[nuw]', '[nsw]', /@crossed.unsigned does not do what it should/],
    ['>>s y', '>>s 0', /`@signed` can return/],
    ['>>u y', '>>u z', /changes what @unequal does/],
    ['>>s y', '>>s z', /changes what @unequal.signed does/],
    [/ y\b/g, ' 3', /too narrow/],
    ['!parts ||', "!fn.name.endsWith('signed') || !parts ||", /too narrow/],
    [">>s y')", ">>s y') ?? match(inst, '(x <<[nuw] y) + y')", /in a random input/],
    ['!parts ||', 'true ||', /`@unsigned` can return/],
  ],
  peepholes: [
    ['if (C | D) == -1', '', /@needed_mask does not do what it should/],
    ['if C <=u D', '', /@has_no_room does not do what it should/],
    ['C | D', 'C ^ D', /may have bits in common/],
    ['C <=u D', 'C <=s D', /changes what @large_addend does/],
    ['C <=u D', 'C == D', /second rule is too careful/],
    ['[nuw]', '', /changes what @may_wrap does/],
  ],
};

/** For each lesson: other right answers, as edits of its own. */
const RIGHT: Record<string, [from: string | RegExp, to: string][]> = {
  'from-c': [['%width, %height', '%height, %width']],
  'summing-loops': [[/%square/g, '%total']],
  o2: [['sroa', 'mem2reg']],
  peepholes: [
    ['(C | D) == -1', '(~C & ~D) == 0'],
    ['C <=u D', 'D - C is nuw'],
  ],
  'reading-ir': [
    [
      /%least = [^]*%least/,
      'br i1 %less, label %a.wins, label %b.wins\na.wins: ret i32 %a\nb.wins: ret i32 %b',
    ],
    [
      /%least = .*/,
      'br i1 %less, label %join, label %else\nelse: br label %join\njoin: %least = phi i32 [%a, %entry], [%b, %else]',
    ],
    ['slt i32 %a, %b', 'sge i32 %b, %a'],
  ],
  ssa: [
    ['mul i32 %product, %x', 'mul i32 %x, %product'],
    ['ret i32 %product', '%last = phi i32 [%product, %test]\nret i32 %last'],
  ],
  dominators: [
    [/%square/g, '%load'],
    ['first:', 'first: ; = mul'],
  ],
  'data-flow': [
    ['  ret i32', '  ; store i32 %sum, ptr %y\n  ret i32'],
    [/ {2}/g, ''],
  ],
  constants: [
    ['mem2reg', 'sroa'],
    [/.+/, 'function($&)'],
  ],
  aliasing: [
    ['add i32 %x, %y', 'add i32 %y, %x'],
    ['add i32 %x, %y', 'add i32 %x, 3'],
  ],
  'value-numbering': [
    ['mul i32 %a, %b', 'mul i32 %b, %a'],
    ['xor i32 %d2, %d1', 'xor i32 %d1, %d2'],
  ],
  loops: [
    ['  br label %test', '  br label %preheader\npreheader: br label %test'],
    [/%square/g, '%mul'],
  ],
  inlining: [[/%x9/g, '%ninth']],
  sinking: [
    [/mul i32 (%.), 8/g, 'shl i32 $1, 3'],
    [/mul i32 (%.), 8\n(.*)add/g, 'shl i32 $1, 3\n$2or'],
  ],
  poison: [
    ['%a, %safe', '%safe, %a'],
    ['%r = or i1 %a', '%first = freeze i1 %a\n%r = or i1 %first'],
  ],
  reducing: [
    ['%a.placed = shl i32 %a, 32', '%twice = mul i32 16, 2\n%a.placed = shl i32 %a, %twice'],
    ['ret i32 %a.placed', '%pixel = or i32 0, %a.placed\nret i32 %pixel'],
    ['shl i32 %a', 'shl i32 0'],
  ],
  'writing-a-pass': [
    [/ y\b/g, ' C'],
    ["?? match(inst, '(x", "?? match(inst, 'x >>u 0') ?? match(inst, '(x"],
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
  const scenes = steps.flatMap(({ title, work: { source = '', language, pipeline, pass } }) => {
    return pipeline && !pass && !language ? [[title, source, pipeline] as const] : [];
  });

  test('has valid IR and pipelines, and its answers pass where its starts do not', async () => {
    expect(await examiner.review(steps)).toEqual([]);
  });

  test('runs at every step, and has something to show', async () => {
    for (const { work } of steps) {
      const { source: text = '', language, pipeline = '', flags = '' } = work;
      const source = language
        ? ((await compile({ source: text, language, flags: '', level: 'O2' })).located ?? '')
        : text;
      allow(work.pass);
      const engine = new Engine();
      const failures: unknown[] = [];
      await engine.run({ source, pipeline, flags, followRunLine: false }, (event) => {
        if (event.kind !== 'progress') return;
        failures.push(...event.summaries.flatMap((summary) => summary?.failure ?? []));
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

  test.each(RIGHT[name])('accepts the answer with %s changed to %j', async (from, to) => {
    const own = last.exercise?.answer?.text ?? '';
    const answer = own.replace(from, to).replace(/(?<=preheader:[^]*)%entry/g, '%preheader');
    expect(answer).not.toBe(own);
    expect(await markOf(last, answer)).toMatchObject({ isRight: true });
  });

  test.each(WRONG[name])('refuses the answer with %s changed to %j', async (from, to, feedback) => {
    const mark = await markOf(last, last.exercise?.answer?.text.replace(from, to));
    expect(mark).toMatchObject({ isRight: false, message: expect.stringMatching(feedback) });
  });
});

test.each([
  ['ssa', undefined, ['in your IR: %slot = alloca i32, align 4']],
  ['data-flow', undefined, undefined],
  ['constants', 'mem2reg,sccp', ["in the pipeline's output: br label %test"]],
  ['sinking', undefined, ["in the pipeline's output: %a8 = mul i32 %a, 8"]],
])('the lesson %s quotes no line but one at fault', async (name, answer, evidence) => {
  const [step] = new Map(lessons).get(name)?.slice(-1) ?? [];
  const mark = await markOf(step, answer ?? step.work.source);
  expect([mark.isRight, mark.evidence]).toEqual([false, evidence]);
});

test('what the reducer makes of the report in the lesson on reducing is a right answer', async () => {
  const [step] = new Map(lessons).get('reducing')?.slice(-1) ?? [];
  const words = [`-passes=${step.work.pipeline}`, '--keep-output-text=ret i32 poison', '-o', '-'];
  const stdin = step.work.source ?? '';
  const { stdout, stderr } = await run(['llvm-reduce', '--keep-checks=a.ll', ...words], {
    stdin,
    files: { 'a.ll': stdin },
  });
  expect(await markOf(step, stdout), stdout + stderr).toMatchObject({ isRight: true });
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
