import { describe, expect, test } from 'vitest';
import { checkChanges } from '../../src/check/steps';
import { QUICK, testRefinement } from '../../src/check/testing';
import { run } from '../../src/library';
import { LogStages } from '../../src/trace/log/log-stages';
import { Grapher } from '../../src/workers/graph/grapher';
import { changedLines, logTrace, viewerOf } from '../support/traces';

const fn = (name: string, body: string) => `define i8 @${name}(ptr %p) {\n  ${body}\n}\n`;
const after = (title: string, text: string) => `; *** IR Dump After ${title} ***\n${text}`;
const whole = (text: string) => `; ModuleID = 'm'\n\n${text}`;
const loads = (node: number) => `%v = load i8, ptr %p, !range !${node}\n  ret i8 %v`;

const LOG = [
  after('APass on f', fn('f', loads(3))),
  after('APass on g', fn('g', 'ret i8 1')),
  // Only the numbers differ.
  after('BPass on f', fn('f', loads(4))),
  after('SROAPass on g', fn('g', 'ret i8 2')),
  after('SROAPass on f', fn('f', 'ret i8 0')),
  after('GlobalDCEPass on [module]', whole(fn('f', 'ret i8 0'))),
].join('');

test.each([
  ['as it was written', LOG],
  ['with Windows line ends', LOG.replaceAll('\n', '\r\n')],
  ['with a byte order mark', `\uFEFF${LOG}`],
  [
    'with a crash under it',
    `${LOG}PLEASE submit a bug report\nStack dump:\n0.\tProgram arguments: opt\n`,
  ],
  [
    'with the banners of an older LLVM',
    LOG.replaceAll('; ***', '***').replace(/ on \S+ \*/g, ' *'),
  ],
])('a log %s lists the passes that changed each function', (_, log) => {
  const { changes, viewer } = viewerOf(logTrace(log));
  expect(changes('@f').map(({ pass }) => pass)).toEqual(['sroa']);
  expect(changes('@g').map(({ pass }) => pass)).toEqual(['sroa', 'globaldce']);
  expect(viewer.outline('@f').rows.map(({ status }) => status)).toEqual([
    'not shown',
    'idle',
    'changed',
    'idle',
  ]);
});

test('a function is found by a name that the IR has in quotes', () => {
  const dumps = [1, 1, 2].map((value, at) =>
    after(`P${at} on a$b é`, fn('"a$b \\C3\\A9"', `ret i8 ${value}`)),
  );
  expect(viewerOf(logTrace(dumps.join(''))).changes('@"a$b \\C3\\A9"')).toMatchObject([
    { pass: 'P2' },
  ]);
});

test("a function's dump does not get the metadata of an older one", () => {
  const trace = logTrace(
    after('A on [module]', whole(`${fn('f', loads(0))}!0 = !{i8 0, i8 1}\n`)) +
      after('B on f', fn('f', 'ret i8 0, !x !0')),
  );
  expect(trace.output({ step: 1, invocation: 1 })).toContain('!0 =');
  expect(trace.output({})).not.toContain('!0 =');
});

test('a link of the first release, which has no invocation, opens on the same dump', () => {
  const { view } = viewerOf(logTrace(LOG));
  // It listed "BPass on f", "SROAPass on g", "SROAPass on f" and "GlobalDCEPass".
  expect([1, 2, 3, 4, 5].map((step) => view({ step }).place.invocation)).toEqual([
    3,
    4,
    5,
    6,
    undefined,
  ]);
  expect(changedLines(view({ step: 2 }))).toEqual(['- ret i8 1', '+ ret i8 2']);

  // Past 200 dumps, it left out those whose text was the same.
  const long = viewerOf(logTrace(after('APass on f', fn('f', loads(3))).repeat(200) + LOG));
  expect(long.view({ step: 1 }).place.invocation).toBe(203);
});

describe('Check', () => {
  async function verdictsOn(log: string) {
    const verdicts = [];
    for await (const event of checkChanges(new LogStages(logTrace(log)).changes(), async (pair) =>
      testRefinement(pair, QUICK),
    )) {
      if (event.kind === 'finding') verdicts.push(event.finding.verdict);
    }
    return verdicts;
  }
  const withRange = (body: string, end: number) =>
    whole(`${fn('f', body)}!0 = !{i8 0, i8 ${end}}\n`);
  const folded = (end: number) =>
    after('A on f', withRange(loads(0), end)) + after('B on f', withRange('ret i8 0', end));

  test('judges whole modules by their metadata', async () => {
    expect(await verdictsOn(folded(1))).toMatchObject([{ kind: 'tested' }]);
    expect(await verdictsOn(folded(9))).toMatchObject([{ kind: 'counterexample' }]);
  });

  test('claims no counterexample where the dump lacks metadata that may excuse the change', async () => {
    const log = after('A on f', withRange(loads(0), 1)) + after('B on f', fn('f', 'ret i8 0'));
    expect(await verdictsOn(log)).toMatchObject([
      { kind: 'unknown', detail: expect.stringContaining('metadata') },
    ]);
  });

  test('says why a dump does not load', async () => {
    const log = after('A on f', fn('f', 'ret i8 0')) + after('B on f', fn('f', 'novel i8 0'));
    expect(await verdictsOn(log)).toMatchObject([
      { kind: 'unknown', detail: expect.stringContaining('novel') },
    ]);
  });
});

const BRANCHY = `define i8 @f(i8 %0) {
  %2 = add i8 %0, 1
  br label %3
3:
  %4 = mul i8 %0, 3
  ret i8 %4
}`;

test.each(['-print-changed', '-print-changed=diff'])(
  "irlab's own %s gives steps and graphs",
  async (flag) => {
    const { stderr: source } = await run(['opt', '-disable-output', '-passes=dce,adce', flag], {
      stdin: BRANCHY,
    });
    const { changes, view } = viewerOf(logTrace(source));
    const [row, ...others] = changes('@f');
    expect([row.pass, others]).toEqual(['dce', []]);
    expect(changedLines(view(row))).toEqual(['- %2 = add i8 %0, 1']);
    const graphs = new Grapher().graphs(
      { source, pipeline: '', flags: '', ...view(row).focus },
      { kind: 'cfg' },
    );
    expect(graphs?.before?.nodes.map(({ change }) => change)).toEqual(['changed', undefined]);
  },
);
