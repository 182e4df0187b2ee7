import { extensionOf } from '../core/support/looks-like-mir';
import { counted } from '../core/support/words';
import { isBitcode } from '../paste/foreign';
import { irDeltas } from '../reduce/ir';
import {
  lineCount,
  type Fault,
  type Opening,
  type Plan,
  type Snapshot,
  type Tester,
} from '../reduce/protocol';
import { search, type SearchSettings } from '../reduce/search';
import type { Arguments } from './arguments';
import { columns } from './help';
import { readInput, writeOutput } from './input';
import { siteOf } from './link';
import { Build } from './llvm/build';
import { programsOf } from './llvm/options';
import { sentenceOfFault, type Evidence, type Programs } from './llvm/protocol';
import { reportOf } from './llvm/report';
import { openReduction } from './reduce/open';
import { chosenDeltas, planOf, REDUCE_OPTIONS } from './reduce/options';
import { ResultFile } from './reduce/result-file';
import { Status, ToolError, type Host, type Tool } from './tool';
import { pluginPasses } from './plugins';

const MAX_JOBS = 64;

export const llvmReduce: Tool = {
  name: 'llvm-reduce',
  summary: 'Shrink a module for as long as it stays interesting',
  usage: '[--test=PROGRAM | --keep-...] [-opt=PROGRAM] [options] FILE',
  options: REDUCE_OPTIONS,

  async run(args, host) {
    if (args.isOn('print-delta-passes')) {
      const table = columns(irDeltas().map(({ name, summary }) => [name, summary]));
      host.stdout(`Delta passes (give them to --delta-passes, with commas):\n${table}`);
      return Status.success;
    }
    const jobs = Math.min(args.atLeast('j', 1) ?? 1, MAX_JOBS);
    const programs = programsOf(args);
    const plan = await planOf(args, await sourceOf(args, programs, host), host);
    const keepsFault = plan.conditions.some(
      ({ kind }) => kind === 'fails' || kind === 'miscompiles',
    );
    if (args.text('report') !== undefined && !(programs && keepsFault)) {
      throw new ToolError('-report needs -opt or -llc, and -keep-failure or -keep-miscompile');
    }
    const outputPath = outputPathOf(args, `reduced${extensionOf(plan.source)}`);
    const outside =
      programs &&
      (await (await import('./reduce/open-outside')).openOutsideReduction(plan, programs, host));
    const { opening, workbench } =
      outside ?? (await openReduction(plan, await pluginPasses(plan.plugins, host), host));
    const hasScript = plan.conditions.some(({ kind }) => kind === 'program');
    const isOutside = hasScript || outside !== undefined;
    const settings: SearchSettings = {
      deltas: chosenDeltas(args, opening.deltas),
      tidiesNames: args.isOn('tidy-names'),
      maxRounds: args.atLeast('max-pass-iterations', 0),
      startingGranularity: args.atLeast('starting-granularity-level', 0),
      mayBeFlaky: hasScript,
    };

    // Outside programs run side by side by themselves. Tests in memory need threads for that.
    const threads = isOutside || jobs === 1 ? undefined : await host.startTesters?.(plan, jobs);
    const testers = threads?.testers ?? Array<Tester>(isOutside ? jobs : 1).fill(workbench);
    // In a real LLVM the search starts from a part of the input.
    const inputLines = lineCount(outside ? plan.source : opening.snapshot.text);
    const run = new Run(plan, opening, inputLines, outputPath, host);
    try {
      const result = await run.follow(testers, settings);
      if (outside && keepsFault) await conclude(await outside.evidenceOf(result), args, host);
    } finally {
      await threads?.stop();
    }
    return Status.success;
  },
};

async function sourceOf(
  args: Arguments,
  programs: Programs | undefined,
  host: Host,
): Promise<string> {
  const input = await readInput(args.inputPath(), host);
  if (!programs?.opt || !isBitcode(input)) return input;
  return (await Build.open('opt', programs, host)).disassemble(input);
}

/** Says what goes wrong with the result in a real LLVM, and writes the report. */
async function conclude(
  evidence: Evidence | undefined,
  args: Arguments,
  host: Host,
): Promise<void> {
  if (!evidence) {
    throw new ToolError(
      'run once more, the result showed no fault: it comes and goes, or a run was only slow',
    );
  }
  host.stderr(`${[sentenceOfFault(evidence.fault), ...evidence.lines].join('\n  ')}\n`);
  const path = args.text('report');
  if (path !== undefined) await writeOutput(path, reportOf(evidence, siteOf(args)), host);
}

function outputPathOf(args: Arguments, usual: string): string {
  const named = args.text('o') ?? args.text('output');
  if (!args.isOn('in-place')) return named ?? usual;
  if (named !== undefined) throw new ToolError('give either -o or --in-place, not both');
  if (args.inputPath() === '-') throw new ToolError('--in-place needs an input file');
  return args.inputPath();
}

/** Follows a search: saves what it finds, and says how it is going. */
class Run {
  private attempts = 0;
  private readonly warnings = new Set<string>();

  constructor(
    private readonly plan: Plan,
    private readonly opening: Opening,
    private readonly inputLines: number,
    private readonly outputPath: string,
    private readonly host: Host,
  ) {}

  async follow(testers: Tester[], settings: SearchSettings): Promise<Snapshot> {
    const { host, outputPath } = this;
    const start = this.opening.snapshot;
    const { preamble } = this.opening;
    const file = new ResultFile(outputPath, this.plan, host);
    let best = start;
    let result = preamble + best.text;
    let [delta, linesBefore, lines] = ['', 0, lineCount(start.text)];
    const endDelta = (): void => {
      if (delta && lines !== linesBefore) host.stderr(`${delta}: ${counted(lines, 'line')}\n`);
    };
    // Better to learn now than at the end that the file cannot be written.
    await file.write(this.plan.source);
    for await (const progress of search(start, testers, settings)) {
      if (progress.kind === 'started') {
        endDelta();
        [delta, linesBefore] = [progress.delta, lines];
      } else if (progress.kind === 'attempted') {
        this.attempts++;
        host.status?.(`${delta}: ${counted(lines, 'line')}, ${counted(this.attempts, 'attempt')}`);
      } else if (progress.kind === 'improved') {
        best = progress.snapshot;
        lines = lineCount(best.text);
        result = preamble + best.text;
        if (best === start) await file.write(this.plan.source);
      } else if (progress.kind === 'fault') this.reportFault(progress.delta, progress.fault);
      else if (progress.kind === 'gave up') {
        await file.write(this.plan.source);
        throw new ToolError(
          'the test no longer passes on any result, or on the input, so nothing was reduced',
        );
      } else this.warnOnce('flaky', 'the test failed on a module that it had passed: it is flaky');
      if (best !== start) await file.offer(result);
    }
    await file.write(result);
    endDelta();

    if (outputPath === '-') host.stdout(result);
    const sizes = `${counted(this.inputLines, 'line')} to ${lines.toLocaleString('en-US')}`;
    const place = outputPath === '-' ? '' : `: ${outputPath}`;
    host.stderr(`Reduced ${sizes} in ${counted(this.attempts, 'attempt')}${place}\n`);
    if (start.pipeline.length > 0) {
      host.stderr(`The pipeline is -passes='${best.pipeline.join()}'\n`);
    }
    return best;
  }

  private reportFault(delta: string, { kind, detail }: Fault): void {
    const what = `${delta} ${kind === 'invalid' ? 'made invalid IR' : 'failed'}`;
    if (kind === 'invalid' && this.plan.verifyAll) {
      throw new ToolError(`${what}, which is a bug in irlab: ${detail}`, Status.bugInIrlab);
    }
    this.warnOnce(what, `${what}, so that candidate was skipped: ${detail}`);
  }

  private warnOnce(key: string, message: string): void {
    if (!this.warnings.has(key)) this.host.stderr(`irlab llvm-reduce: warning: ${message}\n`);
    this.warnings.add(key);
  }
}
