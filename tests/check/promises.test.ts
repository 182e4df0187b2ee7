/** Each promise binds both sides: a target that breaks it is refuted, and one that uses it is not. */
import { describe, expect, test } from 'vitest';
import { tested } from './pairs';

const TYPES = `!0 = !{!"root"}; !1 = !{!"int", !0}; !2 = !{!"float", !0}; !3 = !{!1, !1, i64 0}; !4 = !{!2, !2, i64 0}`;
const SCOPES = `!0 = distinct !{!0}; !1 = distinct !{!1, !0}; !2 = !{!1}`;
const PERSONALITY = 'declare i32 @eh(...); declare void @g(); declare void @note(i8) nounwind';
const PAD = '%e = landingpad { ptr, i32 } cleanup';
const SPIN = 'br label %l; l:; br i1 %c, label %l, label %d';
const FLUSH = '"denormal-fp-math"="preserve-sign,preserve-sign"';

describe('a target that breaks a promise is refuted', () => {
  test.each([
    [
      'against noalias',
      'define i8 @f(ptr «|noalias» %p, ptr %q) {; store i8 1, ptr %q; %r = load i8, ptr %p; ret i8 %r; }',
    ],
    ['against noalias', 'define «|noalias» ptr @f(ptr %p) {; ret ptr %p; }'],
    ['not to capture', 'define ptr @f(ptr «|captures(none)» %p) {; ret ptr %p; }'],
    [
      '@g holds poison',
      '@g = global ptr null; define void @f(ptr «|captures(none)» %p) {; store ptr %p, ptr @g; ret void; }',
    ],
    [
      'keeps a pointer',
      'declare void @g(ptr); define void @f(ptr «|captures(none)» %p) {; call void @g(ptr %p); ret void; }',
    ],
    [
      'the captures that let',
      'define ptr @id(ptr «|captures(address, read_provenance)» %p) {; ret ptr %p; }; define void @f(ptr %p) {; %q = call ptr @id(ptr %p); store i8 0, ptr %q; ret void; }',
    ],
    [
      'against initializes',
      'define i8 @f(ptr «|initializes((0, 1))» %p) {; %r = load i8, ptr %p; store i8 0, ptr %p; ret i8 %r; }',
    ],
    [
      'holds undef',
      'define void @f(ptr dereferenceable(2) «|initializes((0, 2))» %p) {; store i8 0, ptr %p; ret void; }',
    ],
    [
      'against writeonly',
      'define i8 @f(ptr «|writeonly» %p) {; %r = load i8, ptr %p; ret i8 %r; }',
    ],
    ['holds poison', 'define void @f(ptr «|dead_on_return» %p) {; store i8 1, ptr %p; ret void; }'],
    ['against writable', 'define void @f(ptr dereferenceable(1) «|writable» %p) {; ret void; }'],
    ['promise of returned', 'define i8 @f(i8 «|returned» %x) {; ret i8 0; }'],
    [
      'the memory attribute',
      '@g = global i8 0; define i8 @f() «|memory(write)» {; %r = load i8, ptr @g; ret i8 %r; }',
    ],
    [
      'the memory attribute',
      'declare void @g(); define void @f() «|memory(argmem: readwrite)» {; call void @g(); ret void; }',
    ],
    [
      'printing has an effect',
      'declare i32 @putchar(i32); define void @f() «|memory(none)» {; call i32 @putchar(i32 65); ret void; }',
    ],
    [
      'the attributes of the call',
      'declare void @g(ptr); define void @f(ptr %p) {; call void @g(ptr «|readonly» %p); ret void; }',
    ],
    [
      'against nounwind',
      'declare void @g(); define void @f() «|nounwind» {; call void @g(); ret void; }',
    ],
    [
      'against willreturn',
      'declare void @g(); define void @f() «|willreturn» {; call void @g(); ret void; }',
    ],
    ['against willreturn', `define void @f(i1 %c) «|willreturn» {; ${SPIN}; d:; ret void; }`],
    [
      'against nofree',
      'declare void @free(ptr); define void @f(ptr %p) «|nofree» {; call void @free(ptr %p); ret void; }',
    ],
    [
      'against nosync',
      'define void @f(ptr %p) «|nosync» {; store atomic i8 0, ptr %p release, align 1; ret void; }',
    ],
    [
      'against norecurse',
      'define void @f(i1 %c) «|norecurse» {; br i1 %c, label %a, label %b; a:; call void @f(i1 false); ret void; b:; ret void; }',
    ],
    [
      'the tail marker',
      'define void @g(ptr %p) {; store i8 0, ptr %p; ret void; }; define void @f() {; %a = alloca i8; «|tail» call void @g(ptr %a); ret void; }',
    ],
    [
      'accessed as "int" and as "float"',
      `define i32 @f(ptr %p) {; store i32 1, ptr %p, !tbaa !3; %r = load i32, ptr %p, !tbaa «!3|!4»; ret i32 %r; }; ${TYPES}`,
    ],
    [
      'against !noalias',
      `define i8 @f(ptr %p, ptr %q) {; store i8 1, ptr %p«|, !alias.scope !2»; %r = load i8, ptr %q«|, !noalias !2»; ret i8 %r; }; ${SCOPES}`,
    ],
    [
      'is invariant',
      'define i8 @f(ptr %p) {; %r = load i8, ptr %p«|, !invariant.load !{}»; store i8 1, ptr %p; ret i8 %r; }',
    ],
    [
      '!callees',
      'declare void @g(); define void @f(ptr %p) {; call void %p()«|, !callees !{ptr @g}»; ret void; }',
    ],
    [
      'nnan meets a NaN',
      'declare nofpclass(nan) float @g(float); define float @f(float noundef %x) {; %r = call «|nnan» float @g(float %x); ret float %r; }',
    ],
  ])('%s: %s', (words, text) => {
    expect(tested(text)).toMatch(/^counterexample/);
    expect(tested(text)).toContain(words);
  });
});

describe('a target that does something else is refuted', () => {
  test.each([
    ['never ends', `define void @f(i1 noundef %c) {; «|${SPIN}; d:; »ret void; }`],
    [
      'calls @note(2)',
      `${PERSONALITY}; define void @f() personality ptr @eh {; invoke void @g() to label %a unwind label %b; a:; ret void; b:; ${PAD}; call void @note(i8 «1|2»); resume { ptr, i32 } %e; }`,
    ],
    [
      'at the end',
      `${PERSONALITY}; define void @f(ptr noalias %p) {; «store i8 1, ptr %p|»; call void @g(); store i8 2, ptr %p; ret void; }`,
    ],
    [
      'volatile store does not return',
      'define void @f(i1 %c) {; br i1 %c, label %a, label %b; a:; «store volatile i8 0, ptr null|»; unreachable; b:; ret void; }',
    ],
    [
      'does a volatile copy',
      'define void @f(ptr %p) {; call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 «true|false»); ret void; }',
    ],
    [
      'frees *%p',
      'declare void @g(ptr); define void @f(ptr %p) {; load i8, ptr %p; call void @g(ptr %p); «|load i8, ptr %p»; ret void; }',
    ],
    [
      '@h(), and writes to %a',
      'declare void @g(ptr); declare void @h(); define i8 @f() {; %a = alloca i64; call void @g(ptr %a); store i8 9, ptr %a; call void @h(); %r = load i8, ptr %a; ret i8 «%r|9»; }',
    ],
    [
      'when @g is called',
      'declare void @g(ptr); define void @f() {; %a = alloca ptr; %b = alloca i8; store ptr %b, ptr %a; store i8 «1|2», ptr %b; call void @g(ptr %a); ret void; }',
    ],
    [
      'calls @g(&%a + 1)',
      'declare void @g(ptr readnone); define void @f() {; %a = alloca i64; %b = getelementptr i8, ptr %a, i64 «0|1»; call void @g(ptr %b); ret void; }',
    ],
    [
      'does not return',
      'declare void @g() memory(none) nounwind; define void @f() {; «call void @g()|»; ret void; }',
    ],
    [
      'null pointer',
      'declare ptr @malloc(i64); define ptr @f() {; %p = call ptr @malloc(i64 1); «|store i8 0, ptr %p»; ret ptr %p; }',
    ],
    [
      'in another way',
      'declare void @g(i8); define void @f() {; call void @g(i8 «signext|zeroext» 1); ret void; }',
    ],
    [
      'calls @abs',
      'declare i32 @abs(i32); define i32 @f() {; «%r = call i32 @abs(i32 1) nobuiltin|%r = add i32 0, 1»; ret i32 %r; }',
    ],
    [
      'returns false',
      `define i1 @f() ${FLUSH} {; %r = «fcmp oeq float 0x36A0000000000000, 0.0|and i1 0, 0»; ret i1 %r; }`,
    ],
    [
      'the target returns',
      'define float @f(float noundef %x) {; %r = fdiv «|arcp» float %x, 3.0; ret float %r; }',
    ],
    [
      '%x = 0.0',
      'define float @f(float noundef %x) {; %r = «call float @llvm.experimental.constrained.fsub(float %x, float 0.0, metadata !"round.downward", metadata !"fpexcept.ignore")|fadd float %x, -0.0»; ret float %r; }',
    ],
    [
      'returns &(*%q)',
      'define ptr @f(ptr noundef %p, ptr noundef %q) {; %i = ptrtoint ptr %p to i64; %j = ptrtoint ptr %q to i64; %d = sub i64 %j, %i; %r = getelementptr i8, ptr %p, i64 %d; ret ptr «%r|%q»; }',
    ],
  ])('%s: %s', (words, text) => {
    expect(tested(text)).toMatch(/^counterexample/);
    expect(tested(text)).toContain(words);
  });
});

test.each([
  [
    '!tbaa',
    `define i32 @f(ptr %p, ptr %q) {; store i32 1, ptr %p, !tbaa !3; store i32 2, ptr %q, !tbaa !4; %r = load i32, ptr %p, !tbaa !3; ret i32 «%r|1»; }; ${TYPES}`,
  ],
  [
    'scopes',
    `define i8 @f(ptr %p, ptr %q) {; store i8 1, ptr %p, !alias.scope !2; store i8 2, ptr %q, !noalias !2; %r = load i8, ptr %p, !alias.scope !2; ret i8 «%r|1»; }; ${SCOPES}`,
  ],
  [
    'a scope that begins anew',
    `define void @f(ptr %p) {; «|call void @llvm.experimental.noalias.scope.decl(metadata !2)»; store i8 1, ptr %p«|, !alias.scope !2»; «|call void @llvm.experimental.noalias.scope.decl(metadata !2)»; store i8 2, ptr %p«|, !noalias !2»; ret void; }; ${SCOPES}`,
  ],
  [
    '!invariant.load',
    'declare void @g(); define i8 @f(ptr %p) {; %a = load i8, ptr %p, !invariant.load !{}; call void @g(); %b = load i8, ptr %p; ret i8 «%b|%a»; }',
  ],
  [
    'noalias across a call',
    'declare void @g() nounwind; define void @f(ptr noalias %p) {; «store i8 1, ptr %p|»; call void @g(); store i8 2, ptr %p; ret void; }',
  ],
  [
    'initializes',
    'declare void @g(ptr initializes((0, 4))) nounwind; define void @f(ptr noalias %p) {; «store i32 1, ptr %p|»; call void @g(ptr %p); ret void; }',
  ],
  [
    'dead_on_unwind',
    `${PERSONALITY}; define void @f(ptr noalias dead_on_unwind %p) {; «store i8 1, ptr %p|»; call void @g(); store i8 2, ptr %p; ret void; }`,
  ],
  ['sret', 'define void @f(ptr sret(i32) %p) {; store i32 0, ptr %p, align «1|4»; ret void; }'],
  ['mustprogress', `define void @f(i1 %c) mustprogress {; «${SPIN}; d:; |»ret void; }`],
  [
    'the attributes of a call',
    'declare void @g(); define void @f() {; «call void @g() memory(none) nounwind willreturn|»; ret void; }',
  ],
  [
    'nocreateundeforpoison',
    'declare i8 @g() nocreateundeforpoison; define i8 @f() {; %r = call i8 @g(); %s = freeze i8 %r; ret i8 «%s|%r»; }',
  ],
  [
    'a cleanup that does nothing',
    `${PERSONALITY}; define void @f() personality ptr @eh {; «invoke void @g() to label %a unwind label %b; b:; ${PAD}; resume { ptr, i32 } %e; a:|call void @g()»; ret void; }`,
  ],
  [
    'flushed denormals',
    `define i1 @f(float %x) ${FLUSH} {; %r = «call i1 @llvm.is.fpclass(float %x, i32 240)|fcmp oeq float %x, 0.0»; ret i1 %r; }`,
  ],
  [
    "fmin's choice of zero",
    'declare float @fminf(float, float); define float @f(float %x, float %y) {; %r = call «float @fminf|nsz float @llvm.minnum»(float %x, float %y); ret float %r; }',
  ],
  [
    'a copy in place of a local',
    'declare void @g(ptr noalias readonly captures(none)) memory(argmem: read, inaccessiblemem: readwrite); define void @f(ptr noalias noundef dereferenceable(8) %p) {; «%a = alloca i64; call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 8, i1 false)|»; call void @g(ptr «%a|%p»); ret void; }',
  ],
  [
    'merged constants',
    '«@a = private unnamed_addr constant i8 7|»; @b = private unnamed_addr constant i8 7; define ptr @f(i1 %c) {; %r = select i1 %c, ptr «@a|@b», ptr @b; ret ptr %r; }',
  ],
  [
    'a global that is never read',
    '@g = internal global i8 0; define void @f() {; «store i8 1, ptr @g|»; ret void; }',
  ],
  [
    'the size of what strcmp gives',
    'declare i32 @memcmp(ptr, ptr, i64); @a = constant i8 1; @b = constant i8 9; define i32 @f() {; %r = call i32 @memcmp(ptr @a, ptr @b, i64 1); ret i32 «%r|-1»; }',
  ],
  [
    'a copy made as an integer',
    'define void @f(ptr %p, ptr noalias %q) {; «call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 8, i1 false)|%v = load i64, ptr %p, align 1; store i64 %v, ptr %q, align 1»; %b = load i8, ptr %p; ret void; }',
  ],
  [
    'a copy made as an integer, which a declared function reads',
    'declare i8 @peek(ptr) memory(argmem: read); define i8 @f(i8 %x) {; %a = alloca i16; %b = alloca i16; %second = getelementptr i8, ptr %a, i64 1; store i8 1, ptr %a; store i8 %x, ptr %second; «call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 2, i1 false)|%v = load i16, ptr %a; store i16 %v, ptr %b»; %c = getelementptr i8, ptr %b, i64 1; store i8 2, ptr %c; %r = call i8 @peek(ptr %b); ret i8 %r; }',
  ],
  [
    'a call that only writes',
    'declare void @g(ptr) memory(write); declare void @h(); define void @f(ptr %p) {; call void @g(ptr %p); «call void @g(ptr %p)|»; call void @h(); ret void; }',
  ],
  [
    'a copy that the callee initializes',
    'declare void @g(ptr byval(i8) initializes((0, 1))); define void @f() {; %a = alloca i8; «store i8 1, ptr %a|»; call void @g(ptr byval(i8) %a); ret void; }',
  ],
  [
    'a masked store',
    'define void @f(ptr %p, <2 x i8> %v) {; «call void @llvm.masked.store(<2 x i8> %v, ptr %p, <2 x i1> <i1 true, i1 false>)|%e = extractelement <2 x i8> %v, i32 0; store i8 %e, ptr %p»; ret void; }',
  ],
  [
    'frexp and ldexp',
    'define float @f(float noundef nofpclass(nan inf) %x) {; %s = call { float, i32 } @llvm.frexp(float %x); %m = extractvalue { float, i32 } %s, 0; %e = extractvalue { float, i32 } %s, 1; %r = call float @llvm.ldexp(float %m, i32 %e); ret float «%x|%r»; }',
  ],
  [
    'a splice',
    'define <2 x i8> @f(<2 x i8> %a, <2 x i8> %b) {; %r = «call <2 x i8> @llvm.vector.splice.left(<2 x i8> %a, <2 x i8> %b, i32 1)|shufflevector <2 x i8> %a, <2 x i8> %b, <2 x i32> <i32 1, i32 2>»; ret <2 x i8> %r; }',
  ],
])('a target may rely on %s', (_, text) => {
  expect(tested(text)).toMatch(/^tested/);
});

test('poison from an argument is blamed on the argument', () => {
  const text = 'define i8 @f(i8 «|range(i8 0, 2)» %0) {; %2 = add i8 %0, 1; ret i8 %2; }';
  expect(tested(text)).toMatch(/returns poison\n +the argument %0 breaks its promise of range$/);
});
