/** The options of `lit`, spelled as LLVM's. Those that only suit a build directory are refused. */
import type { Arguments, OptionSpec } from '../arguments';
import { LLC_PROGRAM_OPTIONS, OPT_PROGRAM_OPTIONS, TIMEOUT_OPTION } from '../llvm/options';
import { ToolError } from '../tool';

const toggle = (name: string, summary: string): OptionSpec => ({ name, kind: 'switch', summary });

const unlisted = (kind: OptionSpec['kind'], names: string): OptionSpec[] =>
  names.split(/\s+/).map((name) => ({ name, kind, summary: '', isUnlisted: true }));

export const LIT_OPTIONS: readonly OptionSpec[] = [
  toggle('a', 'Show the commands of passing tests too'),
  toggle('s', 'Do not list the tests that pass'),
  toggle('v', 'Show why tests fail, which irlab always does'),
  {
    name: 'filter',
    kind: 'text',
    placeholder: 'REGEX',
    summary: 'Run only tests whose paths match',
  },
  { name: 'filter-out', kind: 'text', placeholder: 'REGEX', summary: 'Run none whose paths match' },
  { name: 'max-tests', kind: 'number', summary: 'Run no more tests than this' },
  { name: 'max-failures', kind: 'number', summary: 'Stop after this many failures' },
  { name: 'j', kind: 'number', summary: 'Has no effect: tests run one after another' },
  toggle('allow-empty-runs', 'Succeed even if the filters leave no test'),
  toggle('show-tests', 'List the tests, and run none'),
  toggle('update-tests', 'Generate the CHECK lines of each test that fails, and rewrite its file'),
  ...OPT_PROGRAM_OPTIONS,
  ...LLC_PROGRAM_OPTIONS,
  TIMEOUT_OPTION,
  ...unlisted('switch', 'show-all succinct q quiet'),
  // These change only how a run is scheduled or shown.
  ...unlisted('number', 'threads workers'),
  ...unlisted('text', 'order'),
  ...unlisted(
    'switch',
    `vv verbose echo-all-commands r relative-paths progress-bar no-progress-bar terse-summary
     no-terse-summary show-excluded show-skipped show-unsupported show-pass show-flakypass show-xfail
     show-xpass time-tests skip-test-time-recording shuffle i incremental`,
  ),
];

/** lit lets short options run together: `-sv`, `-j8`, `-svj 8`. */
export function withShortOptionsApart(words: readonly string[]): string[] {
  return words.flatMap((word) => {
    const [isShort, letters, jobs, count] = /^-([asvqri]*)(j(\d*))?$/.exec(word) ?? [];
    if (!isShort || word === '-') return word;
    return [
      ...Array.from(letters, (letter) => `-${letter}`),
      ...(jobs ? ['-j'] : []),
      ...(count ? [count] : []),
    ];
  });
}

const ORDERS = ['lexical', 'random', 'smart'];

/** As in lit, case does not matter. */
function filterOf(args: Arguments, name: string): RegExp | undefined {
  const pattern = args.text(name);
  try {
    return pattern === undefined ? undefined : new RegExp(pattern, 'i');
  } catch {
    throw new ToolError(`-${name} needs a regular expression, and '${pattern}' is none`);
  }
}

/** The tests that the options choose. Throws {@link ToolError} on a value that makes no sense. */
export function chosenTests(args: Arguments, paths: readonly string[]): string[] {
  for (const name of ['j', 'threads', 'workers', 'max-failures']) args.atLeast(name, 1);
  const order = args.text('order') ?? 'lexical';
  if (!ORDERS.includes(order)) {
    throw new ToolError(`-order is one of ${ORDERS.join(', ')}, not '${order}'`);
  }
  const [wanted, unwanted] = [filterOf(args, 'filter'), filterOf(args, 'filter-out')];
  return paths
    .filter((path) => (wanted?.test(path) ?? true) && !unwanted?.test(path))
    .slice(0, args.atLeast('max-tests', 1));
}
