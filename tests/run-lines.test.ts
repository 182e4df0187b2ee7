/**
 * Runs every .ll and .mir file under tests/ that has a RUN line: through irlab, and through LLVM 22
 * so that an expectation cannot drift into irlab's own opinion. A file that LLVM is not meant to
 * pass says why in a line such as `; IRLAB-ONLY: LLVM 22 drops the alignment here`.
 */
import { describe, expect, test } from 'vitest';
import { nodeHost } from '../src/cli/node-host';
import { TOOLS } from '../src/tools';
import { runTest } from '../src/tools/lit/run-test';
import { optWith } from '../src/tools/opt';
import { hasLlvm, runLinesWithLlvm } from './support/llvm';
import { filesUnder } from './support/modules';

const IRLAB_ONLY = /^[;#] *IRLAB-ONLY: *\S/m;

const strictOpt = optWith({ verify: true, strict: true });
const tools = { ...TOOLS, opt: async () => strictOpt };
const files = ['.ll', '.mir']
  .flatMap((ending) => filesUnder(import.meta.dirname, ending))
  .filter(({ text }) => text.includes('RUN:'));

describe.each(files.map((file) => [file.name, file] as const))('%s', (_, { path, text }) => {
  test('passes in irlab', async () => {
    const { verdict, reason, lines } = await runTest(path, nodeHost, tools);
    const trouble = lines.filter((line) => line.verdict !== 'passed');
    const details = trouble.map(({ line, output }) => `RUN line ${line}:\n${output}`).join('\n');
    expect(verdict, `${reason ?? details}\n`).toMatch(/^(PASS|XFAIL)$/);
  });

  test.skipIf(!hasLlvm || IRLAB_ONLY.test(text))('passes in LLVM 22', () => {
    const { isAsExpected, stderr } = runLinesWithLlvm(path, text);
    expect(isAsExpected, `LLVM said:\n${stderr}`).toBe(true);
  });
});
