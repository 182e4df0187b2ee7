; IRLAB-ONLY: the reasons are irlab's own.
; RUN: opt -passes='simple-loop-unswitch<nontrivial>' -unswitch-threshold=3 -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s
; RUN: opt -passes=simple-loop-unswitch -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=TRIVIAL

declare void @work()

; CHECK: @too_large: The test of %c stays in %loop: a copy of the loop would cost {{[0-9]+}}, and must stay below 3
; TRIVIAL: @too_large: {{.*}} only simple-loop-unswitch<nontrivial> makes
define void @too_large(i1 %c) {
entry:
  br label %loop
loop:
  call void @work()
  call void @work()
  call void @work()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK: @convergent: {{.*}} is convergent
define void @convergent(i1 %c) {
entry:
  br label %loop
loop:
  call void @work() convergent
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK: @small: {{.*}} is optimized for size
define void @small(i1 %c) optsize {
entry:
  br label %loop
loop:
  call void @work()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
