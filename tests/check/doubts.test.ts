/** A guess excuses the differences that it can cause, and no others. */
import { expect, test } from 'vitest';
import { tested } from './pairs';

const SINE = '%s = call double @llvm.sin(double 1.0)';
const ADDRESS = '%a = alloca i8; %n = ptrtoint ptr %a to i64';
const PRINT =
  'declare i32 @putchar(i32); declare i32 @strcmp(ptr, ptr); @a = constant [2 x i8] c"a\\00"; @z = constant [2 x i8] c"z\\00"';
const ORDER = '%o = call i32 @strcmp(ptr @a, ptr @z)';

test.each([
  ['the precision of sin', `define double @f() {; ${SINE}; ret double «%s|0.5»; }`],
  [
    'the precision of sin',
    `define void @f(ptr %p) {; ${SINE}; %t = alloca double; store double %s, ptr %t; %u = load double, ptr %t; store double «%u|0.5», ptr %p; ret void; }`,
  ],
  [
    'the precision of sin',
    `define double @id(double %x) {; ret double %x; }; define double @f() {; ${SINE}; br label %b; b:; %p = phi double [ %s, %0 ]; %r = call double @id(double %p); ret double «%r|0.5»; }`,
  ],
  [
    'the address of a local',
    `define i8 @f() {; ${ADDRESS}; %c = icmp eq i64 %n, 64; br i1 %c, label %x, label %y; x:; ret i8 1; y:; ret i8 «2|1»; }`,
  ],
  [
    'beyond its sign',
    `${PRINT}; define void @f() {; ${ORDER}; %c = sub i32 0, %o; call i32 @putchar(i32 «%c|1»); ret void; }`,
  ],
  [
    'what LLVM knows of @strtod',
    'declare double @strtod(ptr, ptr); define double @f(ptr %p) {; %r = call double @strtod(ptr %p, ptr null); ret double «%r|1.0»; }',
  ],
  ['the source never ends', 'define void @f() {; «br label %l; l:; br label %l|ret void»; }'],
  [
    'still running',
    'define void @f() {; «|br label %l; l:; %i = phi i64 [ 0, %0 ], [ %j, %l ]; %j = add i64 %i, 2; %c = icmp eq i64 %j, 1; br i1 %c, label %d, label %l; d:; »ret void; }',
  ],
  [
    'less strictly',
    'define void @f(ptr %p) {; store atomic i8 0, ptr %p «release|monotonic», align 1; ret void; }',
  ],
  [
    'against captures',
    'define i64 @f(ptr «|captures(none)» %p) {; %n = ptrtoint ptr %p to i64; ret i64 %n; }',
  ],
  [
    'never mentions',
    'declare void @g() memory(none) willreturn; define void @f() {; «call void @g()|»; ret void; }',
  ],
])('runs that differ under a doubt are unknown, and are shown: %s', (words, text) => {
  const verdict = tested(text);
  expect(verdict).toMatch(/^unknown: [^]*\nsource: [^]*\ntarget: /);
  expect(verdict).toContain(words);
});

test.each([
  ['another value', `define i8 @f(ptr %p) {; ${SINE}; store double %s, ptr %p; ret i8 «1|2»; }`],
  [
    'other bytes',
    `define void @f(ptr %p) {; ${ADDRESS}; store i64 %n, ptr %p; store i8 «1|2», ptr %p; ret void; }`,
  ],
  ['poison', `define double @f() {; ${SINE}; ret double «%s|poison»; }`],
  ['undef', 'define i32 @f() {; %r = freeze i32 undef; ret i32 «%r|undef»; }'],
  ['another sign', `${PRINT}; define i32 @f() {; ${ORDER}; ret i32 «%o|1»; }`],
  [
    'a test of the sign',
    `${PRINT}; define i8 @f() {; ${ORDER}; %c = icmp slt i32 %o, 0; br i1 %c, label %x, label %y; x:; ret i8 «1|2»; y:; ret i8 2; }`,
  ],
  [
    'what was printed before it',
    `${PRINT}; define void @f() {; call i32 @putchar(i32 «65|66»); ${ADDRESS}; %c = icmp eq i64 %n, 64; br i1 %c, label %x, label %x; x:; ret void; }`,
  ],
  [
    'a fault beside new attributes',
    'declare i32 @putchar(i32 «|noundef») «|nofree nounwind»; define void @f() {; call i32 @putchar(i32 «65|66»); ret void; }',
  ],
])('a doubt does not excuse %s', (_, text) => {
  expect(tested(text)).toMatch(/^counterexample/);
});
