; RUN: opt -passes='print<loops>' -disable-output %s 2>&1 | FileCheck %s --strict-whitespace
; The last loop of the function is listed first, and inner loops are indented.

; CHECK:      Loop info for function 'f':
; CHECK-NEXT: {{^}}Loop at depth 1 containing: %last<header><latch>
; CHECK-NEXT: {{^}}Loop at depth 1 containing: %outer<header>,%inner,%latch<latch><exiting>
; CHECK-NEXT: {{^}}    Loop at depth 2 containing: %inner<header><latch><exiting>
define void @f(i1 %a, i1 %b) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %a, label %inner, label %latch
latch:
  br i1 %b, label %outer, label %last
last:
  br label %last
}
