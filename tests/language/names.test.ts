import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../src/language/spans';
import { atCursor, errorsIn, inFunction } from './at-cursor';

function linesOfMentions(marked: string) {
  const { service, offset, lineOf } = atCursor(marked);
  return service.mentions(offset)?.map(lineOf);
}

function lineOfDefinition(marked: string) {
  const { service, offset, lineOf } = atCursor(marked);
  const span = service.definition(offset);
  return span && lineOf(span);
}

function renamed(marked: string, name: string) {
  const { service, text, offset } = atCursor(marked);
  const edits = service.rename(offset, name);
  if ('refusal' in edits) return edits.refusal;
  const result = applyEdits(text, edits);
  expect(errorsIn(result)).toHaveLength(errorsIn(text).length);
  return result;
}

const TWINS = `%x = type { i32 }
@x = global %x zeroinitializer ; %x and @x
define i32 @f(i32 %x) {
  %slot = alloca %x
  store ptr @"x", ptr %slot
  ret i32 %x
}
define i32 @g(i32 %x) { ret i32 %x }
`;

describe('definitions and uses', () => {
  test('a type, a global and the locals of two functions may share a name', () => {
    expect(linesOfMentions(TWINS.replace('alloca %', 'alloca %‸'))).toEqual([1, 2, 4]);
    expect(linesOfMentions(TWINS.replace('@x', '@‸x'))).toEqual([2, 5]);
    expect(linesOfMentions(TWINS.replace('ret i32 %', 'ret i32 %‸'))).toEqual([3, 6]);
    expect(linesOfMentions(TWINS.replace('; %', '; %‸'))).toBeUndefined();
  });

  test('metadata, attribute groups and comdats have definitions', () => {
    const text = '$c = comdat any\ndefine void @f() #0 comdat($c) {\n  ret void, !k !7\n}\n';
    const whole = `${text}attributes #0 = { cold }\n!7 = !{}\n`;
    expect(lineOfDefinition(whole.replace('($', '($‸'))).toBe(1);
    expect(lineOfDefinition(whole.replace('#', '#‸'))).toBe(5);
    expect(lineOfDefinition(whole.replace('!7', '!‸7'))).toBe(6);
  });

  test.each([
    '%b = add i32 %a,',
    '%b = frobnicate i32 %a',
    '%b = call i32 @"unclosed(i32 %a)',
    '%b = add i32 %a, §',
    '%b = call i32 @g(i32 %a, [',
    '%b =',
  ])('names resolve in, below and after a function with %s', (broken) => {
    const text = inFunction(broken, '%c = add i32 %b, 1', 'ret i32 %c');
    expect(lineOfDefinition(text.replace('i32 %b', 'i32 %‸b'))).toBe(2);
    expect(lineOfDefinition(text.replace('ret i32 %c', 'ret i32 %‸c'))).toBe(3);
    expect(lineOfDefinition(`${text}define i8 @"h"(i8 %c) {\n  ret i8 %‸c\n}`)).toBe(6);
  });

  test('a broken header or a missing brace costs only itself', () => {
    expect(lineOfDefinition('define i32 @f(i32 %a, i3x %b {\n  ret i32 %‸a\n}')).toBe(1);
    const open = 'define void @f() {\n  call void @‸g()\n\ndefine void @g() {\n  ret void\n}';
    expect(lineOfDefinition(open)).toBe(4);
  });

  test('a type that contains itself does not hang the reader', () => {
    const text = `%t = type { %t }\n${inFunction('%s = alloca %t', '%v = load %t, ptr %‸s')}`;
    expect(lineOfDefinition(text)).toBe(3);
  });

  test('Machine IR and logs get no answers', () => {
    const dump = `; *** IR Dump After A on f ***\n${inFunction('ret i32 %a')}`;
    const machine = 'name: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $vgpr0\n    S_NOP %‸0\n';
    for (const marked of [machine, dump + dump.replace('ret i32 %', 'ret i32 %‸')]) {
      const { service, offset } = atCursor(marked);
      const answers = [service.hover(offset), service.complete(offset), service.outline()];
      expect(answers).toEqual([undefined, undefined, undefined]);
      expect(service.format()).toHaveProperty('refusal');
      expect(service.rename(offset, 'b')).toHaveProperty('refusal');
    }
  });
});

describe('rename', () => {
  test('changes one of several things with the same name, and no comment', () => {
    expect(renamed(TWINS.replace('%x', '%‸x'), 'pair')).toBe(
      TWINS.replace('%x =', '%pair =').replace(/(global|alloca) %x/g, '$1 %pair'),
    );
  });

  test.each([
    ['b', '%b'],
    ['%b', '%b'],
    ['a b', '%"a b"'],
    ['"7"', '%"7"'],
    ['1st', '%"1st"'],
    ['say "é"', '%"say \\22\\C3\\A9\\22"'],
  ])('%s is written %s', (typed, written) => {
    const text = inFunction('%‸x = add i32 %a, 1', 'ret i32 %x');
    expect(renamed(text, typed)).toBe(text.replace(/%‸?x/g, written));
  });

  test.each([
    ['wide', 'already has a %wide'],
    ['exit', 'already has a %exit'],
    ['', 'empty'],
    ['12', 'not a number'],
    ['x'.repeat(2000), 'at most'],
  ])('refuses a bad name (%#)', (typed, reason) => {
    expect(renamed(inFunction('br label %exit', 'exit:', 'ret i32 %‸a'), typed)).toContain(reason);
  });

  test('refuses a clash of globals, and to make or unmake an intrinsic', () => {
    const text = 'declare void @f()\ndeclare void @llvm.trap()\n@g = global i8 0';
    expect(renamed(text.replace('@f', '@‸f'), 'g')).toContain('already has a @g');
    expect(renamed(text.replace('@f', '@‸f'), 'llvm.f')).toContain("LLVM's");
    expect(renamed(text.replace('@l', '@‸l'), 'h')).toContain('by its name');
  });

  test('a label changes in branches, block addresses and lists of predecessors', () => {
    const text = `@to = global ptr blockaddress(@f, %mid)
define void @f() {
  br label %mid
m‸id:
  br label %last
last:  ; preds = %mid
  ret void
}`;
    expect(renamed(text, 'a b')).toBe(text.replace(/m‸?id/g, '"a b"'));
  });

  const NUMBERED = `define i32 @f(i32 %0) {
  br label %2
2:
  %3 = phi i32 [ %0, %1 ]
  ret i32 %3
}`;

  test('naming a numbered value moves the unwritten numbers after it', () => {
    expect(renamed(NUMBERED.replace('%0', '%‸0'), 'n')).toContain('[ %n, %0 ]');
  });

  test('naming a block that has no label writes one', () => {
    expect(renamed(NUMBERED.replace('%1', '%‸1'), 'entry')).toContain('{\nentry:\n  br');
  });

  test('a function keeps the comdat that had its name', () => {
    const text = '$f = comdat any\ndefine void @‸f() comdat {\n  ret void\n}';
    expect(renamed(text, 'g')).toContain('@g() comdat($f) {');
  });
});
