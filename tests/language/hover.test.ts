import { describe, expect, test } from 'vitest';
import { ATTRIBUTES, CAPTURE_COMPONENTS, FLOAT_CLASSES } from '../../src/core/ir/attribute-table';
import { CALLING_CONVENTIONS } from '../../src/core/ir/calling-conventions';
import { FLAG_KEYWORDS } from '../../src/core/ir/flags';
import { LINKAGES } from '../../src/core/ir/globals';
import { INTRINSICS } from '../../src/core/ir/intrinsics';
import { ACCESS_NAMES, MEMORY_LOCATIONS } from '../../src/core/ir/memory-effects';
import { ATOMIC_OPERATIONS, OPCODES, ORDERINGS } from '../../src/core/ir/opcodes';
import { FLOAT_FORMATS } from '../../src/core/numeric/float';
import { FLOAT_PREDICATES } from '../../src/core/numeric/float-arithmetic';
import { INTEGER_PREDICATES } from '../../src/core/numeric/integer';
import { OLD_MEMORY_ATTRIBUTES } from '../../src/core/syntax/upgrade/attributes';
import { INTRINSIC_NOTES } from '../../src/language/glossary/intrinsics';
import { atCursor, inFunction } from './at-cursor';

function hoverOn(marked: string) {
  const { service, offset } = atCursor(marked);
  return service.hover(offset);
}

const notesOn = (marked: string) => hoverOn(marked)?.notes.join('\n') ?? '';

describe('on a value', () => {
  const MASKED = ['%m = and i32 %a, 12', '%n = or i32 %m, 1', 'ret i32 %‸n'];

  test('gives its type, its definition and its known bits', () => {
    expect(hoverOn(inFunction(...MASKED))?.code).toBe('i32 %n\n%n = or i32 %m, 1');
    expect(notesOn(inFunction(...MASKED))).toContain('`00000000 00000000 00000000 0000??01`');
  });

  test('still does with an error elsewhere in the function', () => {
    expect(notesOn(inFunction('%oops = add i32 %a,', ...MASKED))).toContain('0000??01`');
  });

  test('knows intrinsics that are not declared, and !range', () => {
    const count = inFunction('%‸n = call i32 @llvm.ctpop.i32(i32 %a)', 'ret i32 %n');
    expect(notesOn(count)).toContain('from 0 to 32');
    const load = inFunction('%‸n = load i32, ptr %p, !range !0', 'ret i32 %n');
    expect(notesOn(`${load}!0 = !{i32 0, i32 4}`)).toContain('000000??`');
  });

  const guarded = (other: string) =>
    inFunction(
      '%small = icmp ult i32 %a, 8',
      'br i1 %small, label %check, label %no',
      'check:',
      'call void @llvm.assume(i1 %small)',
      'br label %yes',
      'yes:',
      'ret i32 %‸a',
      'no:',
      other,
    );

  test('uses what is assumed above a use, but only when all edges are known', () => {
    expect(notesOn(guarded('ret i32 0'))).toContain('00000???`');
    expect(notesOn(guarded('br label %yes'))).toContain('Known bits here: none');
    expect(notesOn(guarded('br labl %yes'))).not.toContain('Known bits');
  });

  test("keeps the user's names out of the Markdown", () => {
    const name = '%"<img onerror=x> [a](b)"';
    const hover = hoverOn(inFunction(`${name} = add i32 %a, 1`, `ret i32 ‸${name}`));
    expect(hover?.code).toContain(name);
    expect(hover?.notes.join()).not.toContain('img');
  });
});

describe('the range at a use', () => {
  const tested = (...rest: string[]) =>
    inFunction(
      'entry:',
      '%small = icmp ult i32 %a, 10',
      'br i1 %small, label %yes, label %no',
      ...rest,
    );

  test('comes with the branch that implies it', () => {
    const hover = hoverOn(tested('yes:', 'ret i32 %‸a', 'no:', 'ret i32 %a'));
    expect(hover?.notes).toContain('Value here: from 0 to 9');
    expect(hover?.notes.join()).toContain('0000????`');
    expect(hover?.evidence?.split('\n')).toEqual([
      '; because on line 4 %small was true',
      '%small = icmp ult i32 %a, 10',
      'br i1 %small, label %yes, label %no',
    ]);
    expect(hoverOn(tested('yes:', 'ret i32 %a', 'no:', 'ret i32 %‸a'))?.evidence).toContain(
      'was false',
    );
  });

  test('is unknown where both ways meet', () => {
    expect(notesOn(tested('yes:', 'br label %no', 'no:', 'ret i32 %‸a'))).not.toContain('Value');
  });

  test('follows from the test of an operand', () => {
    const hover = hoverOn(tested('yes:', '%‸b = add i32 %a, 5', 'ret i32 %b', 'no:', 'ret i32 0'));
    expect(hover?.notes).toContain('Value: from 5 to 14');
    expect(hover?.evidence).toContain('%small was true');
  });

  test("is that of its own edge, for a phi's operand", () => {
    const joined = (entries: string) =>
      notesOn(tested('yes:', 'br label %no', 'no:', `%r = phi i32 ${entries}`, 'ret i32 %r'));
    expect(joined('[ %‸a, %yes ], [ %a, %entry ]')).toContain('from 0 to 9');
    expect(joined('[ %a, %yes ], [ %‸a, %entry ]')).toContain('from 10 to 4294967295');
  });

  test('knows of switches, and of pointers that are not null', () => {
    const cases = inFunction(
      'switch i32 %a, label %no [',
      'i32 3, label %yes ]',
      'yes:',
      'ret i32 %‸a',
      'no:',
      'ret i32 0',
    );
    expect(hoverOn(cases)?.evidence).toContain('the switch went to %yes');
    const pointer = inFunction(
      '%none = icmp eq ptr %p, null',
      'br i1 %none, label %no, label %yes',
      'yes:',
      '%v = load i32, ptr %‸p',
      'ret i32 %v',
      'no:',
      'ret i32 0',
    );
    expect(notesOn(pointer)).toContain('Value here: not null');
  });
});

test('a block lists its predecessors, and a global shows its definition', () => {
  const text = inFunction('entry:', 'br label %exit', 'exit:', '%r = call i32 @f()', 'ret i32 %r');
  expect(hoverOn(text.replace('%exit', '%‸exit'))?.code).toBe('label %exit  ; preds = %entry');
  expect(hoverOn(text.replace('@f()', '@‸f()'))?.code).toMatch(/^define i32 @f\(.*%p\)$/);
});

test('an intrinsic says what it does, whichever overload is called', () => {
  expect(notesOn(inFunction('%n = call i32 @‸llvm.ctpop.i32(i32 %a)'))).toContain(
    'bits that are set',
  );
  expect(Object.keys(INTRINSIC_NOTES).filter((name) => !INTRINSICS.has(`llvm.${name}`))).toEqual(
    [],
  );
});

describe('on a keyword', () => {
  test.each([
    ['%x = WORD', [...OPCODES.keys()]],
    ['%x = add WORD', [...FLAG_KEYWORDS.keys()]],
    ['%x = icmp WORD', INTEGER_PREDICATES],
    ['%x = fcmp nnan WORD', FLOAT_PREDICATES],
    ['%x = atomicrmw volatile WORD', ATOMIC_OPERATIONS],
    ['fence WORD', ORDERINGS],
    ['%x = alloca WORD', Object.values(FLOAT_FORMATS).map(({ name }) => name)],
    ['call void @g() WORD', [...ATTRIBUTES.keys(), ...OLD_MEMORY_ATTRIBUTES.keys(), 'nocapture']],
    ['call void @g() memory(WORD)', ACCESS_NAMES],
    ['call void @g() memory(WORD: read)', MEMORY_LOCATIONS.filter((name) => name !== 'other')],
    ['call void @g(ptr captures(WORD) %p)', [...CAPTURE_COMPONENTS.keys(), 'none']],
    ['call void @g(float nofpclass(WORD) %x)', [...FLOAT_CLASSES.keys()]],
    ['call WORD void @g()', [...CALLING_CONVENTIONS.keys()].map((name) => name.split('(')[0])],
    ['} @g = WORD global', LINKAGES],
  ])('explains every word that the parser takes in %s', (line, words) => {
    const isExplained = (word: string) =>
      notesOn(inFunction(line.replace('WORD', `‸${word}`))).startsWith(`**${word}**: `);
    expect(words.length).toBeGreaterThan(3);
    expect(words.filter((word) => !isExplained(word))).toEqual([]);
  });

  test('tells the meanings of a word apart by its place', () => {
    expect(notesOn(inFunction('%c = icmp ‸ult i32 %a, 1'))).toContain('unsigned');
    expect(notesOn(inFunction('%c = fcmp ‸ult double %d, 1.0'))).toContain('NaN');
    expect(notesOn(inFunction('cmpxchg ‸weak ptr %p'))).toContain('may fail');
    expect(notesOn('@g = ‸weak global i8 0')).toContain('linker');
    expect(hoverOn(inFunction('‸constructor'))).toBeUndefined();
    expect(hoverOn(inFunction('ret i32 0 ; ‸add'))).toBeUndefined();
  });
});
