import { join } from 'shlex';
import { didYouMean } from '../../core/support/nearest-names';
import { counted } from '../../core/support/words';
import { Hunt } from '../../fuzz/hunt';
import {
  HIGHEST_SEED,
  modulesPerSecond,
  PROFILE_NAMES,
  PROFILE_SUMMARIES,
  USUAL_COUNT,
  USUAL_SECONDS,
  type Catch,
  type Hunter,
  type HuntPlan,
  type HuntReport,
  type ProfileName,
} from '../../fuzz/protocol';
import type { StartedHunter } from '../../fuzz/watchdog';
import { lineCount } from '../../reduce/protocol';
import type { Arguments } from '../arguments';
import { linesOf } from '../finding-lines';
import { columns } from '../help';
import { writeOutput } from '../input';
import { Build } from '../llvm/build';
import { OPT_PROGRAM_OPTIONS, programsOf, readThrough } from '../llvm/options';
import { namedPipeline, PASSES_OPTIONS, PIPELINE_FLAGS, pipelineTextOf } from '../opt-options';
import { PLUGIN_OPTION, pluginFilesOf, pluginPasses } from '../plugins';
import { passFlagsOf } from '../reduce/options';
import { Status, ToolError, type Host, type Tool } from '../tool';
import { moduleMakerOf, openHunter, openOutsideHunter } from './open';

const MAX_JOBS = 64;
const MAX_TIMEOUT = 86_400;
const SHOWN_DETAILS = 8;
const HUNT_OPTIONS = ['count', 'opt', 'opt-arg', 'timeout', 'j', PLUGIN_OPTION.name];

export const fuzz: Tool = {
  name: 'fuzz',
  summary: 'Print a random module, or hunt for a fault in a pipeline',
  usage: '[--seed=N] [--profile=NAME | FILE] [-passes=PIPELINE [--opt=PROGRAM] [options]]',
  options: [
    { name: 'seed', kind: 'number', summary: 'The module to print, or the first to try (0)' },
    {
      name: 'profile',
      kind: 'text',
      placeholder: 'NAME',
      summary: 'Make only this kind of module',
    },
    ...PASSES_OPTIONS,
    { name: 'count', kind: 'number', summary: `How many modules to try (${USUAL_COUNT})` },
    ...OPT_PROGRAM_OPTIONS,
    {
      name: 'timeout',
      kind: 'number',
      summary: `Seconds that the pipeline may take on a module (${USUAL_SECONDS})`,
    },
    { name: 'j', kind: 'number', summary: 'Try this many modules at once (1)' },
    {
      name: 'o',
      kind: 'text',
      placeholder: 'FILE',
      summary: 'Write the module, or the first finding, to a file',
    },
    PLUGIN_OPTION,
    ...PIPELINE_FLAGS,
  ],
  epilogue:
    'With a FILE, the modules are mutations of it. Otherwise these profiles take turns:\n' +
    `${columns(Object.entries(PROFILE_SUMMARIES))}\n` +
    'A hunt prints each finding as a reduced module. Its exit status is 1 if there is one.\n',

  async run(args, host) {
    const seed = args.atLeast('seed', 0) ?? 0;
    if (seed > HIGHEST_SEED) throw new ToolError(`-seed is at most ${HIGHEST_SEED}`);
    const isHunt = namedPipeline(args) !== undefined;
    const stray = !isHunt && HUNT_OPTIONS.find((name) => args.text(name) !== undefined);
    if (stray) throw new ToolError(`-${stray} is for a hunt, which needs -passes`);
    const programs = programsOf(args);
    const build =
      programs && (await Build.open('opt', programs, host, passFlagsOf(args, PIPELINE_FLAGS)));
    const plan = await planOf(args, build, host);
    if (isHunt) return hunt(plan, { seed, build }, args, host);
    const textOf = await moduleMakerOf(plan);
    await writeOutput(args.text('o') ?? '-', textOf(seed), host);
    return Status.success;
  },
};

async function planOf(args: Arguments, build: Build | undefined, host: Host): Promise<HuntPlan> {
  const mutates = args.positionals.length > 0;
  if (mutates && args.text('profile')) throw new ToolError('give -profile or a file, not both');
  return {
    pipeline: pipelineTextOf(args),
    flags: passFlagsOf(args, PIPELINE_FLAGS),
    plugins: await pluginFilesOf(args, host),
    profile: profileNamed(args.text('profile')),
    original: mutates ? await readThrough(build, args.inputPath(), host) : undefined,
  };
}

function profileNamed(name: string | undefined): ProfileName | undefined {
  const profile = PROFILE_NAMES.find((known) => known === name);
  if (profile || name === undefined) return profile;
  const hint = didYouMean(name, PROFILE_NAMES) || `; the profiles are ${PROFILE_NAMES.join(', ')}`;
  throw new ToolError(`unknown profile '${name}'${hint}`);
}

async function hunt(
  plan: HuntPlan,
  { seed: firstSeed, build }: { readonly seed: number; readonly build: Build | undefined },
  args: Arguments,
  host: Host,
): Promise<number> {
  const seconds = Math.min(args.atLeast('timeout', 1) ?? USUAL_SECONDS, MAX_TIMEOUT);
  const count = args.atLeast('count', 1) ?? USUAL_COUNT;
  const workers = Math.min(args.atLeast('j', 1) ?? 1, MAX_JOBS);

  const plugins = await pluginPasses(plan.plugins, host);
  // Outside programs run side by side by themselves. Passes need threads, also to be stopped.
  const open = async (): Promise<Hunter> =>
    build ? openOutsideHunter(plan, build.within(seconds)) : openHunter(plan, plugins);
  await open();
  const startHunter = (): StartedHunter =>
    (build ? undefined : host.startHunter?.(plan)) ?? { ready: open() };
  const onProgress = (): void => host.status?.(summaryOf(running.report));
  const running: Hunt = new Hunt({ firstSeed, count, seconds, workers, startHunter, onProgress });
  const report = await running.run();

  const loads = plan.plugins?.map(({ name }) => `-${PLUGIN_OPTION.name}=${name}`) ?? [];
  const repros = report.catches.map((one) =>
    reproOf(one, [...args.texts('opt-arg'), ...loads, ...plan.flags]),
  );
  host.stdout(repros.join('\n'));
  const path = args.text('o') ?? '-';
  if (path !== '-' && repros.length > 0) await writeOutput(path, repros[0], host);
  if (report.cutShort) host.stderr(`The hunt ended early, because ${report.cutShort}.\n`);
  host.stderr(`${summaryOf(report)}\n`);
  if (report.skipped === report.tried) throw new ToolError('not one module could be examined');
  return repros.length > 0 ? Status.badInput : Status.success;
}

function summaryOf(report: HuntReport): string {
  const { tried, changed, skipped, inputs, catches } = report;
  const parts = [
    `${counted(tried, 'module')} at ${modulesPerSecond(report)} a second`,
    `${changed.toLocaleString('en-US')} changed`,
    ...(skipped > 0 ? [`${skipped.toLocaleString('en-US')} skipped`] : []),
    `${counted(inputs, 'input')} compared`,
  ];
  const findings = catches.length === 0 ? 'no finding' : counted(catches.length, 'finding');
  return `${parts.join(', ')}: ${findings}`;
}

/** The reduced module, below comments that say what goes wrong and how to see it. */
function reproOf(found: Catch, flags: readonly string[]): string {
  const { snapshot, symptom, seed, modules, originalLines } = found;
  const facts = symptom.finding
    ? linesOf(symptom.finding)
    : symptom.details.slice(0, SHOWN_DETAILS);
  const sizes = `${originalLines} lines to ${lineCount(snapshot.text)}`;
  const comments = [
    `${symptom.kind}: ${symptom.message}`,
    ...facts.flatMap((fact) => fact.split('\n')).map((line) => `  ${line}`),
    `Seen in ${counted(modules, 'module')}. That of seed ${seed} was reduced from ${sizes}.`,
    `RUN: ${join(['opt', '-S', `-passes=${snapshot.pipeline.join()}`, ...flags])} %s`,
  ];
  return `${comments.map((line) => `; ${line}\n`).join('')}${snapshot.text}`;
}
