/** The IR at each place of the user's work, for the workers that need it live. */
import type { Module } from '../../core/ir/module';
import { SourceText } from '../../core/support/diagnostic';
import { logIn } from '../../paste/dumps';
import { NoModule, stagesOf, type Modules, type Stages } from '../../pipeline/places';
import { Replayer } from '../../pipeline/replay';
import { firstSteps } from '../../pipeline/tree';
import { LogStages } from '../../trace/log/log-stages';
import { LogTrace } from '../../trace/log/log-trace';
import { recordAll } from '../../trace/trace';
import { pipelineOfCommand } from './command';
import { loadInput } from './input';
import type { Command, Focus } from '../engine/protocol';
import { lineTableOf } from './line-table';

/** The IR of the text, if that is a log. */
export function openLog(text: string): LogStages | undefined {
  const banners = logIn(text);
  return banners && new LogStages(recordAll(new LogTrace(banners)));
}

/** A text that has been read. Where it has no IR, its methods throw {@link NoModule}. */
export class OpenedText {
  readonly source: SourceText;
  readonly log: LogStages | undefined;
  private readonly module: Module | undefined;
  /** Its checkpoints make the next place of the same pipeline quick to reach. */
  private last: { readonly key: string; readonly stages: Stages } | undefined;

  constructor(text: string) {
    this.source = new SourceText(text);
    this.log = openLog(text);
    this.module = this.log ? undefined : loadInput(this.source).module;
  }

  /** Whether it came from clang, and the editor holds C. */
  get isCompiled(): boolean {
    return lineTableOf(this.source.text) !== undefined;
  }

  input(): Module {
    const module = this.log?.input() ?? this.module;
    if (!module) throw new NoModule('There is no valid LLVM IR.');
    return module;
  }

  /** Throws `ToolError` if the command makes no sense. A log has its own passes. */
  modulesAt({ pipeline, flags }: Command, focus: Focus): Modules {
    if (this.log) return this.log.modulesAt(focus);
    const key = JSON.stringify([pipeline, flags, focus.stepCount]);
    if (this.last?.key !== key) {
      const kept = firstSteps(pipelineOfCommand({ pipeline, flags }), focus.stepCount ?? Infinity);
      this.last = { key, stages: stagesOf(new Replayer(this.input(), kept)) };
    }
    return this.last.stages.modulesAt(focus);
  }
}

let opened: OpenedText | undefined;

/** The last text stays open. */
export function openText(text: string): OpenedText {
  if (opened?.source.text !== text) opened = new OpenedText(text);
  return opened;
}
