; RUN: opt -passes=gvn -S %s | FileCheck %s
; The rounds of numbering pass over a block that never runs. The search for partial redundancy does
; not, so there a repeated value gives way to a phi, even with one predecessor.

declare void @use(i32)

; CHECK-LABEL: never:
; CHECK-NEXT: %again.pre-phi = phi i32 [ %first, %entry ]
; CHECK-NEXT: call void @use(i32 %again.pre-phi)
define void @repeated_in_dead_block(i32 %a, i32 %b) {
entry:
  %first = mul i32 %a, %b
  call void @use(i32 %first)
  br i1 false, label %never, label %done

never:
  %again = mul i32 %a, %b
  call void @use(i32 %again)
  br label %done

done:
  ret void
}
