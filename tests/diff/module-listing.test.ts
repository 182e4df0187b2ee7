import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { printModule } from '../../src/core/syntax/print-module';
import { moduleOf } from '../support/modules';
import { runPasses } from '../support/pipelines';
import { changedLines, pipelineTrace, textOf, viewerOf, withoutHeader } from '../support/traces';

const FOLDER = 'tests/core/syntax/modules';

test.each(readdirSync(FOLDER))('listings of %s read as it was printed at the time', (file) => {
  const source = readFileSync(`${FOLDER}/${file}`, 'utf8');
  const passes = ['verify', 'sroa', 'adce', 'strip'];
  const trace = pipelineTrace(source, passes.join());
  const module = moduleOf(source);
  for (const [index, pass] of passes.entries()) {
    runPasses(module, pass);
    const state = trace.recording.stateWith(({ step }) => step <= index + 1);
    expect(textOf(trace.listerOf(() => state).listing())).toBe(withoutHeader(printModule(module)));
  }
});

test('new numbers are no change, and a string that looks like a number stays as it is', () => {
  const source = `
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
    !1 = !{i8 1}`;
  const view = viewerOf(pipelineTrace(source, 'dce')).view({});
  expect(changedLines(view)).toEqual(['- %2 = add i8 %0, 1, !dead !0', '- !0 = !{i8 0}']);
  const after = view.window.rows.map((row) => 'section' in row && row.after?.text.trim());
  expect(after).toContain('call void asm "%01 !02", "r"(i8 %2)');
  expect(after).toContain('ret void, !kept !0');
});
