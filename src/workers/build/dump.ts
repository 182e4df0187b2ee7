/** A pipeline in the user's own LLVM, as a log of dumps. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { dumpsIn, LAST_BANNER, logIn } from '../../paste/dumps';
import { Build } from '../../tools/llvm/build';
import { courseOfEnds, firstWrong, testQuickly } from '../../tools/llvm/course';
import { dumpMachinePasses } from '../../tools/llvm/llc-run';
import { OutsideRun } from '../../tools/llvm/pipeline-run';
import { ToolError } from '../../tools/tool';
import { buildFlags, buildPipeline, servedHost } from '../shared/served';
import type { Access, BuildApi, BuildResult, DumpRequest } from './protocol';

function completed(log: string, { canDumpModules, fault, output }: OutsideRun): string {
  if (logIn(log)) return canDumpModules || fault ? log : `${log}${LAST_BANNER}\n${output}`;
  // It takes two dumps to make a log, and a pipeline that changes nothing prints fewer.
  const first = dumpsIn(log).at(0)?.text;
  if (first !== undefined) return `${log}${LAST_BANNER}\n${first}`;
  return fault ? '' : `*** IR Dump At Start ***\n${output}${LAST_BANNER}\n${output}`;
}

async function runOpt({ ir, pipeline, flags }: DumpRequest, access: Access): Promise<OutsideRun> {
  const opt = await Build.open('opt', access.programs, servedHost(access), buildFlags(flags, ir));
  return OutsideRun.of(opt, await opt.readable(ir), buildPipeline(pipeline));
}

async function dumpOpt(request: DumpRequest, access: Access): Promise<BuildResult> {
  const run = await runOpt(request, access);
  const lacksModules = !run.canDumpModules && !run.fault;
  const result = await run.dumps().then(({ log, fault }) => {
    return { log: completed(log, run), fault, messages: fault ? undefined : run.messages };
  }, explained);
  return { ...result, lacksModules };
}

async function dumpLlc({ ir, pipeline, flags }: DumpRequest, access: Access): Promise<BuildResult> {
  const words = [...buildFlags(flags, ir), `-run-pass=${buildPipeline(pipeline)}`];
  const llc = await Build.open('llc', access.programs, servedHost(access), words);
  const { log, fault } = await dumpMachinePasses(llc, ir);
  return { log: logIn(log) ? log : '', fault };
}

function explained(error: unknown): BuildResult {
  if (error instanceof ToolError) return { log: '', error: error.message };
  throw error;
}

export const builder: BuildApi = {
  dump: (request, access) =>
    (looksLikeMir(request.ir) ? dumpLlc : dumpOpt)(request, access).catch(explained),

  async bisect(request, access) {
    const course = courseOfEnds(await runOpt(request, access));
    const finding = await firstWrong(course.changes(), testQuickly);
    return finding && (await course.blame(finding, testQuickly)).fault;
  },
};
