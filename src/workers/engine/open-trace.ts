/** Decides what a request's text is and what to run on it, and says what is wrong with either. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { logIn } from '../../paste/dumps';
import { parsePipeline } from '../../pipeline/parse';
import type { Pipeline } from '../../pipeline/tree';
import { runLineCommand } from '../../tools/run-line-command';
import { ToolError } from '../../tools/tool';
import { LogTrace } from '../../trace/log/log-trace';
import { PipelineTrace } from '../../trace/pipeline-trace';
import type { Trace } from '../../trace/trace';
import type { CurrentInput } from './current-input';
import type { Command, RunEvent, RunRequest } from './protocol';
import { checkFlags, pipelineOfCommand } from '../shared/command';
import { userPass } from '../shared/user-pass';
import { openMachineTraces } from './open-machine-trace';
import { withDiagnosis } from './pasted';

/** What ran on Machine IR before this text came means nothing to `opt`. */
function ownCommand({ pipeline, flags, followRunLine }: RunRequest): Command {
  const isLeftOver = followRunLine && ['legalizer', 'none'].includes(pipeline);
  return isLeftOver ? { pipeline: '', flags: '' } : { pipeline, flags };
}

/** The trace, and then that of the pipeline to compare it with. */
export function openTraces(
  request: RunRequest,
  input: CurrentInput,
  emit: (event: RunEvent) => void,
): Trace[] | undefined {
  const log = logIn(request.source);
  if (log) {
    emit({ kind: 'command', command: ownCommand(request) });
    emit({ kind: 'diagnostics', diagnostics: [] });
    return withRivalLog([new LogTrace(log)], request);
  }
  if (looksLikeMir(request.source)) return withRivalLog(openMachineTraces(request, emit), request);
  const runLine = runLineCommand(request.source);
  const { pipeline, flags } = (request.followRunLine && runLine) || ownCommand(request);
  const command = { pipeline, flags };
  let pipelines: Pipeline[] | undefined;
  let errorIn: 'flags' | 'compare' | undefined = 'flags';
  try {
    checkFlags(flags);
    errorIn = undefined;
    const first = pipelineOfCommand(command);
    errorIn = 'compare';
    const rivals = request.compareWith === undefined ? [] : [request.compareWith];
    pipelines = [first, ...rivals.map((text) => pipelineOfCommand({ pipeline: text, flags }))];
    emit({ kind: 'command', command, runLine });
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const faulty = (errorIn === 'compare' && request.compareWith) || pipeline;
    const parsed = parsePipeline(faulty, undefined, userPass().passes);
    const rest = 'error' in parsed && errorIn !== 'flags' ? parsed.rest : undefined;
    emit({ kind: 'command', command, runLine, error: error.message, errorIn, rest });
  }

  const { groundwork, diagnostics } = input.follow(request.source, pipelines);
  emit({ kind: 'diagnostics', diagnostics: withDiagnosis(request.source, diagnostics) });
  const traces =
    groundwork &&
    pipelines?.map((own, at): Trace => {
      const key = at === 0 ? JSON.stringify(command) : undefined;
      return new PipelineTrace(groundwork.module, own, groundwork, key);
    });
  return withRivalLog(traces, request);
}

function withRivalLog(
  traces: Trace[] | undefined,
  { rivalLog = '' }: RunRequest,
): Trace[] | undefined {
  const banners = logIn(rivalLog);
  return traces && banners ? [traces[0], new LogTrace(banners)] : traces;
}
