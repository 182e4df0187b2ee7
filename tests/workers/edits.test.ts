// After an edit to a large module, the engine must show what a new engine shows of the same text.
import { describe, expect, test } from 'vitest';
import { Engine } from '../../src/workers/engine/engine';
import type { RunEvent, View } from '../../src/workers/engine/protocol';

const FILLER = Array.from({ length: 60 }, (_, number) => {
  const calls = '  call void @use(i32 0)\n'.repeat(50);
  return `define i8 @filler${number}(i8 %x) {\n${calls}  %y = or i8 %x, 0\n  ret i8 %y\n}\n`;
}).join('\n');

const SOURCE = `%pair = type { i32, i32 }
@table = global [1 x ptr] [ptr @low]

define i32 @low(i32 %x, ptr %p) {
  %c = icmp ult i32 %x, 8
  br i1 %c, label %small, label %large
small:
  store i32 %x, ptr %p, !nontemporal !1
  ret i32 1
large:
  ret i32 3
}

define i32 @greater(i32 %a, i32 %b) {
  call void @llvm.lifetime.start.p0(i64 4, ptr poison)
  %c = icmp sgt i32 %a, %b
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i1 @user(i32 %0, ptr %1) {
  %3 = call i32 @low(i32 %0, ptr %1) #0
  %4 = load i32, ptr %1, !range !0
  %5 = add i32 %4, 0
  %6 = add i32 %5, 1
  call void @use(i32 %6)
  %7 = icmp ult i32 %3, 5
  ret i1 %7
}

define i32 @last(i32 %a, i32 %b) {
  %c = icmp slt i32 %b, %a
  %d = add i32 %a, 0
  %r = select i1 %c, i32 %d, i32 %b
  ret i32 %r
}

${FILLER}
declare void @use(i32)
declare void @llvm.lifetime.start.p0(i64, ptr)
attributes #0 = { nounwind }
!0 = !{i32 0, i32 9}
!1 = !{i32 1}
`;

const PIPELINE = 'sccp,instcombine,simplifycfg';
const FUNCTIONS = ['@low', '@greater', '@user', '@last', '@filler3'];
const PORTION = { reasonCount: 100 };

/** Ids differ from one reading to the next. */
function withoutIds(value: unknown) {
  return JSON.stringify(
    value,
    (key, own: unknown) => (/(Ids?|^ids?|^key)$/.test(key) ? undefined : own),
    1,
  );
}

function viewOf(engine: Engine, name: string, place = {}) {
  return engine.view({ hidden: [], unfolded: [], function: name, ...place }, PORTION);
}

function linesOf(view: View | undefined) {
  return view?.window.rows.map((row) => 'section' in row && [row.before?.text, row.after?.text]);
}

async function run(engine: Engine, source: string) {
  const events: RunEvent[] = [];
  let firstLooks: unknown;
  await engine.run({ source, pipeline: PIPELINE, flags: '', followRunLine: false }, (event) => {
    events.push(event);
    if (event.kind !== 'loaded') return;
    const looks = FUNCTIONS.map((name) => viewOf(engine, name));
    firstLooks = looks.map((view) => (view?.isFirstLook ? linesOf(view) : 'waits'));
  });
  const views = FUNCTIONS.map((name) => viewOf(engine, name));
  const rewrites = views[3]?.reasons.listed.flatMap(({ step, rewrite }) =>
    rewrite ? { step, rewrite } : [],
  );
  return {
    hasRunAll: events.some(({ kind }) => kind === 'running'),
    firstLooks,
    finals: views.map(linesOf),
    diagnostics: events.find((event) => event.kind === 'diagnostics')?.diagnostics,
    shown: {
      views: withoutIds(views),
      rewrites: rewrites?.map((place) => linesOf(viewOf(engine, '@last', place))),
      outputs: [{}, { step: 1 }, { step: 2 }].map((place) => engine.output(place)),
      summaries: events.findLast((event) => event.kind === 'progress')?.summaries,
      runCount: events.find((event) => event.kind === 'done')?.account?.runCount,
    },
  };
}

async function afterEdits(...edits: [string, string][]) {
  const engine = new Engine();
  let source = SOURCE;
  let result = await run(engine, source);
  for (const [from, to] of edits) {
    expect(source).toContain(from);
    result = await run(engine, (source = source.replace(from, to)));
  }
  return { result, fresh: await run(new Engine(), source) };
}

test('a first look equals the full result, also where it rests on what a callee became', async () => {
  const { firstLooks, finals } = await run(new Engine(), SOURCE);
  expect(JSON.stringify(finals[2])).toContain('ret i1 true');
  expect(JSON.stringify(finals[2])).toMatch(/ptr %1\) #0".*!range !1/);
  expect(firstLooks).toEqual(finals);
});

test('a function waits for an earlier one that gives its callee more attributes', async () => {
  const source = SOURCE.replace(
    '  %c = icmp ult i32 %x, 8\n',
    '  call i32 (ptr, ...) @printf(ptr @line)\n$&',
  )
    .replace('  %d = add i32 %a, 0\n', '  %n = call i32 @putchar(i32 %a)\n  %d = freeze i32 %n\n')
    .concat('@line = constant [2 x i8] c"a\\00"\n')
    .concat('declare i32 @printf(ptr, ...)\ndeclare i32 @putchar(i32)\n');
  const { firstLooks, finals } = await run(new Engine(), source);
  // The result of `putchar` has become `noundef`, so it needs no `freeze`.
  expect(JSON.stringify(finals[3])).toContain('select i1 %c, i32 %n');
  expect(firstLooks).toEqual([expect.anything(), finals[1], expect.anything(), 'waits', finals[4]]);
});

test('unless a function is chosen, the view goes to the one that is edited', async () => {
  const engine = new Engine();
  await run(engine, SOURCE);
  await run(engine, SOURCE.replace('add i32 %a, 0', 'or i32 %a, 0'));
  expect(engine.view({ hidden: [], unfolded: [] }, PORTION)?.function).toBe('@last');
});

describe('an edit inside one function', () => {
  test.each<[string, ...[string, string][]]>([
    ['that adds rewrites', ['%6 = add i32 %5, 1', '%m = mul i32 %5, 1\n  %6 = add i32 %m, 1']],
    ['that changes what callers know', ['ret i32 3', 'ret i32 30']],
    ['beside a call of an old intrinsic', ['sgt i32 %a, %b', 'sge i32 %a, %b']],
    ['that needs what an earlier function declared', ['add i32 %a, 0', 'or i32 %a, 0']],
    ['after another', ['ret i32 1\n', 'ret i32 2\n'], ['add i32 %a, 0', 'xor i32 %a, 0']],
    ['after a mistake', ['add i32 %5, 1', 'add %none !9 @g'], ['add %none !9 @g', 'add i32 %5, 2']],
  ])('%s runs no pass on the others', async (_, ...edits) => {
    const { result, fresh } = await afterEdits(...edits);
    expect(result.hasRunAll).toBe(false);
    expect(result.shown).toEqual(fresh.shown);
    expect(result.firstLooks).toEqual(fresh.finals);
  });

  test.each<[string, [string, string]]>([
    ['leaves a declaration to a later function', ['i32 %a, i32 %b\n  ret', 'i32 %a, i32 7\n  ret']],
    [
      'ends the function and begins another',
      ['large:\n', 'large:\n  ret i32 9\n}\ndefine i32 @new() {\n'],
    ],
    ['calls a new intrinsic', ['add i32 %5, 1', 'call i32 @llvm.ctpop.i32(i32 %5)']],
    ['is in its header', ['define i32 @low', 'define internal i32 @low']],
  ])('that %s gives the same as a new engine', async (_, edit) => {
    const { result, fresh } = await afterEdits(edit);
    expect(result.shown).toEqual(fresh.shown);
  });

  test.each([
    'add i32 %5',
    'add i32 %7, 1',
    'add i32 %5, 1, !x !7',
    'call i32 @nobody()',
    'add %t 1, 1',
  ])('to `%s` gives the same errors, and leaves the last result', async (mistake) => {
    const { result, fresh } = await afterEdits(['add i32 %5, 1', mistake]);
    expect(fresh.diagnostics?.[0].severity).toBe('error');
    expect(result.diagnostics).toEqual(fresh.diagnostics);
    expect(result.shown.outputs[0]).toContain('ret i1 true');
  });
});
