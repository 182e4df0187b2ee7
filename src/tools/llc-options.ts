/** The options of `llc`, which the command line, RUN lines and the app share. */
import { settingsFor, type TargetOptions } from '../mir/amdgcn';
import { isAmdgcnTriple } from '../mir/amdgcn/machine';
import type { MachineFunction } from '../mir/function';
import type { LegalizerSettings } from '../mir/legalize/legalizer';
import type { MachineModule } from '../mir/module';
import { Arguments, type OptionSpec } from './arguments';
import { LEVELS, LLC_FLAGS } from './llc-flags';
import { ToolError, Unsupported } from './tool';

export const LLC_OPTIONS: readonly OptionSpec[] = [
  { name: 'run-pass', kind: 'text', placeholder: 'PASS', summary: 'legalizer, or none' },
  ...LLC_FLAGS,
  { name: 'x', kind: 'text', placeholder: 'mir', summary: 'The language of the input' },
  { name: 'o', kind: 'text', placeholder: 'FILE', summary: 'Write to a file' },
];

/** What a command line asks for. */
export interface LlcJob {
  /** Otherwise the file is only read and printed. */
  readonly legalizes: boolean;
  /** What to do about a function that stays illegal, besides marking it. */
  readonly whenStuck: (typeof WHEN_STUCK)[number];
  readonly simplify: boolean;
  settingsFor(fn: MachineFunction): LegalizerSettings;
}

/** By the value of `-global-isel-abort`. */
const WHEN_STUCK = ['nothing', 'fail', 'warn'] as const;

/** Throws {@link ToolError} if the options make no sense, for `module` if there is one. */
export function llcJobOf(args: Arguments, module?: MachineModule): LlcJob {
  const legalizes = runsLegalizer(args);
  const whenStuck = WHEN_STUCK[args.number('global-isel-abort') ?? 1];
  if (!whenStuck) throw new ToolError('-global-isel-abort is 0, 1 or 2');
  const options = targetOptionsOf(args, module?.triple);
  const job: LlcJob = {
    legalizes,
    whenStuck,
    simplify: args.isOn('simplify-mir'),
    settingsFor(fn) {
      const settings = settingsFor(fn, options);
      if ('error' in settings) throw new Unsupported(settings.error);
      return settings;
    },
  };
  if (legalizes) for (const fn of module?.functions ?? []) job.settingsFor(fn);
  return job;
}

/** Like {@link llcJobOf}, for a pass and some of {@link LLC_FLAGS}. */
export function llcJobOfFlags(
  pass: string,
  flags: readonly string[],
  module?: MachineModule,
): LlcJob {
  const [stray] = new Arguments(flags, LLC_FLAGS).positionals;
  if (stray !== undefined) throw new ToolError(`'${stray}' is not a flag: flags start with '-'`);
  return llcJobOf(new Arguments([`-run-pass=${pass}`, ...flags], LLC_OPTIONS), module);
}

function runsLegalizer(args: Arguments): boolean {
  if ((args.text('x') ?? 'mir') !== 'mir') {
    throw new Unsupported("irlab's llc reads only Machine IR");
  }
  const pass = args.texts('run-pass').join();
  if (pass === 'legalizer' || pass === 'none') return pass === 'legalizer';
  const lack = pass === '' ? 'generating code' : `the machine pass '${pass}'`;
  throw new Unsupported(`irlab does not cover ${lack}: use -run-pass=legalizer or -run-pass=none`);
}

/** `moduleTriple` is that of the file's IR module. */
function targetOptionsOf(args: Arguments, moduleTriple = 'amdgcn'): TargetOptions {
  const triple = args.text('mtriple') ?? args.text('march') ?? moduleTriple;
  if (!isAmdgcnTriple(triple)) {
    throw new Unsupported(`irlab does not cover the target '${triple}', only amdgcn`);
  }
  return {
    triple,
    cpu: args.text('mcpu') ?? '',
    features: args.texts('mattr').join(),
    optimize: args.given.findLast(({ name }) => LEVELS.includes(name))?.name !== 'O0',
    insertIsArtifact: args.text('allow-ginsert-as-artifact') !== 'false',
  };
}
