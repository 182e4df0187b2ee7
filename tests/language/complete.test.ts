import { expect, test } from 'vitest';
import { atCursor, errorsIn, inFunction } from './at-cursor';

function suggested(marked: string) {
  const { service, offset } = atCursor(marked);
  return service.complete(offset)?.suggestions.map(({ text }) => text) ?? [];
}

const diamond = (line: string) =>
  inFunction(
    'entry:',
    '%top = add i32 %a, 1',
    'br i1 true, label %left, label %join',
    'left:',
    '%side = add i32 %a, 2',
    'br label %join',
    'join:',
    line,
    '%below = add i32 %a, 3',
    'ret i32 %below',
  );

test('values are those of the right type whose definitions dominate, nearest first', () => {
  expect(suggested(diamond('%x = add i32 %‸'))).toEqual(['%top', '%a']);
  expect(suggested(diamond('%x = add i32 1, %t‸o'))).toEqual(['%top', '%a']);
  expect(suggested(diamond('store i32 0, ptr ‸'))).toEqual(['%p', 'null', 'poison']);
});

test('a phi may take a value from anywhere, and then a block', () => {
  expect(suggested(diamond('%x = phi i32 [ %‸'))).toContain('%side');
  expect(suggested(diamond('%x = phi i32 [ 0, %‸'))).toEqual(['%entry', '%left', '%join']);
});

test('a branch is offered every block but the entry', () => {
  expect(suggested(diamond('br label %‸\nlast:'))).toEqual(['%left', '%join', '%last']);
});

test('opcodes start an instruction, and flags, predicates and types follow', () => {
  expect(suggested(diamond('%x = ad‸'))).toContain('add');
  expect(suggested(diamond('st‸'))).toContain('store');
  expect(suggested(diamond('%x = add nuw ‸')).slice(0, 2)).toEqual(['nsw', 'i1']);
  expect(suggested(diamond('%x = icmp ‸'))).toContain('slt');
  expect(suggested(diamond('%x = icmp ‸'))).not.toContain('olt');
  expect(suggested(`%pair = type { i8 }\n${diamond('%x = alloca %‸')}`)).toEqual(['%pair']);
});

test('after @ come the globals, then intrinsics that need no declaration', () => {
  const text = diamond('%x = call i32 @‸(i32 %a, i32 1)');
  expect(suggested(text)[0]).toBe('@f');
  expect(suggested(text)).toContain('@llvm.umax');
  expect(errorsIn(text.replace('@‸', '@llvm.umax'))).toEqual([]);
});

test('outside a body come definitions, types and attributes', () => {
  expect(suggested('de‸')).toContain('define');
  expect(suggested('declare void @f(‸')).toContain('ptr');
  expect(suggested('declare void @f(ptr no‸')).toContain('noalias');
  expect(suggested('declare void @f(ptr) no‸')).toContain('nounwind');
});

test.each(['; a‸', '%x = add i32 1‸', '%ne‸', 'call void asm "a‸', 'call void asm "a‸ b", ""()'])(
  'nothing is suggested in %s',
  (line) => expect(suggested(diamond(line))).toEqual([]),
);
