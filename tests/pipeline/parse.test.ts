import { expect, test } from 'vitest';
import { NAMED_PIPELINES } from '../../src/passes';
import { parsePipeline } from '../../src/pipeline/parse';

function stepsOf(text: string, flags = new Map<string, boolean | number>()) {
  const parsed = parsePipeline(text, flags);
  if ('error' in parsed) throw new Error(parsed.error);
  return parsed.steps;
}

test('steps are counted as they are written', () => {
  const steps = stepsOf('module(function(gvn-sink, function(simplifycfg)),nary-reassociate)');
  expect(steps.map(({ text }) => text)).toEqual(['gvn-sink', 'simplifycfg', 'nary-reassociate']);
});

test('parameters set options, and a flag wins over a parameter', () => {
  const text = 'simplifycfg<no-keep-loops;bonus-inst-threshold=3>';
  const [plain] = stepsOf('simplifycfg');
  const [changed] = stepsOf(text);
  const [overridden] = stepsOf(text, new Map([['keep-loops', true]]));
  expect([plain, changed, overridden].map(({ options }) => options.keepLoops)).toEqual([
    true,
    false,
    true,
  ]);
});

test.each([
  ['simplify-cfg', "did you mean 'simplifycfg'"],
  ['simplifycfg<keep-loop>', "did you mean 'keep-loops'"],
  ['simplifycfg<keep-loops', "has no closing '>'"],
  ['function(gvn-sink', "has no closing ')'"],
  ['gvn-sink)', "a ')' too many"],
  ['loop(gvn-sink)', 'not a loop pass'],
  ['gvn-sink,', 'expected the name of a pass'],
  ['gvn-sink simplifycfg', "expected ','"],
])('%s is refused', (text, message) => {
  expect(parsePipeline(text)).toEqual({ error: expect.stringContaining(message) });
});

test('a pass that only LLVM has is named, with the pipeline that remains', () => {
  expect(parsePipeline('lto<O2>,function(newgvn,simplifycfg<no-keep-loops>),dce')).toEqual({
    error: "irlab does not have LLVM's lto<O2>, newgvn",
    rest: 'function(simplifycfg<no-keep-loops>),dce',
  });
});

test.each(Object.entries(NAMED_PIPELINES))('the named pipeline %s can be run', (_, text) => {
  expect(stepsOf(text).length).toBeGreaterThan(0);
});
