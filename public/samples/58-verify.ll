; What the verifier checks
; verify changes nothing: it checks the rules after the passes before it.
; Break one. Return %doubled in place of %result, and its definition
; no longer dominates its use.
; RUN: opt -passes='instsimplify,verify' -S %s

define i32 @scale(i32 %x, i1 %twice) {
entry:
  %same = add i32 %x, 0
  br i1 %twice, label %double, label %done

double:
  %doubled = shl i32 %same, 1
  br label %done

done:
  %result = phi i32 [ %doubled, %double ], [ %same, %entry ]
  ret i32 %result
}
