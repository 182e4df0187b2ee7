; Tidy a control-flow graph
; A constant branch, a dead block and a chain
; of jumps. Step through the rewrites to watch
; seven blocks become one.
; RUN: opt -passes=simplifycfg -S %s

declare void @trace(i32)

define i32 @magnitude(i32 %n) {
entry:
  br i1 false, label %debug, label %start

debug:
  call void @trace(i32 %n)
  br label %start

start:
  %negative = icmp slt i32 %n, 0
  br i1 %negative, label %flip, label %keep

flip:
  %flipped = sub i32 0, %n
  br label %join

keep:
  br label %join

join:
  %result = phi i32 [ %flipped, %flip ], [ %n, %keep ]
  br label %exit

exit:
  ret i32 %result
}
