import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SourceText } from '../../../src/core/support/diagnostic';
import { printModule } from '../../../src/core/syntax/print-module';
import { loadModule } from '../../../src/core/verify/load';
import { hasLlvm, llvm } from '../../support/llvm';
import { filesUnder, moduleOf } from '../../support/modules';

const files = filesUnder(join(import.meta.dirname, 'modules'));
const printed = (text: string) => printModule(moduleOf(text));
/** Reading text back changes the order of uses, which shows only in these comments. */
const withoutUseOrder = (text: string) => text.replace(/; preds = .*/g, '');

describe.each(files)('$name', ({ text }) => {
  it('prints the same again', () => {
    const once = printed(text);
    expect(withoutUseOrder(printed(once))).toBe(withoutUseOrder(once));
  });

  it('reads the same with CRLF line ends', () => {
    expect(printed(text.replaceAll('\n', '\r\n'))).toBe(printed(text));
  });

  it.skipIf(!hasLlvm)('prints as LLVM does', () => {
    expect(printed(text)).toBe(llvm(['opt', '-S'], text).stdout);
  });
});

it('gives a module or a positioned error for any damaged module', () => {
  const texts = files.map(({ text }) => text.split(/(?<=[\s(),])|(?=[(),])/));
  const edit = fc.record({
    at: fc.nat(),
    from: fc.nat(),
    kind: fc.constantFrom('drop', 'replace', 'insert', 'alike', 'alike', 'alike'),
  });
  const edits = fc.array(edit, { minLength: 1, maxLength: 2 });
  let loaded = 0;
  const property = fc.property(fc.nat(texts.length - 1), edits, (file, changes) => {
    const words = [...texts[file]];
    for (const { at, from, kind } of changes) {
      const index = at % words.length;
      // A word that starts alike often still parses, and so reaches the later stages.
      const pool = kind === 'alike' ? words.filter((word) => word[0] === words[index][0]) : words;
      const word = kind === 'drop' ? '' : pool[from % pool.length];
      words.splice(index, kind === 'insert' ? 0 : 1, word);
    }
    const { module, diagnostics } = loadModule(new SourceText(words.join('')), '<stdin>');
    expect(module === undefined).toBe(
      diagnostics.some((d) => d.severity === 'error' && d.line > 0),
    );
    if (!module) return;
    loaded++;
    const once = printModule(module);
    expect(withoutUseOrder(printed(once))).toBe(withoutUseOrder(once));
  });
  fc.assert(property, { seed: 22, numRuns: 400 });
  expect(loaded).toBeGreaterThan(30);
}, 60_000);

it.skipIf(!hasLlvm)('writes floats as LLVM does', () => {
  const hex = (bits: number) =>
    fc.bigInt(0n, 2n ** BigInt(bits) - 1n).map((n) => n.toString(16).padStart(bits / 4, '0'));
  const literal = fc.oneof(
    fc
      .tuple(fc.nat(99_999), fc.integer({ min: -330, max: 310 }))
      .map(([m, e]) => `double ${m}.0e${e}`),
    fc.nat(1 << 20).map((n) => `float ${(n / 64).toFixed(6)}`),
    hex(64).map((bits) => `double 0x${bits}`),
    hex(16).map((bits) => `half 0xH${bits}`),
    hex(16).map((bits) => `bfloat 0xR${bits}`),
    hex(128).map((bits) => `fp128 0xL${bits}`),
  );
  const literals = fc.sample(literal, { seed: 22, numRuns: 1500 });
  const text = literals.map((value, index) => `@g${index} = global ${value}\n`).join('');
  expect(printed(text)).toBe(llvm(['opt', '-S'], text).stdout);
});

it
  .skipIf(!hasLlvm)
  .each([
    'arm64-apple-ios',
    'thumbv7em-none-unknown-eabihf',
    'armv7-unknown-linux-gnueabihf',
    'x86_64-w64-windows-gnu',
    'i586-unknown-linux-musl',
    'riscv64-unknown-elf',
    'wasm32-unknown-emscripten',
    'powerpc64le-unknown-linux-gnu',
    'nvptx64-nvidia-cuda',
    'amdgcn-amd-amdhsa',
  ])('infers the layout of %s as LLVM does', (triple) => {
  const text = `target triple = "${triple}"`;
  expect(printed(text)).toBe(llvm(['opt', '-S'], text).stdout);
});
