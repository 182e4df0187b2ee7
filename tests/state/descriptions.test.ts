import { expect, test } from 'vitest';
import type { Work } from '../../src/link/work';
import { describeAll } from '../../src/state/saved/descriptions';

const described = (...works: Work[]) =>
  describeAll(works.map((work) => ({ work, length: work.source.length })));

test('work is called after its functions, its lesson or its first line', () => {
  const defining = (...names: string[]) =>
    names.map((name) => `define void @${name}() {}\n`).join('');
  const headings = described(
    { source: defining('a', 'b', 'c', 'd') },
    { source: '---\nname:    machine\nbody: |' },
    { source: defining('a'), lessonText: '# Doubling\n' },
    { source: '\n; only a remark' },
  ).map(({ heading }) => heading);
  expect(headings).toEqual(['@a, @b and 2 more', 'machine', 'Lesson: Doubling', '; only a remark']);
});

test('no two pieces of work look alike, whichever field they differ in', () => {
  const source = 'define i8 @f() {\n  ret i8 1\n}';
  const all = described(
    { source },
    { source: source.replace('1', '2') },
    { source, pipeline: 'dce' },
    { source, pipeline: 'dce', flags: '-keep-loops' },
    { source, pass: '// one' },
    { source, pass: '// two' },
    { source, compare: 'gvn' },
    { source, keep: [{ kind: 'fails' }] },
  );
  expect(new Set(all.map((description) => JSON.stringify(description))).size).toBe(all.length);
});
