import { expect, test } from 'vitest';
import { Engine } from '../../src/workers/engine/engine';
import type { RunEvent, RunRequest, View, ViewRequest } from '../../src/workers/engine/protocol';

const NUMBERED = `define i32 @f(i32 noundef %0, ptr %1) {
  %3 = mul i32 %0, 7
  %4 = load i32, ptr %1, align 4, !range !0
  %5 = add i32 %4, %0
  ret i32 %5
}
!0 = !{i32 0, i32 9}`;

const request = (source: string, pipeline: string) => ({
  source,
  pipeline,
  flags: '',
  followRunLine: true,
});

const PORTION = { reasonCount: 10 };

async function rowsOf(source: string, pipeline: string, view: Partial<ViewRequest> = {}) {
  const engine = new Engine();
  await engine.run(request(source, pipeline), () => {});
  return engine.view({ hidden: [], unfolded: [], ...view }, PORTION)?.window.rows ?? [];
}

test('renumbering is no change', async () => {
  const changes = (await rowsOf(NUMBERED, 'dce')).filter(({ kind }) => kind !== 'same');
  expect(changes).toMatchObject([
    {
      kind: 'removed',
      before: { text: '  %3 = mul i32 %0, 7' },
      causes: ['Deleted %3, which is not used'],
    },
  ]);
});

test('hiding leaves what only looks like clutter', async () => {
  const source = `@s = constant [12 x i8] c" noundef ; x"\n${NUMBERED}`;
  const rows = await rowsOf(source, '', { hidden: ['attributes', 'metadata', 'comments'] });
  const text = rows.map((row) => 'section' in row && row.after?.text).join('\n');
  expect(text).toContain('c" noundef ; x"');
  expect(text).toContain('define i32 @f(i32 %0, ptr %1) {');
  expect(text).toContain('load i32, ptr %1, align 4\n');
  expect(text).not.toContain('!');
});

test('long unchanged stretches are folded, and can be opened', async () => {
  const calls = '  call void @g()\n'.repeat(100);
  const source = `declare void @g()\ndefine void @f() {\n${calls}  %dead = add i8 1, 2\n  ret void\n}`;
  const folds = (await rowsOf(source, 'dce')).filter((row) => row.kind === 'fold');
  expect(folds).toMatchObject([{ lineCount: 97, inside: '@f' }]);
  expect(await rowsOf(source, 'dce', { unfolded: [folds[0].key] })).toHaveLength(106);
});

const MANY = Array.from({ length: 700 }, (_, number) => {
  return `define i8 @f${number}(i8 %x) {\n  %dead = add i8 %x, 1\n  %y = or i8 %x, 0\n  ret i8 %y\n}`;
}).join('\n');

/** Long enough for several slices of time, however fast the machine. */
const LONG = `cgscc(${'dce,'.repeat(400)}instsimplify)`;

/** Runs a job, and calls `act` once it is under way. */
async function interrupted(act: (engine: Engine) => unknown, fields: Partial<RunRequest> = {}) {
  const engine = new Engine();
  const events: RunEvent[] = [];
  await engine.run({ ...request(MANY, LONG), ...fields }, (event) => {
    events.push(event);
    if (event.kind === 'running' && event.tick === 1) act(engine);
  });
  const summaries = events.findLast((event) => event.kind === 'progress')?.summaries ?? [];
  return { engine, events, summaries };
}

test('a newer job silences the one before', async () => {
  const newer: RunEvent['kind'][] = [];
  let second: Promise<void> | undefined;
  const { events } = await interrupted((engine) => {
    second = engine.run(request(NUMBERED, 'dce'), ({ kind }) => newer.push(kind));
  });
  await second;
  expect(events.map(({ kind }) => kind)).not.toContain('done');
  expect(newer.slice(-4)).toEqual(['loaded', 'running', 'progress', 'done']);
});

test('Stop keeps what was done, and says what was not', async () => {
  const { engine, events, summaries } = await interrupted((own) => own.stop());
  expect(events.at(-1)).toMatchObject({ kind: 'done', isStopped: true });
  expect(summaries[0]).toMatchObject({ isPartial: true });
  expect(engine.outline('@f0')?.rows[0]).toMatchObject({ status: 'changed', removed: 1 });
  expect(engine.outline('@f699')?.rows[0]).toMatchObject({ status: 'waiting' });
  expect(engine.output({})).toMatch(/@f0\(i8 %x\) {\n(?!.*%dead)[^]*@f699.*\n.*%dead/);
});

test.each([
  [true, 'instsimplify stopped responding on @f1 and was ended'],
  [false, 'A pass at or soon after instsimplify stopped responding on @f1 and was ended'],
])(
  'what hung is not run again, and the steps before it see every function',
  async (isExact, message) => {
    const fatal = [{ tick: 5, pass: 'instsimplify', isExact }];
    const { summaries } = await interrupted(() => {}, { pipeline: 'dce,instsimplify,adce', fatal });
    expect(summaries).toMatchObject([
      { removed: 700, isPartial: false },
      { failure: { message } },
      undefined,
    ]);
  },
);

test('a large module shows the chosen function before any step has finished', async () => {
  const engine = new Engine();
  const wanted = { hidden: [], unfolded: [], function: '@f650' };
  const views: (View | undefined)[] = [];
  await engine.run(request(MANY, 'dce,instsimplify'), ({ kind }) => {
    if (kind === 'loaded' || kind === 'done') views.push(engine.view(wanted, PORTION));
  });
  const [first, last] = views;
  expect(first).toMatchObject({ isFirstLook: true, reasons: { rewriteCount: 2 } });
  expect(last).toMatchObject({ isFirstLook: false, window: first?.window });
});

test("a first look has the input's numbers for metadata", async () => {
  const engine = new Engine();
  const marked = MANY.replace(/ret i8 %y/g, (line, at) => `${line}, !mark !{i32 ${at}}`);
  let first: View | undefined;
  await engine.run(request(marked, 'dce'), ({ kind }) => {
    if (kind === 'loaded')
      first = engine.view({ hidden: [], unfolded: [], function: '@f650' }, PORTION);
  });
  const text = '  ret i8 %y, !mark !650';
  expect(first?.window.rows.at(-2)).toMatchObject({ before: { text }, after: { text } });
});

test('a long view is sent in parts', async () => {
  const engine = new Engine();
  await engine.run(request(MANY, 'dce'), () => {});
  const whole = { hidden: [], unfolded: [], function: '*', step: 1 };
  const view = engine.view(whole, PORTION);
  expect(view).toMatchObject({ rowCount: 700 * 6 - 1, reasons: { rewriteCount: 700 } });
  expect(view?.window.rows).toHaveLength(400);
  expect(view?.reasons.listed).toHaveLength(10);
  expect(engine.rows(whole, 4190)?.rows.at(-1)).toMatchObject({ section: '@f699' });
  const stepped = engine.view({ ...whole, rewrite: 500 }, PORTION);
  expect(stepped?.reasons.listed.at(-1)).toMatchObject({ number: 500, function: '@f499' });
  expect(stepped?.window.rows.filter(({ kind }) => kind === 'removed')).toHaveLength(1);
});

test('removing optnone touches nothing else', () => {
  const text = 'define void @optnone() noinline optnone "optnone" { ; optnone\n';
  expect(new Engine().withoutAttributes(text, ['optnone'])).toBe(
    'define void @optnone() noinline "optnone" { ; optnone\n',
  );
});
