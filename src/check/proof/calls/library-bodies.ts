/**
 * Functions of the C library, written in LLVM IR so that a proof can follow a call into them.
 * `INT` and `SIZE` stand for the target's `int` and `size_t`, and `ARG` for the first parameter's type.
 */
import { intTypeOf, sizeTypeOf, type LibraryName } from '../../../core/facts/library';
import type { IRFunction } from '../../../core/ir/function';
import { SourceText } from '../../../core/support/diagnostic';
import { present } from '../../../core/support/invariant';
import { parseModule } from '../../../core/syntax/parse-module';
import { typeText } from '../../../core/syntax/print/types';

/** A loop over `%i` from 0, which goes to `%done` when it reaches `limit`, if there is one. */
function scan(limit: string | undefined, body: string): string {
  return `br label %loop
  loop:
    %i = phi SIZE [ 0, %entry ], [ %next, %again ]
    %next = add SIZE %i, 1
    %end = ${limit ? `icmp eq SIZE %i, ${limit}` : 'or i1 false, false'}
    br i1 %end, label %done, label %body
  body:
    ${body}
  again:
    br label %loop
  done:`;
}

const byteAt = (name: string, pointer: string, index = '%i'): string =>
  `%${name}.at = getelementptr i8, ptr ${pointer}, SIZE ${index}
   %${name} = load i8, ptr %${name}.at`;

const UNTIL_NUL = '%nul = icmp eq i8 %c, 0\nbr i1 %nul, label %done, label %again';

const length = (limit?: string): string => scan(limit, `${byteAt('c', '%s')}\n${UNTIL_NUL}`);

const DIFFERENCE = `${byteAt('a', '%s')}
    ${byteAt('b', '%t')}
    %wa = zext i8 %a to INT
    %wb = zext i8 %b to INT
    %d = sub INT %wa, %wb`;

/** Any number with the sign of `%r`, which is all that C says of a comparison's result. */
const SAME_SIGN = `%any = freeze INT poison
    %want = call i2 @llvm.scmp(INT %r, INT 0)
    %have = call i2 @llvm.scmp(INT %any, INT 0)
    %fits = icmp eq i2 %want, %have
    %picked = select i1 %fits, INT %any, INT %r
    ret INT %picked`;

const ANY_NONZERO = `%any = freeze INT poison
    %is = icmp ne INT %r, 0
    %fits = icmp ne INT %any, 0
    %some = select i1 %fits, INT %any, INT 1
    %picked = select i1 %is, INT %some, INT 0
    ret INT %picked`;

const compareStrings = (limit?: string): string => {
  const body = `${DIFFERENCE}
    %same = icmp eq i8 %a, %b
    %more = icmp ne i8 %a, 0
    %on = and i1 %same, %more
    br i1 %on, label %again, label %done`;
  return `${scan(limit, body)}\n%r = phi INT [ 0, %loop ], [ %d, %body ]\n${SAME_SIGN}`;
};

/** It may read all the bytes, and poison in any spoils the result. It goes from last to first. */
const COMPARE_BYTES = `br label %loop
  loop:
    %left = phi SIZE [ %n, %entry ], [ %i, %body ]
    %r = phi INT [ 0, %entry ], [ %first, %body ]
    %end = icmp eq SIZE %left, 0
    br i1 %end, label %done, label %body
  body:
    %i = sub SIZE %left, 1
    ${DIFFERENCE}
    %twice = shl INT %d, 1
    %weighed = add INT %twice, %r
    %first = call INT @llvm.scmp(INT %weighed, INT 0)
    br label %loop
  done:`;

const search = (index: string, limit: string | undefined, next: string): string => {
  const body = `%back = sub SIZE ${limit ?? 0}, %next
    ${byteAt('c', '%s', index)}
    %hit = icmp eq i8 %c, %wanted
    br i1 %hit, label %found, label %missed
  found:
    ret ptr %c.at
  missed:
    ${next}`;
  return `%wanted = trunc INT %k to i8\n${scan(limit, body)}\nret ptr null`;
};

const copy = (size: string, intrinsic = 'memcpy'): string =>
  `call void @llvm.${intrinsic}(ptr %d, ptr %s, SIZE ${size}, i1 false)`;

const fill = (to: string, byte: string, size: string): string =>
  `call void @llvm.memset(ptr ${to}, i8 ${byte}, SIZE ${size}, i1 false)`;

const past = (size: string): string => `%past = getelementptr i8, ptr %d, SIZE ${size}`;

const ABSOLUTE = 'ARG @f(ARG %x) {\n%r = call ARG @llvm.abs(ARG %x, i1 true)\nret ARG %r';

const FIRST_SET = `INT @f(ARG %x) {
    %zeros = call ARG @llvm.cttz(ARG %x, i1 false)
    %wide = zext ARG %zeros to i128
    %count = trunc i128 %wide to INT
    %position = add INT %count, 1
    %none = icmp eq ARG %x, 0
    %r = select i1 %none, INT 0, INT %position
    ret INT %r`;

const isWithin = (first: number, count: number): string => `INT @f(INT %c) {
    %offset = sub INT %c, ${first}
    %in = icmp ult INT %offset, ${count}
    %r = zext i1 %in to INT
    ${ANY_NONZERO}`;

const BODIES: Partial<Record<LibraryName, string>> = {
  strlen: `SIZE @f(ptr %s) {\n${length()}\nret SIZE %i`,
  strnlen: `SIZE @f(ptr %s, SIZE %n) {\n${length('%n')}\nret SIZE %i`,
  strcmp: `INT @f(ptr %s, ptr %t) {\n${compareStrings()}`,
  strncmp: `INT @f(ptr %s, ptr %t, SIZE %n) {\n${compareStrings('%n')}`,
  memcmp: `INT @f(ptr %s, ptr %t, SIZE %n) {\n${COMPARE_BYTES}\n${SAME_SIGN}`,
  bcmp: `INT @f(ptr %s, ptr %t, SIZE %n) {\n${COMPARE_BYTES}\n${ANY_NONZERO}`,
  memchr: `ptr @f(ptr %s, INT %k, SIZE %n) {\n${search('%i', '%n', 'br label %again')}`,
  memrchr: `ptr @f(ptr %s, INT %k, SIZE %n) {\n${search('%back', '%n', 'br label %again')}`,
  strchr: `ptr @f(ptr %s, INT %k) {\n${search('%i', undefined, UNTIL_NUL)}`,
  strcpy: `ptr @f(ptr %d, ptr %s) {\n${length()}\n${copy('%next')}\nret ptr %d`,
  stpcpy: `ptr @f(ptr %d, ptr %s) {\n${length()}\n${copy('%next')}\n${past('%i')}\nret ptr %past`,
  strncpy: `ptr @f(ptr %d, ptr %s, SIZE %n) {\n${length('%n')}\n${copy('%i')}\n${past('%i')}
    %left = sub SIZE %n, %i
    ${fill('%past', '0', '%left')}
    ret ptr %d`,
  memcpy: `ptr @f(ptr %d, ptr %s, SIZE %n) {\n${copy('%n')}\nret ptr %d`,
  mempcpy: `ptr @f(ptr %d, ptr %s, SIZE %n) {\n${copy('%n')}\n${past('%n')}\nret ptr %past`,
  memmove: `ptr @f(ptr %d, ptr %s, SIZE %n) {\n${copy('%n', 'memmove')}\nret ptr %d`,
  bcopy: `void @f(ptr %s, ptr %d, SIZE %n) {\n${copy('%n', 'memmove')}\nret void`,
  memset: `ptr @f(ptr %d, INT %k, SIZE %n) {
    %byte = trunc INT %k to i8
    ${fill('%d', '%byte', '%n')}
    ret ptr %d`,
  bzero: `void @f(ptr %d, SIZE %n) {\n${fill('%d', '0', '%n')}\nret void`,
  abs: ABSOLUTE,
  labs: ABSOLUTE,
  llabs: ABSOLUTE,
  ffs: FIRST_SET,
  ffsl: FIRST_SET,
  ffsll: FIRST_SET,
  toascii: 'INT @f(INT %c) {\n%r = and INT %c, 127\nret INT %r',
  isascii: isWithin(0, 128),
  isdigit: isWithin(48, 10),
};

const parsed = new Map<string, IRFunction>();

export function hasLibraryBody(name: LibraryName | undefined): name is LibraryName {
  return name !== undefined && name in BODIES;
}

export function libraryBody(name: LibraryName, declaration: IRFunction): IRFunction {
  const { module, functionType } = declaration;
  const text = `define ${BODIES[name]?.replace('{\n', '{\nentry:\n')}\n}`
    .replaceAll('INT', typeText(intTypeOf(module)))
    .replaceAll('SIZE', typeText(sizeTypeOf(module)))
    .replaceAll('ARG', typeText(functionType.parameters[0]));
  const body =
    parsed.get(text) ??
    present(parseModule(new SourceText(text), name).module, `the body of ${name}`).definitions[0];
  parsed.set(text, body);
  return body;
}
