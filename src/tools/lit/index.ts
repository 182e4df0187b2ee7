import { counted } from '../../core/support/words';
import type { Generated } from '../../filecheck/generate';
import { openBuilds } from '../llvm/build';
import { withBuilds } from '../llvm/lit-tools';
import { programsOf } from '../llvm/options';
import { Status, ToolError, type Host, type Tool, type ToolTable } from '../tool';
import { chosenTests, LIT_OPTIONS, withShortOptionsApart } from './options';
import { runTest, type TestResult } from './run-test';
import { updateTest } from './update-test';

const TEST_FILE = /\.(ll|mir|test)$/;

/** As in LLVM's tree, a folder of this name holds what tests read, and no tests. */
const HELPER_FOLDER = /(^|[/\\])Inputs[/\\]/;

/** lit's status when it has nothing to run. */
const NO_TESTS = 2;

const TOTALS: Record<TestResult['verdict'], string> = {
  PASS: 'Passed',
  XFAIL: 'Expectedly Failed',
  UNSUPPORTED: 'Unsupported',
  UNRESOLVED: 'Unresolved',
  FAIL: 'Failed',
  XPASS: 'Unexpectedly Passed',
};

/** It is given the table of tools, because it stands in that table itself. */
export function lit(ownTools: ToolTable): Tool {
  return {
    name: 'lit',
    summary: 'Run the RUN lines of test files',
    usage: '[options] FILE-OR-FOLDER...',
    options: LIT_OPTIONS,
    respell: withShortOptionsApart,

    async run(args, host) {
      const isOn = (...names: string[]): boolean => names.some((name) => args.isOn(name));
      const found = await testsAmong(args.positionals, host);
      const paths = chosenTests(args, found);
      if (paths.length === 0) {
        if (isOn('allow-empty-runs')) return Status.success;
        throw new ToolError(
          `the filters leave none of the ${counted(found.length, 'test')}`,
          NO_TESTS,
        );
      }
      if (isOn('show-tests')) {
        host.stdout(`${paths.join('\n')}\n`);
        return Status.success;
      }
      let failuresLeft = args.number('max-failures') ?? Infinity;
      const verdicts: TestResult['verdict'][] = [];
      const builds = await openBuilds(programsOf(args), host);
      const features = builds.some(({ version }) => version.includes('with assertions'))
        ? ['asserts']
        : [];
      for (const path of paths) {
        const tools = withBuilds(ownTools, builds, { path, isOnDisk: true });
        let result = await runTest(path, host, tools, features);
        if (result.verdict === 'FAIL' && args.isOn('update-tests')) {
          await save(path, await updateTest(path, host, tools, features), host);
          result = await runTest(path, host, tools, features);
        }
        verdicts.push(result.verdict);
        if (isSuccess(result.verdict) && isOn('s', 'succinct', 'q', 'quiet')) continue;
        host.stdout(`${result.verdict}: ${path} (${verdicts.length} of ${paths.length})\n`);
        if (!isSuccess(result.verdict) || isOn('a', 'show-all')) host.stdout(detailsOf(result));
        if (isFailure(result.verdict) && --failuresLeft === 0) break;
      }
      host.stdout(summaryOf(verdicts));
      const left = found.length - verdicts.length;
      if (left > 0) host.stdout(`${counted(left, 'other')} not run\n`);
      const ran = verdicts.filter((verdict) => verdict !== 'UNSUPPORTED');
      return ran.length > 0 && ran.every(isSuccess) ? Status.success : Status.badInput;
    },
  };
}

const isSuccess = (verdict: string): boolean => verdict === 'PASS' || verdict === 'XFAIL';

const isFailure = (verdict: string): boolean => !isSuccess(verdict) && verdict !== 'UNSUPPORTED';

async function save(path: string, updated: Generated, host: Host): Promise<void> {
  if ('error' in updated) return host.stdout(`Left ${path} as it was: ${updated.error}\n`);
  await host.writeFile(path, updated.text);
  host.stdout(`Wrote new CHECK lines in ${path}\n`);
}

async function testsAmong(paths: readonly string[], host: Host): Promise<string[]> {
  if (paths.length === 0) throw new ToolError('name a test file, or a folder of them');
  const tests: string[][] = [];
  for (const path of paths) {
    const inside = (await host.filesIn(path))?.filter((file) => {
      return TEST_FILE.test(file) && !HELPER_FOLDER.test(file);
    });
    if (inside?.length === 0) throw new ToolError(`'${path}' holds no .ll, .mir or .test file`);
    const folder = path.replace(/[/\\]$/, '');
    tests.push(inside?.sort().map((file) => `${folder}/${file}`) ?? [path]);
  }
  return tests.flat();
}

function detailsOf({ reason, lines }: TestResult): string {
  if (reason) return `  ${reason}\n`;
  const paragraphs = lines.map(({ line, command, verdict, output }) => {
    const quoted = output && `${output.trimEnd()}\n`;
    return `  line ${line} ${verdict}: ${command}\n${quoted.replace(/^(?=.)/gm, '    ')}`;
  });
  return paragraphs.join('');
}

function summaryOf(verdicts: readonly string[]): string {
  const rows = Object.entries(TOTALS).map(([kind, label]) => {
    const { length } = verdicts.filter((verdict) => verdict === kind);
    return length > 0 ? `  ${label}: ${length}\n` : '';
  });
  return `\n${counted(verdicts.length, 'test')}\n${rows.join('')}`;
}
