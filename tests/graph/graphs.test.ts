import { instance } from '@viz-js/viz';
import { decodeXML } from 'entities';
import { describe, expect, test } from 'vitest';
import type { GraphChoice } from '../../src/graph/sides';
import { dotOfPanels } from '../../src/graph/dot';
import type { Graph } from '../../src/graph/protocol';
import { GRAPH_FIELDS } from '../../src/link/graph-fields';
import { runLineCommand } from '../../src/tools/run-line-command';
import type { Moment } from '../../src/workers/graph/protocol';
import { Grapher } from '../../src/workers/graph/grapher';
import { graphviz } from '../../src/workers/graph/graphviz';
import { filesUnder } from '../support/modules';
import { recordAll } from '../../src/trace/trace';
import { CurrentInput } from '../../src/workers/engine/current-input';
import { openTraces } from '../../src/workers/engine/open-trace';
import { sharerOf } from '../../src/workers/engine/sharer';

const KINDS = GRAPH_FIELDS.graph.wrapped.options;

/** As the page does, with the modules that the engine hands over. */
function withModules(moment: Moment): Moment {
  const { source, pipeline, flags, compareWith } = moment;
  const request = { source, pipeline, flags, compareWith, followRunLine: false };
  const [trace, rival] = openTraces(request, new CurrentInput(), () => {})?.map(recordAll) ?? [];
  return { ...moment, modules: sharerOf(trace, rival)?.modulesAt(moment, rival !== undefined) };
}

function graphsOf(source: string, choice: Partial<GraphChoice> = {}, moment: Partial<Moment> = {}) {
  const graphs = new Grapher().graphs(withModules({ source, pipeline: '', flags: '', ...moment }), {
    kind: 'cfg',
    ...choice,
  });
  if (!graphs) throw new Error('the input does not load');
  return graphs;
}

function edgesOf(graph: Graph | undefined, ...kinds: string[]) {
  return graph?.edges
    .filter(({ kind }) => kinds.length === 0 || kinds.includes(kind))
    .map(({ from, to, label, change }) =>
      [graph.nodes[from].title, graph.nodes[to].title, label, change].filter(Boolean).join(' '),
    );
}

const marksOf = (graph?: Graph) =>
  graph?.nodes.flatMap(({ title, change }) => (change ? `${title} ${change}` : []));

const LOOP = `define i32 @f(i32 %n) {
entry:
  %x = alloca i32
  %unread = alloca i32
  store i32 0, ptr %x
  br label %head
head:
  %v = load i32, ptr %x
  switch i32 %v, label %exit [
    i32 0, label %body
    i32 1, label %body
  ]
body:
  %w = add i32 %v, %n
  store i32 %w, ptr %x
  store i32 %w, ptr %unread
  br label %head
exit:
  ret i32 %v
dead:
  br label %exit
}`;

describe('control flow', () => {
  test('edges say when they are taken, and blocks where they are in the input', () => {
    const { before, after } = graphsOf(LOOP);
    expect(after).toBeUndefined();
    expect(edgesOf(before)).toEqual([
      '%entry %head',
      '%head %exit default',
      '%head %body 0, 1',
      '%body %head',
      '%dead %exit',
    ]);
    expect(before?.nodes[1].source).toEqual({ first: 7, last: 12 });
    expect(before?.listing.find(({ text }) => text.startsWith('body:'))?.node).toBe(2);
    expect(before?.nodes[4].remark).toBe('unreachable');
  });

  const NUMBERED = `define i32 @f(i1 %c) {
      %1 = add i32 1, 2
      br i1 %c, label %2, label %3
    2:
      br label %3
    3:
      ret i32 0
    }`;

  test('a block that is only renumbered has not changed', () => {
    const { before, after } = graphsOf(NUMBERED, {}, { pipeline: 'dce' });
    expect([marksOf(before), marksOf(after)]).toEqual([['%0 changed'], ['%0 changed']]);
    expect(edgesOf(after)).toEqual(['%0 %1 true', '%0 %2 false', '%1 %2']);
  });

  test('an overlay is drawn once if only instructions change', () => {
    const graphs = graphsOf(NUMBERED, { kind: 'dominators' }, { pipeline: 'dce' });
    expect([graphs.hasChanges, graphs.after]).toEqual([false, undefined]);
  });

  test('a step marks its own changes, and a rewrite only some of them', () => {
    const moment = { pipeline: 'dce,simplifycfg', step: 2 };
    expect(marksOf(graphsOf(NUMBERED, {}, moment).before)).toEqual([
      '%0 changed',
      '%1 removed',
      '%2 removed',
    ]);
    const first = graphsOf(NUMBERED, {}, { ...moment, rewrite: 1 });
    const second = graphsOf(NUMBERED, {}, { ...moment, rewrite: 2 });
    expect(first.after?.nodes.length).toBeGreaterThan(1);
    expect(edgesOf(first.before)).toContain('%1 %2 removed');
    const textOf = (graph?: Graph) => graph?.listing.map(({ text }) => text);
    expect(textOf(second.before)).toEqual(textOf(first.after));
  });

  test('the trees, the frontiers and the loops', () => {
    const graphOf = (kind: GraphChoice['kind']) => graphsOf(LOOP, { kind }).before;
    expect(edgesOf(graphOf('dominators'), 'tree')).toEqual([
      '%entry %head',
      '%head %body',
      '%head %exit',
    ]);
    expect(edgesOf(graphOf('post-dominators'), 'upward')).toEqual([
      '%entry %head',
      '%head %exit',
      '%body %head',
      '%exit the end',
      '%dead %exit',
    ]);
    expect(graphOf('frontier')?.nodes.map((node) => node.frontier)).toEqual([[], [1], [1], [], []]);
    const loops = graphOf('loops');
    expect(edgesOf(loops, 'back')).toEqual(['%body %head back']);
    expect(loops?.nodes.filter(({ group }) => group === 0).map(({ remark }) => remark)).toEqual([
      'header',
      'latch',
    ]);
  });

  test('a cycle with two ways in is no loop', () => {
    const source = `define void @f(i1 %c) {
      br i1 %c, label %a, label %b
    a: br label %b
    b: br label %a
    }`;
    const { before } = graphsOf(source, { kind: 'loops' });
    expect(before?.groups).toEqual([]);
    expect(edgesOf(before)).toContain('%b %a irreducible');
  });
});

test('the def-use graph leads from each value to its users', () => {
  const edges = edgesOf(graphsOf(LOOP, { kind: 'def-use' }).before);
  expect(edges?.filter((edge) => edge.startsWith('%v'))).toEqual(['%v switch', '%v %w', '%v ret']);
});

test('the call graph counts calls, sees through aliases and leaves out intrinsics', () => {
  const source = `@again = alias void (ptr), ptr @f
    declare void @g()
    define void @f(ptr %p) {
      call void @g()
      call void @g()
      call void @again(ptr %p)
      call void %p()
      call void @llvm.trap()
      ret void
    }`;
  expect(edgesOf(graphsOf(source, { kind: 'calls' }).before)).toEqual([
    '@f @g 2 calls',
    '@f @f',
    '@f through a pointer',
  ]);
});

test('the call graph shows apart the calls that a step inlines', () => {
  const source = `define void @g() { ret void }
    define void @f() {
      call void @g() alwaysinline
      call void @g()
      call void @g()
      call void @g() noinline
      ret void
    }`;
  const moment = { pipeline: 'always-inline,cgscc(inline)', step: 2 };
  const { before, after } = graphsOf(source, { kind: 'calls' }, moment);
  for (const side of [before, after]) expect(edgesOf(side)).toEqual(['@f @g', '@f @g 2 inlined']);
});

describe('flows', () => {
  const finalFacts = (kind: GraphChoice['kind'], node: number) =>
    graphsOf(LOOP, { kind })
      .flow?.steps.flatMap(({ updates }) => updates)
      .findLast((update) => update.node === node)
      ?.facts.map((members) => members.join(' '));

  test('each ends at its fixed point', () => {
    expect(finalFacts('liveness', 1)).toEqual(['%n %x', '%n %v']);
    expect(finalFacts('reaching-definitions', 2)).toEqual([
      '%n %x#1 %x#2 %unread#0 %unread#1 %v',
      '%n %x#2 %unread#1 %v',
    ]);
    expect(finalFacts('available-expressions', 2)).toEqual(['', 'add(%v, %n)']);
    expect(finalFacts('constant-propagation', 0)).toEqual(['%n=⊥', '%n=⊥ %x=0 %unread=⊥']);
  });

  test('phi placement says which phis mem2reg leaves out', () => {
    const conclusion = (variable?: string) =>
      graphsOf(LOOP, { kind: 'phi-placement', variable }).flow?.conclusion;
    expect(conclusion()).toBe('In all, %x gets a phi in %head.');
    expect(conclusion('%unread')).toContain('It is not live in %head');
    const inSsa = graphsOf(LOOP, { kind: 'phi-placement', side: 'after' }, { pipeline: 'mem2reg' });
    expect(inSsa.problem).toContain('no variable in memory');
  });

  test('a function with too many facts is refused', () => {
    const blocks = Array.from(
      { length: 700 },
      (_, n) => `b${n}: %v${n + 1} = add i32 %v${n}, 1\n br label %b${n + 1}`,
    );
    const source = `define void @f(i32 %v0) {\n${blocks.join('\n')}\nb700: ret void }`;
    expect(graphsOf(source, { kind: 'reaching-definitions' }).problem).toContain('too large');
  });
});

test('samples have every graph, and a graph of each of their first rewrites', () => {
  for (const { name, text: source } of filesUnder('public/samples')) {
    if (!/^(10-|20-|40-|51-|56-inline)/.test(name)) continue;
    const moment = withModules({ source, pipeline: '', flags: '', ...runLineCommand(source) });
    const grapher = new Grapher();
    for (const kind of KINDS) {
      const graphs = grapher.graphs(moment, { kind });
      expect(graphs?.before?.nodes.length).toBeGreaterThan(0);
    }
    for (const rewrite of [1, 2, 3]) {
      const graphs = grapher.graphs(withModules({ ...moment, step: 1, rewrite }), { kind: 'cfg' });
      expect(graphs?.before?.nodes.length).toBeGreaterThan(0);
    }
  }
});

describe('Graphviz', () => {
  test.each(['loops', 'post-dominators', 'def-use', 'memory-ssa'] as const)(
    'lays out %s',
    async (kind) => {
      const graph = graphsOf(LOOP, { kind }).before as Graph;
      const size = { width: 80, height: 30 };
      const nodes = graph.nodes.map(({ group }) => ({ ...size, group }));
      const layout = await graphviz.layOut({ ...graph, nodes });
      expect(layout.groups.filter(Boolean)).toHaveLength(graph.groups.length);
      graph.edges.forEach(({ from, to, kind: edgeKind }, at) => {
        const corner = layout.corners[edgeKind === 'upward' ? from : to];
        const tip = layout.edges[at]?.arrow.tip ?? { x: NaN, y: NaN };
        expect(Math.abs(tip.x - corner.x - size.width / 2)).toBeLessThan(size.width / 2 + 3);
        expect(Math.abs(tip.y - corner.y - size.height / 2)).toBeLessThan(size.height / 2 + 3);
      });
    },
  );

  test('reads any name in a DOT file as the same text', async () => {
    const name = String.raw`"<img onerror=x> &lt; \22]; a -> b [URL=\22\\N {|}"`;
    const source = `define void @${name}() {\nentry: br label %${name}\n${name}: br label %${name} }`;
    const { before, subject } = graphsOf(source, { kind: 'loops' });
    const graph = before as Graph;
    const dot = dotOfPanels([{ title: subject, graph, showsLines: true }]);
    const svg = (await instance()).renderString(dot, { format: 'svg' });
    const texts = [...svg.matchAll(/<text [^>]*>(.*)<\/text>/g)].map(([, text]) =>
      decodeXML(text).trim(),
    );
    expect(texts).toEqual(
      expect.arrayContaining([`@${name}`, `loop %${name}`, `br label %${name}`]),
    );
    expect(svg.match(/class="edge"/g)).toHaveLength(2);
  });
});

test('MemorySSA stands beside each access, and a phi at the top of its block', () => {
  const source = `define i8 @f(ptr %p, i1 %c) {
    entry:
      br i1 %c, label %then, label %join
    then:
      store i8 0, ptr %p
      br label %join
    join:
      %v = load i8, ptr %p
      ret i8 %v
    }`;
  const graph = graphsOf(source, { kind: 'memory-ssa' }).before;
  const phi = '2 = MemoryPhi({%entry,liveOnEntry}, {%then,1})';
  expect(graph?.nodes.map(({ lines: [first] }) => first.tag ?? first.text).slice(1)).toEqual([
    '1 = MemoryDef(liveOnEntry)',
    `; ${phi}`,
  ]);
  expect(graph?.nodes[2].lines[1].tag).toBe('MemoryUse(2)');
  const withPhi = graph?.listing.filter(({ text }) => text.includes(phi));
  expect(withPhi).toMatchObject([{ text: expect.stringMatching(/^join:/) }]);
});
