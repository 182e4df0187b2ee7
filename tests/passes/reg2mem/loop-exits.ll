; RUN: opt -passes=reg2mem -S %s | FileCheck %s
; Splitting one way out of a loop gathers the others, so that each exit is still the loop's own.

; CHECK:      br i1 %a, label %head.done_crit_edge, label %tail
; CHECK:      br i1 %b, label %donesplit, label %tail.head_crit_edge
; CHECK:    donesplit:
; CHECK-NEXT: br label %done
define void @f(i1 %a, i1 %b) {
entry:
  br label %head
head:
  br i1 %a, label %done, label %tail
tail:
  br i1 %b, label %done, label %head
done:
  ret void
}
