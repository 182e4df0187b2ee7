/** Runs the pipeline as far as the chosen step, and keeps the two versions for graphs. */
import { cloneModule } from '../../core/ir/clone';
import type { Module } from '../../core/ir/module';
import { SourceText } from '../../core/support/diagnostic';
import { graphsOf, type GraphChoice, type Versions } from '../../graph';
import { Printed } from '../../graph/printed';
import type { Graphs } from '../../graph/protocol';
import { sourceLines } from '../../graph/source-lines';
import type { Step } from '../../pipeline/parse';
import { runStep } from '../../pipeline/run';
import { ToolError } from '../../tools/tool';
import { stepsOfCommand } from '../shared/command';
import { loadInput } from '../shared/input';
import type { GraphApi, Moment } from './protocol';

/** As in the Passes tab, a step that fails ends the pipeline, and the steps before it are kept. */
function resultOf(input: Module, steps: readonly Step[]): Module {
  const module = cloneModule(input);
  const failed = steps.findIndex((step) => runStep(module, step, { verify: true }).failure);
  return failed < 0 ? module : resultOf(input, steps.slice(0, failed));
}

function modulesAt(input: Module, moment: Moment): [before: Module, after: Module] {
  const { flags, compareWith, step, rewrite } = moment;
  const steps = stepsOfCommand(moment);
  if (compareWith !== undefined) {
    const rival = stepsOfCommand({ pipeline: compareWith, flags });
    return [resultOf(input, steps), resultOf(input, rival)];
  }
  if (step === undefined || step > steps.length) return [input, resultOf(input, steps)];

  const start = resultOf(input, steps.slice(0, step - 1));
  const after = cloneModule(start);
  let before = start;
  const beforeLast = (): void => void (before = cloneModule(after));
  const settings = { verify: true, stopAfter: rewrite, beforeLast };
  return runStep(after, steps[step - 1], settings).failure ? [start, start] : [before, after];
}

function versionsAt(moment: Moment): Versions | undefined {
  const source = new SourceText(moment.source);
  const { module } = loadInput(source);
  if (!module) return undefined;
  try {
    const [before, after] = modulesAt(module, moment).map((version) => new Printed(version));
    return { before, after, sources: sourceLines(module, source) };
  } catch (error) {
    if (error instanceof ToolError) return undefined;
    throw error;
  }
}

export class Grapher implements GraphApi {
  private last: { readonly key: string; readonly versions?: Versions } | undefined;

  graphs(moment: Moment, choice: GraphChoice): Graphs | undefined {
    const key = JSON.stringify(moment);
    if (this.last?.key !== key) this.last = { key, versions: versionsAt(moment) };
    return this.last.versions && graphsOf(this.last.versions, choice);
  }
}
