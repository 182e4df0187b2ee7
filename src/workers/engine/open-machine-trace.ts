import { SourceText } from '../../core/support/diagnostic';
import { loadMachineModule } from '../../mir/load';
import type { LlcJob } from '../../tools/llc-options';
import { llcRunLine } from '../../tools/llc-run-line';
import { ToolError } from '../../tools/tool';
import { MachineTrace, sentenceOfFailure } from '../../trace/machine-trace';
import type { Trace } from '../../trace/trace';
import { machineCommandOf, machineJobOf } from '../shared/machine-command';
import type { RunEvent, RunRequest } from './protocol';

/** For Machine IR, a comparison is with other flags. */
export function openMachineTraces(
  request: RunRequest,
  emit: (event: RunEvent) => void,
): Trace[] | undefined {
  const runLine = llcRunLine(request.source);
  const command = machineCommandOf((request.followRunLine && runLine) || request);
  const source = new SourceText(request.source);
  const { module, diagnostics } = loadMachineModule(source);
  const jobOf = (flags: string): LlcJob => machineJobOf({ ...command, flags }, module);

  let jobs: LlcJob[] | undefined;
  let error: string | undefined;
  let errorIn: 'flags' | 'compare' = 'flags';
  try {
    const first = jobOf(command.flags);
    errorIn = 'compare';
    jobs = request.compareWith === undefined ? [first] : [first, jobOf(request.compareWith)];
  } catch (thrown) {
    if (!(thrown instanceof ToolError)) throw thrown;
    error = thrown.message;
  }
  emit({ kind: 'command', command, runLine, error, errorIn, isMachineIr: true });
  emit({ kind: 'diagnostics', diagnostics });
  if (!module || !jobs) return undefined;
  const first = new MachineTrace(module, jobs[0], (failures) => {
    const warnings = failures.map((failure) => {
      return source.diagnostic('warning', sentenceOfFailure(failure), failure.sourceOffset);
    });
    emit({ kind: 'diagnostics', diagnostics: warnings });
  });
  return [first, ...jobs.slice(1).map((job) => new MachineTrace(module, job))];
}
