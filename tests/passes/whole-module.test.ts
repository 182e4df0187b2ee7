import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cloneModule } from '../../src/core/ir/clone';
import { printModule } from '../../src/core/syntax/print-module';
import { PipelineRun, type Checkpoint } from '../../src/pipeline/run';
import { sentenceOf } from '../../src/pipeline/remarks';
import { moduleOf } from '../support/modules';
import { pipelineOf } from '../support/pipelines';
import { pipelineTrace, textOf, withoutHeader } from '../support/traces';

const sourceOf = (path: string) => readFileSync(`${import.meta.dirname}/${path}.ll`, 'utf8');

function run(source: string, passes: string) {
  const module = moduleOf(source);
  const invocations = [...new PipelineRun(module, pipelineOf(passes), { explain: true })];
  const said = invocations.flatMap(({ remarks }) => remarks.map((it) => sentenceOf(it.phrases)));
  return { text: printModule(module), said: said.join('\n') };
}

test('a run from any checkpoint has the summary of globals-aa that the first run had', () => {
  // The summary is taken while @reset still writes @count, and is not taken again.
  const source = `
    @count = internal global i32 0
    @other = internal global i32 0
    define void @reset() {
      br i1 false, label %write, label %done
    write:
      store i32 0, ptr @count
      br label %done
    done:
      ret void
    }
    define [2 x i32] @user() {
      store i32 1, ptr @count
      store i32 2, ptr @other
      call void @reset()
      %a = load i32, ptr @count
      %b = load i32, ptr @other
      %x = insertvalue [2 x i32] poison, i32 %b, 0
      %y = insertvalue [2 x i32] %x, i32 %a, 1
      ret [2 x i32] %y
    }`;
  const pipeline = pipelineOf('require<globals-aa>,function(simplifycfg),function(gvn)');
  const checkpoints: Checkpoint[] = [];
  const first = new PipelineRun(moduleOf(source), pipeline, {
    atBoundary: (boundary, module) =>
      checkpoints.push({ ...boundary, module: cloneModule(module) }),
  });
  Array.from(first);
  const expected = printModule(first.module);
  expect(expected).toContain('insertvalue [2 x i32] [i32 2, i32 poison], i32 %a, 1');
  expect(checkpoints.length).toBeGreaterThan(2);
  for (const checkpoint of checkpoints) {
    const again = PipelineRun.from(checkpoint, pipeline);
    Array.from(again);
    expect(printModule(again.module)).toBe(expected);
  }
});

test.each([
  ['globalopt', 'split'],
  ['globalopt', 'heap'],
  ['globalopt', 'aliases'],
  ['deadargelim', 'results'],
  ['globaldce', 'unreachable'],
])('the trace of %s on %s ends in the module that the pass made', (pass, file) => {
  const source = sourceOf(`${pass}/${file}`);
  const trace = pipelineTrace(source, pass);
  const shown = textOf(trace.listerOf(() => trace.recording.stateAt(Infinity)).listing());
  expect(shown).toBe(withoutHeader(run(source, pass).text));
});

test.each([
  ['ipsccp', 'calls', '%n is 1 in every call of @exported in sight, but other modules may call it'],
  ['ipsccp', 'calls', '%n is not a constant: @user passes 1, but @user passes 5'],
  [
    'deadargelim',
    'parameters',
    '@taken does not use %unused, but keeps its signature: its address',
  ],
  ['globaldce', 'unreachable', 'they are used, but only by each other'],
  ['globalopt', 'constructors', '@loops is left to run at start-up: @loops has a loop, at %again'],
  ['globalopt', 'split', '@overlapped stays in one piece: the accesses overlap at offset 2'],
  ['constmerge', 'twins', '@second holds the same as @first, but stays'],
])('%s explains %s: %s', (pass, file, words) => {
  expect(run(sourceOf(`${pass}/${file}`), pass).said).toContain(words);
});

test('ipsccp names a function that opt may specialize, unless that is switched off', () => {
  const body = Array.from({ length: 600 }, (_, at) => `%v${at + 1} = mul i32 %v${at}, %k`);
  const source = `
    define internal i32 @large(i32 %v0, i32 %k) {
      ${body.join('\n')}
      ret i32 %v600
    }
    define i32 @user(i32 %x) {
      %a = call i32 @large(i32 %x, i32 1)
      %b = call i32 @large(i32 %a, i32 %x)
      ret i32 %b
    }`;
  expect(run(source, 'ipsccp').said).toContain('opt may make copies of @large');
  expect(run(source, 'ipsccp<no-func-spec>').said).not.toContain('opt may make copies');
});
