// What the engine hands to other workers must be the IR that running the pipeline again would give.
import { expect, test } from 'vitest';
import type { IRFunction } from '../../src/core/ir/function';
import { ModulePrinter, printModule } from '../../src/core/syntax/print-module';
import { definitionsByName } from '../../src/core/syntax/value-labels';
import { stagesOf } from '../../src/pipeline/places';
import { Replayer } from '../../src/pipeline/replay';
import { runLineCommand } from '../../src/tools/run-line-command';
import { ChangeReceiver, ChangeSender } from '../../src/trace/handover/changes';
import { PipelineTrace } from '../../src/trace/pipeline-trace';
import { recordAll } from '../../src/trace/trace';
import { CheckEngine } from '../../src/workers/check/checker';
import type { CheckEvent } from '../../src/workers/check/protocol';
import { Engine } from '../../src/workers/engine/engine';
import { filesUnder, moduleOf } from '../support/modules';
import { pipelineOf } from '../support/pipelines';

const SAMPLES = filesUnder('public/samples').filter(({ name }) =>
  /^(52-closed|55-|56-)[^/]*\.ll$/.test(name),
);

/** Without what depends on the order of uses, or on the rest of the module. */
function textOf(fn: IRFunction | undefined) {
  return fn && new ModulePrinter(fn.module).functionText(fn).replace(/ *; preds.*|[!#]\d+/g, '');
}

test.each(SAMPLES)('each change of $name arrives as it was made', ({ text }) => {
  for (const passes of [runLineCommand(text)?.pipeline ?? '', 'default<O2>']) {
    const [module, pipeline] = [moduleOf(text), pipelineOf(passes)];
    const trace = recordAll(new PipelineTrace(module, pipeline));
    const stages = stagesOf(new Replayer(module, pipeline));
    const [sender, receiver] = [new ChangeSender(trace.recording), new ChangeReceiver()];
    let count = 0;
    for (let change = sender.after(0); change; change = sender.after(change.invocation)) {
      const received = receiver.apply(change, false).map(definitionsByName);
      if (count++ % 3 !== 0) continue;
      const replayed = stages.modulesAt(change).map(definitionsByName);
      for (const names of change.functions) {
        const textsIn = (sides: typeof received) =>
          sides.map((side, at) => textOf(side.get(names[at])));
        expect(textsIn(received)).toEqual(textsIn(replayed));
      }
    }
    expect(count).toBeGreaterThan(0);
    expect(trace.output({ step: 1 })).toBe(printModule(stages.modulesAt({ step: 1 })[1]));
  }
});

test('Check gives a verdict on each change that the engine has recorded', async () => {
  const source =
    'define i8 @f(i8 %x) {\n  %dead = add i8 %x, 1\n  %y = mul i8 %x, 2\n  ret i8 %y\n}';
  const command = { pipeline: 'dce,adce,instcombine', flags: '' };
  const engine = new Engine();
  await engine.run({ source, ...command, followRunLine: false }, () => {});
  const events: CheckEvent[] = [];
  await new CheckEngine().check(
    { source, subject: { kind: 'steps', ...command } },
    (event) => events.push(event),
    async (invocation) => engine.changeAfter('test', invocation),
  );
  expect(events.filter(({ kind }) => kind !== 'progress')).toMatchObject([
    { finding: { name: '@f', step: { number: 1 }, verdict: { kind: 'tested' } } },
    { finding: { name: '@f', step: { number: 3 }, verdict: { kind: 'tested' } } },
    { kind: 'done' },
  ]);
});
