/** The machine functions on either side of the chosen place. Each is legalized when it is asked for. */
import { SourceText } from '../../core/support/diagnostic';
import type { MachineVersions } from '../../graph/machine';
import type { MachineFunction } from '../../mir/function';
import { legalize } from '../../mir/legalize';
import { loadMachineModule } from '../../mir/load';
import type { LlcJob } from '../../tools/llc-options';
import { machineCommandOf, machineJobOf } from '../shared/machine-command';
import type { Moment } from './protocol';

function legalized(
  read: MachineFunction,
  job: LlcJob,
  stopAfter?: number,
): { fn: MachineFunction; steps: number } {
  const fn = read.clone();
  if (!job.legalizes) return { fn, steps: 0 };
  const { steps, failure } = legalize(fn, job.settingsFor(fn), stopAfter);
  // The Passes tab lists no steps of a run that went round in circles.
  return { fn, steps: failure?.kind === 'hang' ? 0 : steps.length };
}

/** Which function a rewrite of the whole run is in, and which of that function's steps it is. */
function findStep(
  functions: readonly MachineFunction[],
  job: LlcJob,
  rewrite: number,
): { index: number; step: number } {
  let step = rewrite;
  for (const [index, fn] of functions.entries()) {
    const { steps } = legalized(fn, job, step);
    if (steps === step) return { index, step };
    step -= steps;
  }
  return { index: 0, step: Infinity };
}

/** Gives nothing if the text has an error. Throws `ToolError` if the flags do. */
export function machineVersionsAt(moment: Moment): MachineVersions | undefined {
  const source = new SourceText(moment.source);
  const { module } = loadMachineModule(source);
  if (!module) return undefined;
  const { functions } = module;
  const { pipeline, flags } = machineCommandOf(moment);
  const job = machineJobOf({ pipeline, flags }, module);
  const { compareWith, rewrite, invocation } = moment;
  const rival =
    compareWith === undefined ? undefined : machineJobOf({ pipeline, flags: compareWith }, module);
  const focus = rewrite && !rival ? findStep(functions, job, rewrite) : undefined;

  const pairAt = (index: number): MachineFunction[] => {
    const read = functions[index];
    if (rival) return [job, rival].map((own) => legalized(read, own).fn);
    if (!focus) return [read, legalized(read, job).fn];
    const elsewhere = index < focus.index ? Infinity : 0;
    const stops = index === focus.index ? [focus.step - 1, focus.step] : [elsewhere, elsewhere];
    return stops.map((stop) => legalized(read, job, stop).fn);
  };
  const firstChanged = (): number =>
    focus?.index ?? (invocation ? invocation - 1 : findStep(functions, job, 1).index);
  return { source, functions, pairAt, firstChanged };
}
