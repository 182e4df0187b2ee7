import { expect, test } from 'vitest';
import { SourceText } from '../../src/core/support/diagnostic';
import { loadModule } from '../../src/core/verify/load';
import { applyEdits } from '../../src/language/spans';
import { atCursor, errorsIn, inFunction } from './at-cursor';

/** The fixes on offer where the parser puts its error, as the texts that they lead to. */
function fixedTexts(text: string) {
  const [{ line, column }] = loadModule(new SourceText(text), '').diagnostics;
  const above = text.split('\n').slice(0, line - 1);
  const offset = above.reduce((sum, { length }) => sum + length + 1, column - 1);
  return (atCursor(text).service.fixes(offset) ?? []).map(({ edits }) => applyEdits(text, edits));
}

/** The errors left by the fix that writes `wanted`, or nothing if no fix does. */
function errorsAfterFix(text: string, wanted: string) {
  const fixed = fixedTexts(text).find((result) => result.includes(wanted));
  return fixed === undefined ? undefined : errorsIn(fixed);
}

test.each([
  ['%x = ad i32 %a, 1', '= add i32'],
  ['%x = div i32 %a, 2', '= sdiv i32'],
  ['%x = add double %d, 1.0', '= fadd double'],
  ['%x = icmp lt i32 %a, 1', 'icmp slt'],
  ['%x = add int %a, 1', 'add i32'],
  ['%x = add i64 %wdie, 1', 'i64 %wide, 1'],
  ['%x = add i32 a, 1', '%a, 1'],
  ['x = add i32 %a, 1', '%x = add'],
  ['%x = add i32 %a 1', '%a, 1'],
  ['%x = add i32 %a, 1,', '%a, 1\n'],
  ['%x = add i32 %a, i32 1', '%a, 1'],
  ['%x = add %a, 1', 'add i32 %a'],
  ['%x = add i32 %wide, 1', 'add i64'],
  ['%x = fadd double %d, 1', '%d, 1.0'],
  ['store ptr 0, ptr %p', 'ptr null'],
  ['store i32 %a, %p', '%a, ptr %p'],
  ['%x = store i32 %a, ptr %p', '\n  store'],
  ['%x = load i32, ptr* %p', 'ptr %p\n'],
  ['%x = load i32* %p', 'load i32, ptr %p'],
  ['%x = getelementptr inbounds [2 x i8]* %p, i32 0, i32 1', '[2 x i8], ptr %p'],
  ['%x = call i8 @g(i32 %a, ptr %p)', 'declare i8 @g(i32, ptr)'],
  ['%x = load i16, ptr @count', '@count = external global i16'],
  ['%x = call i32 @llvm.ctpo.i32(i32 %a)', '@llvm.ctpop.i32'],
  ['%x = call i32 @ff()', '@f()'],
  ['%x = getelementptr %pair, ptr %p', '%pair = type {}'],
  ['%x = load i32, ptr %p, !tbaa !3', 'ptr %p\n'],
  ['%x = add i64 1, mul (i64 ptrtoint (ptr @f to i64), i64 2)', '= mul i64'],
  ['%x =\u00a0add i32 %a, 1', '%x = add'],
])('%s becomes %s', (line, wanted) => {
  expect(errorsAfterFix(inFunction(line, 'ret i32 0'), wanted)).toEqual([]);
});

test('misnumbered values are renumbered, and each use follows its own definition', () => {
  const text = inFunction(
    '%1 = add i32 %a, 1',
    '%1 = mul i32 %1, 2',
    '%2 = sub i32 %1, 3',
    'ret i32 %2',
  );
  expect(
    errorsAfterFix(
      text,
      '%1 = add i32 %a, 1\n  %2 = mul i32 %1, 2\n  %3 = sub i32 %2, 3\n  ret i32 %3',
    ),
  ).toEqual([]);
});

test('a value may have taken the number of the entry block', () => {
  const text = inFunction(
    '%0 = add i32 %a, 1',
    'br label %b',
    'b:',
    '%1 = phi i32 [ %0, %0 ]',
    'ret i32 %1',
  );
  expect(errorsAfterFix(text, '%2 = phi i32 [ %1, %0 ]')).toEqual([]);
});

test('a name that is assigned twice gets a new one from there on', () => {
  const text = inFunction('%x = add i32 %a, 1', '%x = mul i32 %x, 2', 'ret i32 %x');
  expect(errorsAfterFix(text, '%x.1 = mul i32 %x, 2\n  ret i32 %x.1')).toEqual([]);
});

test('a block gets its missing terminator', () => {
  expect(
    errorsAfterFix(
      inFunction('%x = add i32 %a, 1 ; why', 'next:', 'ret i32 %x'),
      'why\n  br label %next',
    ),
  ).toEqual([]);
  expect(errorsAfterFix(inFunction('%x = add i32 %a, 1'), 'ret i32 %x\n}')).toEqual([]);
});

test('a branch gets its block, its label or the right spelling', () => {
  expect(errorsAfterFix(inFunction('br label %exit'), 'exit:\n  unreachable')).toEqual([]);
  expect(errorsAfterFix(inFunction('br %exit', 'exit:', 'ret i32 0'), 'br label %exit')).toEqual(
    [],
  );
  expect(
    errorsAfterFix(inFunction('br label %exti', 'exit:', 'ret i32 0'), 'br label %exit'),
  ).toEqual([]);
});

test('a function gets its closing brace', () => {
  const open = 'define void @f() {\n  ret void\n';
  expect(errorsAfterFix(open, 'ret void\n}')).toEqual([]);
  expect(errorsAfterFix(`${open}\ndeclare void @g()\n`, 'ret void\n}')).toEqual([]);
});

test('a string gets its true length', () => {
  expect(errorsAfterFix('@s = constant [5 x i8] c"hello\\00"', '[6 x i8]')).toEqual([]);
});

test('a guess that the parser refuses is not offered', () => {
  expect(fixedTexts(inFunction('%x = add i32 %a, ]', 'ret i32 0'))).toEqual([]);
});
