/** Runs the pipeline as far as the chosen step, and keeps the two versions for graphs. */
import type { Module } from '../../core/ir/module';
import { SourceText } from '../../core/support/diagnostic';
import { graphsOf, type GraphChoice, type Versions } from '../../graph';
import { Printed } from '../../graph/printed';
import type { Graphs } from '../../graph/protocol';
import { sourceLines } from '../../graph/source-lines';
import { modulesAt, resultOf } from '../../pipeline/places';
import { Replayer } from '../../pipeline/replay';
import { ToolError } from '../../tools/tool';
import { pipelineOfCommand } from '../shared/command';
import { loadInput } from '../shared/input';
import type { GraphApi, Moment } from './protocol';

function modulesOf(input: Module, moment: Moment): [before: Module, after: Module] {
  const { flags, compareWith } = moment;
  const pipeline = pipelineOfCommand(moment);
  if (compareWith === undefined) return modulesAt(new Replayer(input, pipeline), moment);
  const rival = pipelineOfCommand({ pipeline: compareWith, flags });
  return [resultOf(input, pipeline), resultOf(input, rival)];
}

function versionsAt(moment: Moment): Versions | undefined {
  const source = new SourceText(moment.source);
  const { module } = loadInput(source);
  if (!module) return undefined;
  try {
    const [before, after] = modulesOf(module, moment).map((version) => new Printed(version));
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
