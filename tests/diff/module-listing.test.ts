import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { printModule } from '../../src/core/syntax/print-module';
import { alignSections, countChanges } from '../../src/diff/align';
import type { Listing } from '../../src/diff/listing';
import { ModuleLister } from '../../src/diff/module-listing';
import { runPasses } from '../support/pipelines';
import { moduleOf } from '../support/modules';

const FOLDER = 'tests/core/syntax/modules';

const withoutHeader = (text: string) =>
  text.replace(/^(; ModuleID|source_filename).*\n/gm, '').trim();

function textOf(listing: Listing) {
  const sections = listing.map(({ lines }) => lines.map(({ text }) => text).join('\n'));
  return withoutHeader(sections.join('\n\n'));
}

test.each(readdirSync(FOLDER))('listings of %s read as it was printed at the time', (file) => {
  const module = moduleOf(readFileSync(`${FOLDER}/${file}`, 'utf8'));
  const lister = new ModuleLister();
  const moments = [{ listing: lister.list(module), text: printModule(module) }];
  for (const name of ['sroa', 'adce', 'strip']) {
    runPasses(module, name);
    moments.push({ listing: lister.list(module), text: printModule(module) });
  }
  for (const { listing, text } of moments) expect(textOf(listing)).toBe(withoutHeader(text));
});

test('new numbers are no change, and a string that looks like a number stays as it is', () => {
  const module = moduleOf(`
    define void @first(i8 %0) {
      %2 = add i8 %0, 1, !dead !0
      %3 = add i8 %0, 2
      call void asm "%01 !02", "r"(i8 %3)
      ret void
    }
    define void @second() {
      ret void, !kept !1
    }
    !0 = !{i8 0}
    !1 = !{i8 1}`);
  const lister = new ModuleLister();
  const before = lister.list(module);
  runPasses(module, 'dce');
  const after = lister.list(module);
  const removed = alignSections(before, after).map((pair) => countChanges(pair, 'identity'));
  expect(removed).toEqual([1, 0, 1].map((count) => ({ added: 0, removed: count })));
  expect(textOf(after)).toContain('call void asm "%01 !02", "r"(i8 %2)');
  expect(textOf(after)).toContain('ret void, !kept !0');
});
