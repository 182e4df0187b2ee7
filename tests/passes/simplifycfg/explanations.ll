; RUN: opt -passes=simplifycfg -pass-remarks=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=DONE
; RUN: opt -passes=simplifycfg -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s --check-prefix=MISSED --implicit-check-not='is empty but stays'
; RUN: opt -passes='simplifycfg<hoist-loads-stores-with-cond-faulting>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=UNMODELLED
; IRLAB-ONLY: these are irlab's own words.

target triple = "riscv64"

; The empty blocks are near misses at first, but not in the end, so they are not reported.
; DONE: %a and %b hold nothing but the same br, so %entry does it itself
define i32 @flattened(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %exit
b:
  br label %exit
exit:
  %r = phi i32 [ 1, %a ], [ 2, %b ]
  ret i32 %r
}

; MISSED: The branch in %entry did not become a select: %q is not safe to run on the other path
; UNMODELLED: irlab does not model hoist-loads-stores-with-cond-faulting
define i32 @may_trap(i1 %c, i32 %x) "target-features"="+cf" {
entry:
  br i1 %c, label %divide, label %exit
divide:
  %q = udiv i32 100, %x
  br label %exit
exit:
  %r = phi i32 [ %q, %divide ], [ 0, %entry ]
  ret i32 %r
}

; UNMODELLED: irlab only estimates the cost of %y on riscv64
define i32 @guessed_cost(i1 %c, i32 %x) {
entry:
  br i1 %c, label %add, label %exit
add:
  %y = add i32 %x, 1
  br label %exit
exit:
  %r = phi i32 [ %y, %add ], [ 0, %entry ]
  ret i32 %r
}
