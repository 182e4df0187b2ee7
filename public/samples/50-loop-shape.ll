; Give a loop its standard shape
; This loop has two back edges and shares its
; exit with the guard. It gains a preheader,
; one latch and an exit of its own, and %n
; leaves through a phi.
; RUN: opt -passes=loop-simplify,lcssa -S %s

define i32 @collatz_end(i32 %start) {
entry:
  %skip = icmp eq i32 %start, 0
  br i1 %skip, label %done, label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %half, %even ], [ %up, %odd ]
  %bit = trunc i32 %n to i1
  br i1 %bit, label %odd, label %even

even:
  %half = lshr i32 %n, 1
  br label %loop

odd:
  %triple = mul i32 %n, 3
  %up = add i32 %triple, 1
  %small = icmp ult i32 %n, 4
  br i1 %small, label %done, label %loop

done:
  %last = phi i32 [ 0, %entry ], [ %n, %odd ]
  ret i32 %last
}
