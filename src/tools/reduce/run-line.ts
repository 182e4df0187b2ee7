/** The condition that a test file goes on failing, on the same RUN line and in the same way. */
import { gistOf } from '../../core/support/words';
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { fileCheck } from '../filecheck';
import { runTest, type LineResult } from '../lit/run-test';
import { llc } from '../llc';
import { MemoryHost } from '../memory-host';
import { opt } from '../opt';
import type { Judge } from './trial';

const TEST_FILE = 'test.ll';

/** The RUN and CHECK lines of a file. Printing a module loses them, so they are put above it. */
export function directivesOf(source: string): string {
  if (looksLikeMir(source)) {
    const lines = source.matchAll(/^[ \t]*[#;]( *[A-Z][\w{}-]*:.*)$/gm);
    return Array.from(lines, ([, directive]) => `#${directive}\n`).join('');
  }
  const comments = source.matchAll(/^[^";\n]*(?:"[^"\n]*"[^";\n]*)*(;\s*[A-Z][\w{}-]*:.*)$/gm);
  return Array.from(comments, ([, comment]) => `${comment}\n`).join('');
}

export function runLineFails(source: string): Judge {
  const directives = directivesOf(source);
  let original: string | undefined;
  return async ({ candidate }) => {
    const host = new MemoryHost('', new Map([[TEST_FILE, directives + candidate.text]]));
    const { lines, reason } = await runTest(TEST_FILE, host, [opt, llc, fileCheck]);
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
