import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SourceText } from '../../src/core/support/diagnostic';
import { parseModule } from '../../src/core/syntax/parse-module';
import { printModule } from '../../src/core/syntax/print-module';
import { applyEdits } from '../../src/language/spans';
import { atCursor, inFunction } from './at-cursor';

const SAMPLES = readdirSync('public/samples')
  .filter((name) => name.endsWith('.ll'))
  .map((name) => readFileSync(`public/samples/${name}`, 'utf8'));

function formatted(text: string) {
  const edits = atCursor(text).service.format();
  return 'refusal' in edits ? edits.refusal : applyEdits(text, edits);
}

function printed(text: string) {
  const { module } = parseModule(new SourceText(text), '');
  return module ? printModule(module) : '';
}

describe('format', () => {
  test('indents and spaces code, errors or not, and leaves comments and strings alone', () => {
    const text = `; RUN: opt  -S %s
  @s=constant [4 x i8]   c"a  ,"
define i32 @f( i32 %a,i32 %b ){
   entry:
; CHECK:   add  i32
%x=add   i32 %a ,%b   ; a  ,b
      oops   %x
switch i32 %x,label %e [
i32 0,label %e
]
e: ; preds = %entry
\t%y = phi i32 [0,%entry],[0,%entry]
ret i32 %y
 }`;
    expect(formatted(text)).toBe(`; RUN: opt  -S %s
@s = constant [4 x i8] c"a  ,"
define i32 @f(i32 %a, i32 %b) {
entry:
; CHECK:   add  i32
  %x = add i32 %a, %b   ; a  ,b
  oops %x
  switch i32 %x, label %e [
    i32 0, label %e
  ]
e:                                                ; preds = %entry
  %y = phi i32 [ 0, %entry ], [ 0, %entry ]
  ret i32 %y
}`);
  });

  test('keeps line ends, block comments and strings that span lines', () => {
    const kept = 'module asm "a  ,\r\n   b ,c"\r\n/* x  ,\r\n  y */\r\n';
    expect(formatted(`${kept} declare  void @f()\r\n`)).toBe(`${kept}declare void @f()\r\n`);
  });

  test("restores the printer's layout", () => {
    for (const text of SAMPLES.map(printed)) {
      expect(formatted(text)).toBe(text);
      expect(formatted(text.replace(/^ +/gm, ''))).toBe(text);
    }
  });
});

test('the outline and the folds follow functions and blocks past an error', () => {
  const text = `%t = type {}\n${inFunction('a:', 'oops', '"b c":', 'ret i32 0')}\n; on g\n@g = global i8 0`;
  const { service, lineOf } = atCursor(text);
  const names = service.outline()?.map((item) => [item, ...item.children].map(({ name }) => name));
  expect(names).toEqual([['%t'], ['@f', '%a', '%"b c"'], ['@g']]);
  const lines = service
    .folds()
    ?.map((fold) => [lineOf(fold), lineOf({ ...fold, start: fold.end })]);
  expect(lines).toEqual([
    [2, 7],
    [3, 4],
    [5, 6],
  ]);
});

test('every question has an answer, whatever is typed or cut anywhere', () => {
  const typed = fc.constantFrom('', '%', '@', '"', '}', '{', '\n', ':', ',', '(', '!', '/*', ' 9:');
  const edit = fc.record({ at: fc.nat(), cut: fc.nat(30), text: typed });
  const property = fc.property(fc.constantFrom(...SAMPLES.map(printed)), edit, (text, change) => {
    const { service } = atCursor(text);
    const start = change.at % text.length;
    const edits = [{ start, end: start + change.cut, text: change.text }];
    service.change(edits);
    service.hover(start);
    service.complete(start);
    service.fixes(start);
    service.rename(start, 'other');
    service.folds();
    const damaged = applyEdits(text, edits);
    expect(formatted(damaged).replace(/\s/g, '')).toBe(damaged.replace(/\s/g, ''));
  });
  fc.assert(property, { seed: 9, numRuns: 80 });
});
