/** A pipeline in the user's own LLVM, as a log of dumps. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { dumpsIn, LAST_BANNER, logIn } from '../../paste/dumps';
import { Build } from '../../tools/llvm/build';
import { dumpMachinePasses } from '../../tools/llvm/llc-run';
import { OutsideRun } from '../../tools/llvm/pipeline-run';
import { ToolError } from '../../tools/tool';
import { buildFlags, buildPipeline, servedHost } from '../shared/served';
import type { Access, BuildResult, DumpRequest } from './protocol';

function completed(log: string, { canDumpModules, fault, output }: OutsideRun): string {
  // It takes two dumps to make a log, and a pipeline that changes nothing prints fewer.
  if (!logIn(log)) {
    const first = dumpsIn(log).at(0);
    const start = `*** IR Dump At Start ***\n${first?.text ?? output}`;
    return fault && !first ? '' : start + (first ? log : start);
  }
  return canDumpModules || fault ? log : `${log}${LAST_BANNER}\n${output}`;
}

async function run({ ir, pipeline, flags }: DumpRequest, access: Access): Promise<BuildResult> {
  const [host, words, passes] = [servedHost(access), buildFlags(flags, ir), buildPipeline(pipeline)];
  if (looksLikeMir(ir)) {
    const llc = await Build.open('llc', access.programs, host, [...words, `-run-pass=${passes}`]);
    const { log, fault } = await dumpMachinePasses(llc, ir);
    return { log: logIn(log) ? log : '', fault };
  }
  const opt = await Build.open('opt', access.programs, host, words);
  const outcome = await OutsideRun.of(opt, await opt.readable(ir), passes);
  const { log, fault } = await outcome.dumps();
  const messages = fault ? undefined : outcome.messages;
  return { log: completed(log, outcome), fault, messages };
}

export function dump(request: DumpRequest, access: Access): Promise<BuildResult> {
  return run(request, access).catch((error: unknown) => {
    if (error instanceof ToolError) return { log: '', error: error.message };
    throw error;
  });
}
