import { expect, test } from 'vitest';
import { Engine } from '../../src/workers/engine/engine';
import type { RunEvent, ViewRequest } from '../../src/workers/protocol';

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

async function rowsOf(source: string, pipeline: string, view: Partial<ViewRequest> = {}) {
  const engine = new Engine();
  await engine.run(request(source, pipeline), () => {});
  return engine.view({ hidden: [], unfolded: [], ...view })?.rows ?? [];
}

test('renumbering is no change', async () => {
  const changes = (await rowsOf(NUMBERED, 'dce')).filter(({ kind }) => kind !== 'same');
  expect(changes).toMatchObject([
    { kind: 'removed', before: { text: '  %3 = mul i32 %0, 7' }, causes: [0] },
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

test('removing optnone touches nothing else', () => {
  const text = 'define void @optnone() noinline optnone "optnone" { ; optnone\n';
  expect(new Engine().withoutOptnone(text)).toBe(
    'define void @optnone() noinline "optnone" { ; optnone\n',
  );
});
