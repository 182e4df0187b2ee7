; RUN: opt -passes='loop-mssa(licm)' -S %s | FileCheck %s
; What is invariant leaves the loop, unless it could trap or something may write what it reads.

declare i1 @more(i32) memory(inaccessiblemem: readwrite) nounwind willreturn

; CHECK-LABEL: @division(
; CHECK:      %sure = udiv i32 %a, %b
; CHECK-NEXT: %harmless = udiv i32 %a, 3
; CHECK-NEXT: br label %loop
; CHECK:      %risky = udiv i32 %harmless, %sure
define void @division(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %sure = udiv i32 %a, %b
  %c = call i1 @more(i32 %sure)
  br i1 %c, label %latch, label %end
latch:
  %harmless = udiv i32 %a, 3
  %risky = udiv i32 %harmless, %sure
  %d = call i1 @more(i32 %risky)
  br label %loop
end:
  ret void
}

; CHECK-LABEL: @loads(
; CHECK:      %apart = load i32, ptr %q
; CHECK-NEXT: br label %loop
; CHECK:      %shared = load i32, ptr %p
define void @loads(ptr %out, ptr %p, ptr noalias %q) {
entry:
  br label %loop
loop:
  %shared = load i32, ptr %p
  %apart = load i32, ptr %q
  %slot = getelementptr i32, ptr %out, i32 %shared
  store i32 %apart, ptr %slot
  %c = call i1 @more(i32 0)
  br i1 %c, label %loop, label %end
end:
  ret void
}
