/** The condition that a test file goes on failing, on the same RUN line and in the same way. */
import { gistOf } from '../../core/support/words';
import { runTest, type LineResult } from '../lit/run-test';
import type { Build } from '../llvm/build';
import { withBuilds } from '../llvm/lit-tools';
import { MemoryHost } from '../memory-host';
import type { ToolTable } from '../tool';
import { directivesOf } from './directives';
import type { Evidence, Judge } from './trial';

const TEST_FILE = 'test.ll';

const TEST_TOOLS: ToolTable = {
  opt: async () => (await import('../opt')).opt,
  llc: async () => (await import('../llc')).llc,
  FileCheck: async () => (await import('../filecheck')).fileCheck,
};

/** `builds` stand in for irlab's own tools. */
export function runLineFails(
  source: string,
  builds: readonly Build[] = [],
): Judge<Pick<Evidence, 'candidate'>> {
  const tools = withBuilds(TEST_TOOLS, builds, { path: TEST_FILE, isOnDisk: false });
  const directives = directivesOf(source);
  let original: string | undefined;
  return async ({ candidate }) => {
    const host = new MemoryHost('', new Map([[TEST_FILE, directives + candidate.text]]));
    const { lines, reason } = await runTest(TEST_FILE, host, tools);
    const failed = lines.find(({ verdict }) => verdict === 'failed');
    if (!failed) {
      const excuse = reason ?? lines.find(({ verdict }) => verdict === 'unsupported')?.output;
      return () => (excuse ? `the test cannot run: ${excuse}` : 'its RUN lines pass');
    }
    const ways = waysOf(failed);
    original ??= ways[0];
    return ways.includes(original) ? undefined : () => 'its RUN lines fail in another way';
  };
}

/** Each check that failed, or else what the command said first. */
function waysOf({ line, output, checkRuns }: LineResult): string[] {
  const failures = checkRuns.flatMap(({ report }) => report.failures);
  const ways = failures.map((f) => `${f.position?.line} ${f.pattern} ${gistOf(f.message ?? '')}`);
  if (ways.length === 0) ways.push(gistOf(output.split('\n', 1)[0]));
  return ways.map((way) => `${line} ${way}`);
}
