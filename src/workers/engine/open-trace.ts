/** Decides what a request's text is and what to run on it, and reports what is wrong with either. */
import { split } from 'shlex';
import { SourceText } from '../../core/support/diagnostic';
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { loadModule } from '../../core/verify/load';
import { logIn } from '../../paste/dumps';
import { parsePipeline, type Step } from '../../pipeline/parse';
import { Arguments } from '../../tools/arguments';
import { PIPELINE_FLAGS, OPT_OPTIONS, stepsOf } from '../../tools/opt-options';
import { runLineCommand } from '../../tools/run-line-command';
import { ToolError } from '../../tools/tool';
import type { Command, RunEvent, RunRequest } from '../protocol';
import { userPass } from '../user-pass';
import { LogTrace } from './log-trace';
import { openMachineTrace } from './open-machine-trace';
import { withDiagnosis } from './pasted';
import { PipelineTrace } from './pipeline-trace';
import type { Trace } from './trace';

/** The name that the text has in `; ModuleID =`, and in the copied command. */
const FILE_NAME = 'input.ll';

function flagWords(flags: string): string[] {
  try {
    return split(flags);
  } catch {
    throw new ToolError('the flags have a quote that is not closed');
  }
}

/** Throws {@link ToolError} if the pipeline or the flags make no sense. */
export function stepsOfCommand({ pipeline, flags }: Command): readonly Step[] {
  const words = flagWords(flags);
  const [stray] = new Arguments(words, PIPELINE_FLAGS).positionals;
  if (stray !== undefined) throw new ToolError(`'${stray}' is not a flag: flags start with '-'`);
  const { passes, error } = userPass();
  // The name that is unknown is most likely in the file that did not load.
  if (error && 'error' in parsePipeline(pipeline)) throw new ToolError(error.message);
  return stepsOf(new Arguments([`-passes=${pipeline}`, ...words], OPT_OPTIONS), passes);
}

export function openTrace(request: RunRequest, emit: (event: RunEvent) => void): Trace | undefined {
  const dumps = logIn(request.source);
  if (dumps) {
    emit({ kind: 'command', command: { pipeline: request.pipeline, flags: request.flags } });
    emit({ kind: 'diagnostics', diagnostics: [] });
    return new LogTrace(dumps);
  }
  if (looksLikeMir(request.source)) return openMachineTrace(request, flagWords, emit);
  const runLine = runLineCommand(request.source);
  // What ran on Machine IR before this text came means nothing to `opt`.
  const isLeftOver = request.followRunLine && ['legalizer', 'none'].includes(request.pipeline);
  const own = isLeftOver ? { pipeline: '', flags: '' } : request;
  const { pipeline, flags } = (request.followRunLine && runLine) || own;
  const command = { pipeline, flags };
  let pipelines: (readonly Step[])[] | undefined;
  try {
    const texts = request.compareWith === undefined ? [pipeline] : [pipeline, request.compareWith];
    pipelines = texts.map((text) => stepsOfCommand({ pipeline: text, flags }));
    emit({ kind: 'command', command, runLine });
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const parsed = parsePipeline(pipeline, undefined, userPass().passes);
    const rest = 'error' in parsed ? parsed.rest : undefined;
    emit({ kind: 'command', command, runLine, error: error.message, rest });
  }

  const { module, diagnostics } = loadModule(new SourceText(request.source), FILE_NAME);
  emit({ kind: 'diagnostics', diagnostics: withDiagnosis(request.source, diagnostics) });
  return module && pipelines && new PipelineTrace(module, pipelines[0], pipelines[1]);
}
