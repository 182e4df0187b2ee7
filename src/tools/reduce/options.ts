/** The command line of `llvm-reduce`, and the plan that it describes. */
import { didYouMean } from '../../core/support/nearest-names';
import { parsePipeline } from '../../pipeline/parse';
import { RESHAPING_DELTAS } from '../../reduce/ir';
import { interestingPrefixes, type Condition, type Plan } from '../../reduce/protocol';
import { Arguments, type OptionSpec } from '../arguments';
import { FILECHECK_OPTIONS } from '../filecheck-options';
import { nameOfInput } from '../input';
import { LLC_FLAGS } from '../llc-flags';
import { LLC_PROGRAM_OPTIONS, OPT_PROGRAM_OPTIONS, TIMEOUT_OPTION } from '../llvm/options';
import { PIPELINE_FLAGS } from '../opt-options';
import { PLUGIN_OPTION, pluginFilesOf } from '../plugins';
import { ToolError, Unsupported, type Host } from '../tool';

const USUAL_SECONDS = 60;

const PASS_FLAGS = [...PIPELINE_FLAGS, ...LLC_FLAGS];

const ROWS: readonly [name: string, kindOrPlaceholder: string, summary: string][] = [
  ['test', 'PROGRAM', 'Keep what makes this succeed; FileCheck runs in memory'],
  ['test-arg', 'WORD', "An argument for the test; the candidate's file comes last"],
  ['test-timeout', 'number', `Seconds after which a test counts as failed (${USUAL_SECONDS})`],
  ['keep-text', 'TEXT', 'Keep this text in the module'],
  ['keep-checks', 'FILE', "Keep the module matching this file's INTERESTING or CHECK lines"],
  ['passes', 'PIPELINE', 'The pipeline that the next options speak of; it is shrunk too'],
  ['run-pass', 'PASS', 'The same, for Machine IR'],
  ['keep-output-text', 'TEXT', "Keep this text in the pipeline's output"],
  ['keep-output-checks', 'FILE', "Keep the pipeline's output matching this file's lines"],
  ['keep-change', 'PASS', 'Keep this pass changing the module'],
  ['keep-rewrite', 'PASS:REASON', 'Keep a rewrite with these words in its reason; * is any text'],
  ['keep-failure', 'switch', 'Keep the pipeline crashing, hanging or giving invalid IR'],
  ['keep-miscompile', 'switch', 'Keep the pipeline changing what some function does'],
  ['keep-defined', 'switch', 'Add no undefined behaviour (on with -keep-miscompile)'],
  ['keep-run-failure', 'switch', "Keep the file's RUN line failing"],
  ['o', 'FILE', 'Where to write the result (reduced.ll or reduced.mir)'],
  ['output', 'FILE', 'The same as -o'],
  ['in-place', 'switch', 'Write the result over the input'],
  ['report', 'FILE', 'With -opt or -llc, also write a report of the bug in Markdown'],
  ['base', 'URL', "The site that the report's link opens"],
  ['tidy-names', 'switch', 'Give values short names at the end'],
  ['delta-passes', 'A,B', 'Run only these deltas, in this order'],
  ['skip-delta-passes', 'A,B', 'Leave these deltas out'],
  [
    'all-deltas',
    'switch',
    'With --test too, shrink types and drop the target; with -opt, spare no runs',
  ],
  ['print-delta-passes', 'switch', 'List the deltas'],
  ['ir-passes', 'PIPELINE', 'What the ir-passes delta runs'],
  ['reduce-callsite-inline-threshold', 'number', 'The largest function to inline (5); -1 for any'],
  ['aggressive-named-md-reduction', 'switch', 'Shorten all named metadata, known or not'],
  ['max-pass-iterations', 'number', 'Stop after this many rounds of all the deltas'],
  ['starting-granularity-level', 'number', 'Halve the chunks this often before the first test'],
  ['abort-on-invalid-reduction', 'switch', 'Stop if a delta makes invalid IR'],
  ['j', 'number', 'Test this many candidates at once (1)'],
];

export const REDUCE_OPTIONS: readonly OptionSpec[] = [
  ...ROWS.map(([name, kind, summary]): OptionSpec => {
    const isText = kind !== 'switch' && kind !== 'number';
    return isText ? { name, kind: 'text', placeholder: kind, summary } : { name, kind, summary };
  }),
  ...OPT_PROGRAM_OPTIONS,
  ...LLC_PROGRAM_OPTIONS,
  TIMEOUT_OPTION,
  PLUGIN_OPTION,
  ...PASS_FLAGS,
];

/** The words that set options of passes. */
export function passFlagsOf(
  { given }: Arguments,
  known: readonly OptionSpec[] = PASS_FLAGS,
): string[] {
  const flags = given.filter(({ name }) => known.some((flag) => flag.name === name));
  return flags.flatMap(({ words }) => words);
}

export async function planOf(args: Arguments, source: string, host: Host): Promise<Plan> {
  const path = args.inputPath();
  const irPasses = args.text('ir-passes');
  const parsed = parsePipeline(irPasses ?? '');
  if ('error' in parsed) throw new Unsupported(`-ir-passes: ${parsed.error}`);
  return {
    source,
    fileName: nameOfInput(path),
    pipeline: args.text('passes') ?? args.text('run-pass') ?? '',
    flags: passFlagsOf(args),
    plugins: await pluginFilesOf(args, host),
    conditions: await conditionsOf(args, source, host),
    settings: {
      irPasses,
      inlineThreshold: args.number('reduce-callsite-inline-threshold'),
      isExhaustive:
        args.isOn('all-deltas') ||
        ['delta-passes', 'skip-delta-passes'].some((name) => args.text(name) !== undefined),
      anyNamedMetadata: args.isOn('aggressive-named-md-reduction'),
    },
    verifyAll: args.isOn('abort-on-invalid-reduction'),
  };
}

/** The cheapest come first, since the first that fails settles a candidate. */
async function conditionsOf(args: Arguments, source: string, host: Host): Promise<Condition[]> {
  const conditions: Condition[] = [];
  for (const side of ['input', 'output'] as const) {
    const lead = side === 'input' ? 'keep' : 'keep-output';
    for (const text of args.texts(`${lead}-text`)) {
      conditions.push({ kind: 'contains', side, text });
    }
    for (const path of args.texts(`${lead}-checks`)) {
      conditions.push({ kind: 'matches', side, checks: await host.readFile(path) });
    }
  }
  for (const pass of args.texts('keep-change')) conditions.push({ kind: 'changes', pass });
  for (const written of args.texts('keep-rewrite')) {
    const [pass, ...rest] = written.split(':');
    conditions.push({ kind: 'rewrites', pass, reason: rest.join(':').trim() });
  }
  if (args.isOn('keep-failure')) conditions.push({ kind: 'fails' });
  if (args.isOn('keep-run-failure')) conditions.push({ kind: 'run-line-fails' });
  if (args.isOn('keep-miscompile')) conditions.push({ kind: 'miscompiles' });
  const saysDefined = args.text('keep-defined') !== undefined;
  if (args.isOn(saysDefined ? 'keep-defined' : 'keep-miscompile')) {
    conditions.push({ kind: 'stays-defined' });
  }
  const test = args.text('test');
  if (test !== undefined) conditions.push(await testCondition(test, args, host));

  if (conditions.some(({ kind }) => kind !== 'stays-defined')) return conditions;
  if (interestingPrefixes(source).length > 0) {
    return [{ kind: 'matches', side: 'input', checks: source }, ...conditions];
  }
  throw new ToolError('say what to keep: with --test, a --keep option, or INTERESTING: lines');
}

async function testCondition(test: string, args: Arguments, host: Host): Promise<Condition> {
  const words = args.texts('test-arg');
  if (test !== 'FileCheck') {
    const seconds = args.atLeast('test-timeout', 1) ?? USUAL_SECONDS;
    return { kind: 'program', command: [test, ...words], seconds };
  }
  // The last word asks for the candidate's file, and here there is none.
  const flags = /^--?input-file$/.test(words.at(-1) ?? '') ? words.slice(0, -1) : words;
  const checkPath = new Arguments(flags, FILECHECK_OPTIONS).inputPath();
  if (checkPath === '-') throw new ToolError("give FileCheck's check file with --test-arg");
  return { kind: 'matches', side: 'input', checks: await host.readFile(checkPath), flags };
}

/** `known` are in their usual order. */
export function chosenDeltas(args: Arguments, known: readonly string[]): readonly string[] {
  const [only, skipped] = ['delta-passes', 'skip-delta-passes'].map((option) => {
    const names = args.texts(option).flatMap((list) => list.split(','));
    const unknown = names.find((name) => !known.includes(name));
    if (unknown === undefined) return names;
    const hint = didYouMean(unknown, known) || '; --print-delta-passes lists them';
    throw new Unsupported(`unknown delta pass '${unknown}'${hint}`);
  });
  const keepsShapes = args.text('test') !== undefined && !args.isOn('all-deltas');
  const unwanted = keepsShapes ? RESHAPING_DELTAS.map(({ name }) => name) : [];
  const usual = known.filter((name) => !unwanted.includes(name));
  return (only.length > 0 ? only : usual).filter((name) => !skipped.includes(name));
}
