import { expect, test } from 'vitest';
import type { Graph } from '../../src/graph/protocol';
import type { GraphChoice } from '../../src/graph/sides';
import { Grapher } from '../../src/workers/graph/grapher';
import type { Moment } from '../../src/workers/graph/protocol';

const SOURCE = `---
name: idle
body: |
  bb.0:
    S_ENDPGM 0
...
---
name: double
body: |
  bb.0:
    %0:_(s32) = COPY $vgpr0
    %1:_(s16) = G_TRUNC %0
    %2:_(s16) = G_ADD %1, %1
    S_ENDPGM 0, implicit %2
...
---
name: guard
body: |
  bb.0:
    %0:_(s1) = G_IMPLICIT_DEF
    G_BRCOND %0, %bb.2
  bb.1:
    G_TRAP
  bb.2:
    S_ENDPGM 0
...
`;

function graphsOf(choice: Partial<GraphChoice>, moment: Partial<Moment> = {}) {
  const place = { source: SOURCE, pipeline: 'legalizer', flags: '', ...moment };
  const graphs = new Grapher().graphs(place, { kind: 'cfg', ...choice });
  if (!graphs) throw new Error('the input does not load');
  return graphs;
}

const edgesOf = ({ nodes = [], edges = [] }: Partial<Graph> = {}) =>
  edges.map(({ from, to, label, change }) =>
    [nodes[from].title, nodes[to].title, label, change].filter(Boolean).join(' '),
  );
const opcodesOf = (graph?: Graph) => graph?.nodes.map(({ remark, title }) => remark ?? title);

test('edges say when they are taken, and a new block is marked', () => {
  const { before, after } = graphsOf({ function: 'guard' });
  expect(edgesOf(before)).toEqual(['%bb.0 %bb.2 true', '%bb.0 %bb.1 false', '%bb.1 %bb.2']);
  expect(edgesOf(after)).toContain('%bb.1 %bb.3 S_CBRANCH_EXECNZ added');
  expect(after?.nodes.map(({ change }) => change)).toEqual([
    undefined,
    'changed',
    undefined,
    'added',
  ]);
  expect(before?.nodes[1]).toMatchObject({
    source: { first: 22, last: 23 },
    lines: [{ text: 'G_TRAP', sourceLine: 23 }],
  });
});

test('blocks know their dominators and frontiers', () => {
  const { before } = graphsOf({ function: 'guard', kind: 'frontier' });
  expect(before?.nodes.map(({ parent }) => parent)).toEqual([undefined, 0, 0]);
  expect(before?.nodes.map(({ frontier }) => frontier)).toEqual([[], [2], []]);
});

test('with no function chosen, the first that changes is drawn', () => {
  const { subject, before, after } = graphsOf({ kind: 'def-use' });
  expect(subject).toBe('double');
  expect(edgesOf(before)).toEqual(['%0 %1 removed', '%1 %2 removed', '%2 S_ENDPGM removed']);
  expect(opcodesOf(after)).toEqual(['COPY', 'G_ADD', 'G_TRUNC', 'S_ENDPGM']);
});

test('rewrites are counted over all the functions', () => {
  const first = graphsOf({ kind: 'def-use' }, { step: 1, rewrite: 1 });
  expect(opcodesOf(first.after)).toContain('G_ANYEXT');
  const last = graphsOf({}, { step: 1, rewrite: 3 });
  expect([last.subject, last.after?.nodes.length]).toEqual(['guard', 4]);
  expect(graphsOf({ function: 'guard' }, { step: 1, rewrite: 1 }).hasChanges).toBe(false);
});

test('a comparison is between the results for two CPUs', () => {
  const { before, after } = graphsOf({ function: 'double' }, { compareWith: '-mcpu=fiji' });
  const sumOf = (graph?: Graph) =>
    graph?.nodes[0].lines.find(({ text }) => text.includes('G_ADD'))?.text;
  expect([sumOf(before), sumOf(after)]).toEqual([
    expect.stringContaining('(s32)'),
    expect.stringContaining('(s16)'),
  ]);
});

test('a graph that only LLVM IR has says so', () => {
  expect(graphsOf({ kind: 'liveness' }).problem).toContain('only of LLVM IR');
});
