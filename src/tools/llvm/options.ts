/** `-opt=PROGRAM` and its companions, which mean the same in every tool. */
import type { Arguments, OptionSpec } from '../arguments';
import { readInput } from '../input';
import { ToolError, type Host } from '../tool';
import type { Build } from './build';
import type { Programs } from './protocol';

const optionsOf = (tool: string, summary: string): OptionSpec[] => [
  { name: tool, kind: 'text', placeholder: 'PROGRAM', summary },
  {
    name: `${tool}-arg`,
    kind: 'text',
    placeholder: 'WORD',
    summary: `An argument for that ${tool}`,
  },
];

export const OPT_PROGRAM_OPTIONS = optionsOf(
  'opt',
  "Run passes in this real opt, in place of irlab's",
);
export const LLC_PROGRAM_OPTIONS = optionsOf('llc', 'Generate code with this real llc');

export const TIMEOUT_OPTION: OptionSpec = {
  name: 'timeout',
  kind: 'number',
  summary: 'Seconds after which that program counts as hung (10, and 60 more for each MB)',
};

/** Nothing, if the command line names no program. */
export function programsOf(args: Arguments): Programs | undefined {
  const [opt, llc] = ['opt', 'llc'].map((tool) => {
    const [program, words] = [args.text(tool), args.texts(`${tool}-arg`)];
    if (program === '') throw new ToolError(`-${tool} needs the name of a program`);
    if (program === undefined && words.length > 0)
      throw new ToolError(`-${tool}-arg needs -${tool}`);
    return program === undefined ? undefined : [program, ...words];
  });
  if (!opt && !llc) return undefined;
  if (args.text('load-pass-plugin') !== undefined) {
    throw new ToolError(
      'a real opt cannot load a pass in TypeScript: give it one of its own with -opt-arg=-load-pass-plugin=FILE',
    );
  }
  return { opt, llc, seconds: args.atLeast('timeout', 1) };
}

/** One for each `-opt`. The first `-llc` goes with the first, and the arguments go with all. */
export function eachProgramsOf(args: Arguments): Programs[] {
  const last = programsOf(args);
  const [opts, llcs] = [args.texts('opt'), args.texts('llc')];
  if (llcs.length > opts.length) throw new ToolError('each -llc needs an -opt');
  return opts.map((opt, index) => ({
    opt: [opt, ...args.texts('opt-arg')],
    llc: index < llcs.length ? [llcs[index], ...args.texts('llc-arg')] : undefined,
    seconds: last?.seconds,
  }));
}

/** Reads an input. If there is a build, that turns bitcode into text. */
export async function readThrough(
  build: Build | undefined,
  path: string,
  host: Host,
): Promise<string> {
  const input = await readInput(path, host);
  return build ? build.disassemble(input) : input;
}
