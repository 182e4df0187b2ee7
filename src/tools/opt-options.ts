/** The options of `opt`, which the command line, RUN lines and the app's pipeline bar share. */
import { parseAliasPipeline } from '../core/analysis/alias/pipeline';
import { isLibraryName, LIBRARY_NAMES } from '../core/facts/library';
import type { Module } from '../core/ir/module';
import { didYouMean } from '../core/support/nearest-names';
import { PASSES } from '../passes';
import { LEVELS, type Pass } from '../passes/pass';
import { parsePipeline } from '../pipeline/parse';
import { parseElements, textOfElements } from '../pipeline/syntax';
import type { Pipeline } from '../pipeline/tree';
import type { Arguments, OptionSpec } from './arguments';
import { ToolError, Unsupported } from './tool';

export const PASSES_OPTIONS: readonly OptionSpec[] = [
  { name: 'passes', kind: 'text', placeholder: 'PIPELINE', summary: 'The passes to run' },
  { name: 'p', kind: 'text', placeholder: 'PIPELINE', summary: 'Short for -passes' },
  ...LEVELS.map((name): OptionSpec => ({
    name,
    kind: 'switch',
    summary: `Short for -passes='default<${name}>'`,
  })),
];

/** Options that say where input and output go, and so have no meaning in the app. */
const DRIVER_OPTIONS: readonly OptionSpec[] = [
  ...PASSES_OPTIONS,
  { name: 'S', kind: 'switch', summary: 'Write IR as text, the only form that irlab writes' },
  { name: 'o', kind: 'text', placeholder: 'FILE', summary: 'Write to a file' },
  { name: 'disable-output', kind: 'switch', summary: 'Write no IR' },
];

/** A flag that several passes share is listed under the first. */
const PASS_FLAGS: readonly OptionSpec[] = PASSES.flatMap((pass) =>
  Object.values(pass.options ?? {}).flatMap(
    ({ flag, summary, default: usual }): OptionSpec | [] => {
      const kind = typeof usual === 'boolean' ? 'switch' : 'number';
      return flag ? { name: flag, kind, summary: `${pass.name}: ${summary}` } : [];
    },
  ),
).filter((option, index, all) => all.findIndex(({ name }) => name === option.name) === index);

/** Options that change what the pipeline does. */
export const PIPELINE_FLAGS: readonly OptionSpec[] = [
  { name: 'opt-disable', kind: 'text', placeholder: 'PASS,…', summary: 'Skip these passes' },
  {
    name: 'opt-bisect-limit',
    kind: 'number',
    summary: 'Number each run of a pass, and skip those after N; -1 skips none',
  },
  {
    name: 'aa-pipeline',
    kind: 'text',
    placeholder: 'ANALYSIS,…',
    summary: 'The alias analyses to ask',
  },
  {
    name: 'disable-builtin',
    kind: 'text',
    placeholder: 'NAME',
    summary: "Do not take a function of this name for the library's",
  },
  {
    name: 'enable-builtin',
    kind: 'text',
    placeholder: 'NAME',
    summary: "Take it for the library's, whatever the target",
  },
  { name: 'disable-simplify-libcalls', kind: 'switch', summary: 'Know no library function' },
  ...PASS_FLAGS,
];

/** `opt -gvn-sink` is how old bug reports say `opt -passes=gvn-sink`. */
const OLD_STYLE_PASSES: readonly OptionSpec[] = PASSES.map(({ name, summary }) => {
  return { name, kind: 'switch', summary, isUnlisted: true };
});

export const OPT_OPTIONS: readonly OptionSpec[] = [
  ...OLD_STYLE_PASSES,
  ...DRIVER_OPTIONS,
  ...PIPELINE_FLAGS,
];

/** What `-passes=` says, or a flag such as `-O2`. Throws {@link ToolError} if they contradict. */
export function namedPipeline(args: Arguments): string | undefined {
  const written = args.text('passes') ?? args.text('p');
  const [level, other] = LEVELS.filter((name) => args.isOn(name));
  if (level && (other || written !== undefined)) {
    throw new ToolError(
      `-${level} cannot go with -${other ?? 'passes'}: write -passes='default<${level}>,…'`,
    );
  }
  return level ? `default<${level}>` : written;
}

/** The text of the pipeline: the passes given as flags, in their order, and then `-passes=`. */
export function pipelineTextOf(args: Arguments): string {
  const flags = args.given.filter(({ name, value }) => {
    return value === true && OLD_STYLE_PASSES.some((pass) => pass.name === name);
  });
  const named = namedPipeline(args);
  return [...flags.map(({ name }) => name), ...(named ? [named] : [])].join();
}

/** The same, as the parts between its outermost commas. */
export function partsOf(args: Arguments): string[] {
  return parseElements(pipelineTextOf(args)).map((element) => textOfElements([element]));
}

function builtinsOf(args: Arguments): Map<string, boolean> {
  if (args.isOn('disable-simplify-libcalls')) {
    return new Map(LIBRARY_NAMES.map((name) => [name, false]));
  }
  const builtins = new Map<string, boolean>();
  for (const option of ['disable-builtin', 'enable-builtin']) {
    for (const name of args.texts(option)) {
      if (!isLibraryName(name)) {
        const advice = didYouMean(name, LIBRARY_NAMES);
        throw new ToolError(`in -${option}, '${name}' is not a library function${advice}`);
      }
      builtins.set(name, option === 'enable-builtin');
    }
  }
  return builtins;
}

function aliasAnalysesOf(args: Arguments): Module['aliasAnalyses'] {
  const parsed = parseAliasPipeline(args.text('aa-pipeline') ?? 'default');
  if ('error' in parsed) throw new Unsupported(`in -aa-pipeline, ${parsed.error}`);
  return args.text('aa-pipeline') === undefined ? undefined : parsed.names;
}

/** The pipeline that these arguments ask for. Throws {@link Unsupported} if there is none such. */
export function pipelineOf(args: Arguments, plugins: readonly Pass[] = []): Pipeline {
  const flags = new Map<string, boolean | number>();
  for (const { name, value } of args.given) if (typeof value !== 'string') flags.set(name, value);
  const parsed = parsePipeline(
    pipelineTextOf(args),
    flags,
    plugins,
    new Set(args.list('opt-disable')),
  );
  if ('error' in parsed) throw new Unsupported(parsed.error);
  const limit = args.number('opt-bisect-limit');
  const bisectLimit = limit === -1 ? Infinity : limit;
  const knowledge = { aliasAnalyses: aliasAnalysesOf(args), builtins: builtinsOf(args) };
  return { ...parsed, bisectLimit, knowledge };
}
