import { expect, test } from 'vitest';
import { Engine } from '../../src/workers/engine/engine';
import type { RunEvent, View, ViewRequest } from '../../src/workers/engine/protocol';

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
  const text = rows.map((row) => row.kind !== 'fold' && row.after?.text).join('\n');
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

test('steps are streamed, and a newer job silences the one before', async () => {
  const engine = new Engine();
  const older: RunEvent['kind'][] = [];
  const newer: RunEvent['kind'][] = [];
  let second: Promise<void> | undefined;
  await engine.run(request(NUMBERED, 'dce,dce,dce'), ({ kind }) => {
    older.push(kind);
    if (kind === 'step')
      second = engine.run(request(NUMBERED, 'dce,dce'), (event) => newer.push(event.kind));
  });
  await second;
  expect(older.slice(-2)).toEqual(['loaded', 'step']);
  expect(newer.slice(-4)).toEqual(['loaded', 'step', 'step', 'done']);
});

const MANY = Array.from({ length: 700 }, (_, number) => {
  return `define i8 @f${number}(i8 %x) {\n  %dead = add i8 %x, 1\n  %y = or i8 %x, 0\n  ret i8 %y\n}`;
}).join('\n');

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
  expect(new Engine().withoutOptnone(text)).toBe(
    'define void @optnone() noinline "optnone" { ; optnone\n',
  );
});
