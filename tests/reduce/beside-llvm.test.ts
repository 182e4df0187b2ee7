import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { printModule } from '../../src/core/syntax/print-module';
import { run } from '../../src/library';
import { hasLlvm, llvm, LLVM_BIN } from '../support/llvm';
import { filesUnder, moduleOf } from '../support/modules';
import { seeded } from '../support/small-integers';

/** The deltas that have something to do in each module. The empty name stands for all of them. */
const CASES = {
  terminators: [
    'simplify-conditionals-true',
    'simplify-conditionals-false',
    'basic-blocks',
    'simplify-cfg',
    '',
  ],
  invokes: ['invokes', 'basic-blocks', 'arguments', 'instructions-to-return', ''],
  exceptions: ['invokes', 'basic-blocks', 'operands-zero', 'function-data'],
  attributes: ['attributes', 'target-features-attr', ''],
  conventions: ['instructions', 'attributes', 'operands-one'],
  opcodes: ['opcodes', 'operand-bundles', 'instruction-flags', 'volatile'],
  linking: ['functions', 'function-bodies', 'aliases', 'global-values', 'global-initializers', ''],
  returns: ['arguments', 'arguments-to-return', 'instructions-to-return', 'operands-to-args', ''],
};

const MODULES = filesUnder(join(import.meta.dirname, 'modules'));
const folder = mkdtempSync(join(tmpdir(), 'irlab-'));
afterAll(() => rmSync(folder, { recursive: true }));

const linesOf = (text: string) =>
  text
    .split('\n')
    .filter((line) => !/^\s*(;|$|uselistorder|source_filename)/.test(line))
    .map((line) => line.replace(/ +;.*/, '').trim());

const sizeOf = (text: string) => linesOf(text).join(' ').split(' ').length;

/** Checks for the first words of a few lines, without what numbering can change. */
function checksFor(text: string) {
  const beginnings = linesOf(text)
    .map((line) =>
      line
        .split(' ')
        .slice(0, 4)
        .join(' ')
        .replace(/[%#!]\d.*/, '')
        .trim(),
    )
    .filter((words) => words.length > 3);
  return fc
    .subarray(beginnings, { minLength: 1, maxLength: 4 })
    .map((chosen) => chosen.map((words) => `CHECK: ${words}\n`).join(''));
}

describe.skipIf(!hasLlvm).each(Object.entries(CASES))(
  "%s, beside LLVM's reducer",
  (name, deltas) => {
    const source = MODULES.find(({ path }) => path.endsWith(`${name}.ll`))?.text ?? '';
    const input = printModule(moduleOf(source));
    const [inputPath, checksPath, outputPath] = ['in.ll', 'checks', 'out.ll'].map((file) =>
      join(folder, file),
    );

    test.each(deltas)("the result of '%s' is valid, and no larger", async (delta) => {
      const flags = [
        '--test-arg',
        checksPath,
        '--test-arg',
        '--input-file',
        inputPath,
        '-o',
        outputPath,
      ];
      if (delta) flags.push(`--delta-passes=${delta}`);
      for (const checks of fc.sample(checksFor(input), seeded(1))) {
        writeFileSync(inputPath, input);
        writeFileSync(outputPath, input);
        writeFileSync(checksPath, checks);
        const theirs = llvm(['llvm-reduce', '--test', join(LLVM_BIN, 'FileCheck'), ...flags]);
        const ours = await run(
          ['llvm-reduce', '--test=FileCheck', '--abort-on-invalid-reduction', ...flags],
          {
            files: { [inputPath]: input, [checksPath]: checks },
          },
        );
        expect([theirs.status, ours.status], ours.stderr).toEqual([0, 0]);
        const [ourText, theirText] = [ours.files[outputPath], readFileSync(outputPath, 'utf8')];
        expect(llvm(['opt', '-disable-output'], ourText).stderr).toBe('');
        const sides = [checks, ourText, theirText].join('\n---\n');
        expect(sizeOf(ourText), sides).toBeLessThanOrEqual(sizeOf(theirText));
      }
    });
  },
);
