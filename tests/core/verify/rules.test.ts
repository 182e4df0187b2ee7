// Each paragraph of a file in cases/ is a module. A line that ends in `; error: words` must be
// refused with those words, one that ends in `; warning: words` warned of; the rest must load.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hasLlvm, llvm } from '../../support/llvm';
import { diagnosticsOf, filesUnder } from '../../support/modules';

function casesOf(text: string) {
  return text
    .trim()
    .split('\n\n')
    .map((source) => {
      const expected = source.split('\n').flatMap((line, index) => {
        const [, severity, words] = /; (error|warning): (.*)$/.exec(line) ?? [];
        return severity ? [{ severity, line: index + 1, words }] : [];
      });
      return { source, expected };
    });
}

describe.each(filesUnder(join(import.meta.dirname, 'cases')))('$name', ({ text }) => {
  const cases = casesOf(text);

  it('marks each fault on its line, and nothing else', () => {
    for (const { source, expected } of cases) {
      const wanted = expected.map(({ words, ...place }) => {
        return { ...place, message: expect.stringContaining(words) };
      });
      const found = diagnosticsOf(source).toSorted((a, b) => a.line - b.line);
      expect.soft(found, source).toMatchObject(wanted);
    }
  });

  it.skipIf(!hasLlvm)('has the verdicts of LLVM', () => {
    for (const { source, expected } of cases) {
      const { status, stderr } = llvm(['opt', '-disable-output'], source);
      const warns = stderr.includes('invalid debug info') ? 'warning' : undefined;
      expect.soft(status === 0 ? warns : 'error', source + stderr).toBe(expected[0]?.severity);
    }
  });
});
