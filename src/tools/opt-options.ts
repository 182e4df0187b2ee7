/** The options of `opt`, which the command line, RUN lines and the app's pipeline bar share. */
import { PASSES } from '../passes';
import type { Pass } from '../passes/pass';
import { parsePipeline } from '../pipeline/parse';
import { parseElements, textOfElements } from '../pipeline/syntax';
import type { Pipeline } from '../pipeline/tree';
import type { Arguments, OptionSpec } from './arguments';
import { Unsupported } from './tool';

export const PASSES_OPTIONS: readonly OptionSpec[] = [
  { name: 'passes', kind: 'text', placeholder: 'PIPELINE', summary: 'The passes to run' },
  { name: 'p', kind: 'text', placeholder: 'PIPELINE', summary: 'Short for -passes' },
];

/** Options that say where input and output go, and so have no meaning in the app. */
const DRIVER_OPTIONS: readonly OptionSpec[] = [
  ...PASSES_OPTIONS,
  { name: 'S', kind: 'switch', summary: 'Write IR as text, the only form that irlab writes' },
  { name: 'o', kind: 'text', placeholder: 'FILE', summary: 'Write to a file' },
  { name: 'disable-output', kind: 'switch', summary: 'Write no IR' },
];

const PASS_FLAGS: readonly OptionSpec[] = PASSES.flatMap((pass) =>
  Object.values(pass.options ?? {}).flatMap(({ flag, summary, default: usual }) => {
    const kind = typeof usual === 'boolean' ? 'switch' : 'number';
    return flag ? { name: flag, kind, summary: `${pass.name}: ${summary}` } : [];
  }),
);

/** Options that change what the pipeline does. */
export const PIPELINE_FLAGS: readonly OptionSpec[] = [
  { name: 'opt-disable', kind: 'text', placeholder: 'PASS,…', summary: 'Skip these passes' },
  {
    name: 'opt-bisect-limit',
    kind: 'number',
    summary: 'Number each run of a pass, and skip those after N; -1 skips none',
  },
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

/** What `-passes=` says, if it is given. */
export function namedPipeline(args: Arguments): string | undefined {
  return args.text('passes') ?? args.text('p');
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

/** The pipeline that these arguments ask for. Throws {@link Unsupported} if there is none such. */
export function pipelineOf(args: Arguments, plugins: readonly Pass[] = []): Pipeline {
  const flags = new Map<string, boolean | number>();
  for (const { name, value } of args.given) if (typeof value !== 'string') flags.set(name, value);
  const parsed = parsePipeline(pipelineTextOf(args), flags, plugins);
  if ('error' in parsed) throw new Unsupported(parsed.error);
  const limit = args.number('opt-bisect-limit');
  const bisectLimit = limit === -1 ? Infinity : limit;
  return { ...parsed, disabled: new Set(args.list('opt-disable')), bisectLimit };
}
