import { describe, expect, test } from 'vitest';
import { Builder } from '../../src/core/ir/builder';
import {
  addGlobal,
  erase,
  eraseGlobal,
  insert,
  insertBlock,
  replaceAllUses,
  setGlobalName,
  setName,
} from '../../src/core/ir/edit';
import { BasicBlock } from '../../src/core/ir/block';
import { createReturn } from '../../src/core/ir/create';
import { IRFunction } from '../../src/core/ir/function';
import { printModule } from '../../src/core/syntax/print-module';
import { defineModulePass, definePass, type Pass } from '../../src/passes/pass';
import { why } from '../../src/passes/reason';
import { parsePipeline } from '../../src/pipeline/parse';
import { stagesOf } from '../../src/pipeline/places';
import { Replayer } from '../../src/pipeline/replay';
import { PipelineRun } from '../../src/pipeline/run';
import { declareIntrinsic } from '../../src/plugin/api';
import { PipelineTrace } from '../../src/trace/pipeline-trace';
import type { Place, View } from '../../src/trace/protocol';
import { recordAll } from '../../src/trace/trace';
import { moduleOf } from '../support/modules';
import { pipelineOf } from '../support/pipelines';
import { changedLines, pipelineTrace, textOf, viewerOf, withoutHeader } from '../support/traces';

const counting = (name: string, call: string) => `define i32 @${name}(i32 %n, ptr %p) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %outer
outer:
  %i = load i32, ptr %slot
  %more = icmp slt i32 %i, %n
  br i1 %more, label %inner, label %done
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %body ]
  %again = icmp slt i32 %j, %n
  br i1 %again, label %body, label %latch
body:
  %square = mul i32 %n, %n
  store volatile i32 %square, ptr %p, !note !{!"${name}"}
  %j.next = add i32 %j, 1
  br label %inner
latch:
  %i.next = add i32 %i, 1
  store i32 %i.next, ptr %slot
  br label %outer
done:
  ${call}
  ret i32 %i
}
`;

const SOURCE = `${counting('caller', 'call i32 @callee(i32 1, ptr %p) #0')}${counting('callee', '')}
define void @plain() {
  ret void
}
attributes #0 = { cold }`;

const NESTED =
  'cgscc(devirt<4>(function(sroa,loop-mssa(loop-rotate,licm),simplifycfg,dce))),instnamer';

function traceWith(source: string, text: string, ...passes: Pass[]) {
  const pipeline = parsePipeline(text, undefined, passes);
  if ('error' in pipeline) throw new Error(pipeline.error);
  return recordAll(new PipelineTrace(moduleOf(source), pipeline));
}

function sideOf({ window }: View, side: 'before' | 'after') {
  return window.rows.flatMap((row) => ('section' in row ? (row[side]?.text ?? []) : [])).join('\n');
}

describe('a nested pipeline', () => {
  const trace = pipelineTrace(SOURCE, NESTED);
  const { view, viewer, changes } = viewerOf(trace);

  test('can list the module as it was after each change, and give it live', () => {
    const module = moduleOf(SOURCE);
    const stages = stagesOf(new Replayer(moduleOf(SOURCE), pipelineOf(NESTED)));
    let count = 0;
    for (const { change } of new PipelineRun(module, pipelineOf(NESTED))) {
      if (!change) continue;
      const { number: invocation, step } = change.first;
      const listing = trace.listerOf(() => trace.recording.stateAt(invocation)).listing();
      expect(textOf(listing)).toBe(withoutHeader(printModule(module)));
      expect(printModule(stages.modulesAt({ step: step.number, invocation })[1])).toBe(
        printModule(module),
      );
      count++;
    }
    expect(count).toBeGreaterThan(10);
  });

  test("lists a function's changes in order, each loop by its name", () => {
    expect(
      changes('@caller').map(({ step, pass, unit }) => [step, pass, unit].join(' ').trim()),
    ).toEqual([
      '1 sroa',
      '2 loop-simplify',
      '2 lcssa',
      '2 loop-rotate %inner',
      '3 licm %body',
      '2 loop-rotate %outer',
      '3 licm %inner.preheader',
      '4 simplifycfg',
      '6 instnamer',
    ]);
  });

  test('gives the size of the module only where there is such a module', () => {
    const { rows, outputSize } = viewer.outline('*');
    const sizes = rows
      .filter(({ size }) => size !== undefined)
      .map(({ pass, size }) => [pass, size]);
    expect(sizes).toEqual([['instnamer', trace.output({}).match(/^ {2}\S/gm)?.length]]);
    expect(outputSize).toBe(sizes[0][1]);
  });

  test('says why a step was idle', () => {
    expect(viewer.outline('@plain').rows.slice(0, 2)).toMatchObject([
      { pass: 'sroa', status: 'idle', why: expect.any(String) },
      { pass: 'loop-rotate', status: 'not run', why: 'there is no loop' },
    ]);
  });

  test("shows a step that takes turns as its changes, the callee's first", () => {
    const { window, focus } = view({ step: 3, function: '*' });
    const titles = window.rows.filter((row) => row.kind === 'title');
    expect(titles.map(({ text }) => text.replace(/%\S+/, '%L'))).toEqual([
      'licm on loop %L in @callee',
      'licm on loop %L in @callee',
      'licm on loop %L in @caller',
      'licm on loop %L in @caller',
    ]);
    expect(focus).toMatchObject(titles[0].place);
  });

  test('steps from each rewrite into the next, through all passes, with its causes', () => {
    const at = (place?: Place) => view({ ...place, function: '@caller', unfolded: [] });
    const whole = at();
    const texts = (place: Place) => {
      const [before, after] = stagesOf(
        new Replayer(moduleOf(SOURCE), pipelineOf(NESTED)),
      ).modulesAt(place);
      return [before, after].map((module) => new Set(printModule(module).split('\n')));
    };
    let count = 0;
    for (let place = whole.reasons.next; place; place = at(place).reasons.next) {
      const own = at(place);
      const [before, after] = texts(place);
      expect(
        sideOf(own, 'before')
          .split('\n')
          .filter((line) => !before.has(line)),
      ).toEqual([]);
      expect(
        sideOf(own, 'after')
          .split('\n')
          .filter((line) => !after.has(line)),
      ).toEqual([]);
      const added = own.window.rows.filter(
        (row) => row.kind === 'added' && / = /.test(row.after?.text ?? ''),
      );
      expect(added.filter((row) => 'causes' in row && row.causes.length === 0)).toEqual([]);
      count++;
    }
    expect(count).toBe(whole.reasons.rewriteCount);
  });

  test('follows a value that an earlier pass made, from a replay of a later one', () => {
    const row = changes('@caller').find(({ pass }) => pass === 'lcssa');
    const request = {
      ...view({ ...row, function: '@caller' }).reasons.next,
      function: '@caller',
      hidden: [],
      unfolded: [],
    };
    const history = viewer.follow(request, { side: 'before', section: '@caller', name: '%slot.0' });
    expect(history?.events[0]).toMatchObject({ what: 'made', remark: { pass: 'sroa' } });
  });

  test('ignores an invocation that is not of the step', () => {
    expect(view({ step: 3, invocation: 1 }).place).toEqual({ step: 3 });
  });

  test('keeps one copy of a block for as long as it reads the same', () => {
    const versions = trace.recording
      .historyOf('@caller')
      .flatMap(({ snapshot }) => (snapshot?.kind === 'function' ? [snapshot.pieces] : []));
    expect(new Set(versions.flat()).size).toBeLessThan(versions.flat().length * 0.7);
  });
});

const PAIR = `define i8 @f(i8 %x) {\n  %dead = add i8 %x, 1\n  ret i8 %x\n}
define i8 @g(i8 %x) {\n  %dead = add i8 %x, 1\n  ret i8 %x\n}`;

const passOn = (name: string, wanted: string, edit: (fn: IRFunction) => unknown) =>
  definePass({
    name,
    summary: '',
    whenIdle: '',
    run(fn, cx) {
      if (fn.name === wanted) cx.rewrite(why`Edited ${fn}`, () => edit(fn));
    },
  });

describe('when a step fails on the first function', () => {
  const broken = passOn('broken', 'f', (fn) => erase(fn.entry.terminator));

  test('the steps before it are kept for every function', () => {
    const trace = traceWith(PAIR, 'dce,broken,adce', broken);
    expect(trace.summaries).toMatchObject([
      { removed: 2 },
      { failure: { kind: 'invalid' } },
      undefined,
    ]);
    expect(trace.output({})).not.toContain('%dead');
    expect(viewerOf(trace).view({ step: 1 }).focus).toEqual({ step: 1, stepCount: 1 });
  });

  test('under cgscc, the changes before it are kept', () => {
    const trace = traceWith(PAIR, 'cgscc(dce,broken)', broken);
    expect(
      viewerOf(trace)
        .changes('@f')
        .map(({ status }) => status),
    ).toEqual(['changed', 'failed']);
    const listing = trace.listerOf(() => trace.recording.stateAt(Infinity)).listing();
    expect(withoutHeader(trace.output({}))).toBe(textOf(listing));
    expect(trace.output({})).toMatch(/@f.*\n {2}ret/);
  });
});

test.each(['cgscc(sroa)', 'cgscc(sroa,dce)'])(
  'a link into %s without an invocation counts down the module',
  (passes) => {
    const { view } = viewerOf(pipelineTrace(SOURCE, passes));
    const first = view({ step: 1, rewrite: 1 });
    expect(first.reasons.current?.function).toBe('@caller');
    // The callee had its turn first, and the link that is made of this view says so.
    expect(first.place.rewrite).toBeGreaterThan(1);
    expect(view(first.place).place).toEqual(first.place);
  },
);

test('a loop pass is not credited with what was done to prepare its loops', () => {
  const source = counting('f', '') + counting('g', '');
  const { changes } = viewerOf(pipelineTrace(source, 'sroa,loop(loop-deletion,loop-idiom)'));
  expect(changes('*').slice(1)).toMatchObject([
    { pass: expect.stringMatching(/^loop-simplify/), unit: 'ahead of loop-deletion' },
  ]);
});

test('rewrites that cancel out are no change', () => {
  const undone = passOn('undone', 'f', ({ args: [x] }) =>
    ['y', 'x'].forEach((name) => setName(x, name)),
  );
  const { viewer } = viewerOf(traceWith(PAIR, 'cgscc(undone,dce)', undone));
  expect(viewer.outline('@f').rows[0]).toMatchObject({
    status: 'idle',
    why: 'what it did was changed back',
  });
});

test('the module after a step has the declaration that a later step made first', () => {
  const callsAbs = (fn: IRFunction) => {
    const [x] = fn.args;
    new Builder(fn.entry.terminator).call(declareIntrinsic(fn.module, 'llvm.ctpop', [x.type]), [x]);
  };
  const trace = traceWith(
    PAIR,
    'early,late',
    passOn('early', 'g', callsAbs),
    passOn('late', 'f', callsAbs),
  );
  expect(changedLines(viewerOf(trace).view({ step: 1 })).join('\n')).toContain(
    '+ declare i8 @llvm.ctpop',
  );
});

test('a function that is made anew under its old name keeps its history', () => {
  const remake = defineModulePass({
    name: 'remake',
    summary: '',
    whenIdle: '',
    run({ definitions: [old] }, cx) {
      cx.rewrite(why`Made ${old} anew`, () => {
        const made = addGlobal(old.module, new IRFunction('new', old.functionType));
        insert(createReturn(made.args[0]), insertBlock(new BasicBlock(), made));
        replaceAllUses(old, made);
        eraseGlobal(old);
        setGlobalName(made, 'f');
      });
    },
  });
  const trace = traceWith(PAIR, 'cgscc(dce,adce),remake,instnamer', remake);
  expect(trace.recording.functionNames).toEqual(['@f', '@g']);
  expect(
    viewerOf(trace)
      .changes('@f')
      .map(({ pass }) => pass),
  ).toEqual(['dce', 'remake', 'instnamer']);
});
