; RUN: opt -passes='simplifycfg<hoist-common-insts;sink-common-insts>' -S %s | FileCheck %s

declare void @left()
declare void @right()
declare i32 @take(ptr)
declare void @apart() nomerge

; The hoisted instructions keep only what both promised.
; CHECK-LABEL: @hoisted(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %s = add nsw i32 %x, 1
; CHECK-NEXT:   store i32 %s, ptr %p, align 4
; CHECK-NEXT:   %u = call i32 @take(ptr dereferenceable(4) %p)
; CHECK-NEXT:   br i1 %c, label %a, label %b
; CHECK:      a:
; CHECK-NEXT:   call void @left()
; CHECK-NEXT:   br label %exit
; CHECK:      b:
; CHECK-NEXT:   call void @right()
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @hoisted(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %s = add nuw nsw i32 %x, 1
  store i32 %s, ptr %p
  %u = call i32 @take(ptr nonnull dereferenceable(8) %p)
  call void @left()
  br label %exit
b:
  %t = add nsw i32 1, %x
  store i32 %t, ptr %p
  %v = call i32 @take(ptr dereferenceable(4) %p)
  call void @right()
  br label %exit
exit:
  ret void
}

; The product may pass the differing calls, but the load may not.
; CHECK-LABEL: @past_a_call(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %m = mul i32 %x, %x
; CHECK-NEXT:   br i1 %c, label %a, label %b
; CHECK:      a:
; CHECK-NEXT:   call void @left()
; CHECK-NEXT:   %v = load i32, ptr %p, align 4
; CHECK-NEXT:   %s = add i32 %m, %v
; CHECK-NEXT:   br label %exit
; CHECK:      b:
; CHECK-NEXT:   call void @right()
; CHECK-NEXT:   %w = load i32, ptr %p, align 4
; CHECK-NEXT:   %t = sub i32 %m, %w
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   %r = phi i32 [ %s, %a ], [ %t, %b ]
; CHECK-NEXT:   ret i32 %r
define i32 @past_a_call(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @left()
  %m = mul i32 %x, %x
  %v = load i32, ptr %p
  %s = add i32 %m, %v
  br label %exit
b:
  call void @right()
  %n = mul i32 %x, %x
  %w = load i32, ptr %p
  %t = sub i32 %n, %w
  br label %exit
exit:
  %r = phi i32 [ %s, %a ], [ %t, %b ]
  ret i32 %r
}

; Two of three predecessors end with a store, so they get a block of their own.
; CHECK-LABEL: @sunk(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i32 %k, label %exit [
; CHECK-NEXT:     i32 1, label %a
; CHECK-NEXT:     i32 2, label %b
; CHECK-NEXT:   ]
; CHECK:      a:
; CHECK-NEXT:   call void @left()
; CHECK-NEXT:   br label %exit.sink.split
; CHECK:      b:
; CHECK-NEXT:   call void @right()
; CHECK-NEXT:   br label %exit.sink.split
; CHECK:      exit.sink.split:
; CHECK-NEXT:   %.sink = phi i32 [ 2, %b ], [ 1, %a ]
; CHECK-NEXT:   store i32 %.sink, ptr %p, align 4
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @sunk(i32 %k, ptr %p) {
entry:
  switch i32 %k, label %exit [ i32 1, label %a
                               i32 2, label %b ]
a:
  call void @left()
  store i32 1, ptr %p
  br label %exit
b:
  call void @right()
  store i32 2, ptr %p
  br label %exit
exit:
  ret void
}

; Accesses of different alignment, and nomerge calls, are not the same operation.
; CHECK-LABEL: @different(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %a, label %b
; CHECK:      a:
; CHECK-NEXT:   call void @apart()
; CHECK-NEXT:   store i32 1, ptr %p, align 1
; CHECK-NEXT:   br label %exit
; CHECK:      b:
; CHECK-NEXT:   call void @apart()
; CHECK-NEXT:   store i32 1, ptr %p, align 4
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @different(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @apart()
  store i32 1, ptr %p, align 1
  br label %exit
b:
  call void @apart()
  store i32 1, ptr %p, align 4
  br label %exit
exit:
  ret void
}

; A musttail call moves only together with its ret.
; CHECK-LABEL: @tail_calls(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %u = musttail call i32 @take(ptr %p)
; CHECK-NEXT:   ret i32 %u
define i32 @tail_calls(ptr %p) {
entry:
  %c = icmp eq ptr %p, null
  br i1 %c, label %a, label %b
a:
  %u = musttail call i32 @take(ptr %p)
  ret i32 %u
b:
  %v = musttail call i32 @take(ptr %p)
  ret i32 %v
}
