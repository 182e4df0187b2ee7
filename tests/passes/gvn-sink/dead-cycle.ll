; RUN: opt -passes=gvn-sink -S %s | FileCheck %s
; Two dead instructions use each other and a live value. Numbering the live one must still end.

; CHECK: %v = phi i8 [ %l, %left ], [ %r, %right ]
define i8 @f(i1 %c, i8 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = mul i8 %x, 3
  br label %join
right:
  %r = mul i8 %x, 5
  br label %join
join:
  %v = phi i8 [ %l, %left ], [ %r, %right ]
  ret i8 %v
dead:
  %ping = or i8 %pong, %r
  %pong = and i8 %ping, 1
  ret i8 %pong
}
