; RUN: opt -passes=loop-idiom -S %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @end_of_string(
; CHECK: %strlen = call i64 @strlen(ptr %text)
; CHECK: %scevgep = getelementptr i8, ptr %text, i64 %strlen
; CHECK: ret ptr %scevgep
define ptr @end_of_string(ptr %text) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %text, %entry ], [ %next, %loop ]
  %character = load i8, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %more = icmp ne i8 %character, 0
  br i1 %more, label %loop, label %done
done:
  ret ptr %at
}

; CHECK-LABEL: @bit_length(
; CHECK: [[ZEROS:%.*]] = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
; CHECK: sub i32 32, [[ZEROS]]
; CHECK: %tcdec = sub nsw i32 %tcphi, 1
define i32 @bit_length(i32 %x) {
entry:
  %any = icmp ne i32 %x, 0
  br i1 %any, label %loop, label %done
loop:
  %rest = phi i32 [ %x, %entry ], [ %shifted, %loop ]
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %shifted = lshr i32 %rest, 1
  %next = add i32 %count, 1
  %more = icmp ne i32 %shifted, 0
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %result
}

; CHECK-LABEL: @ones(
; CHECK: call i32 @llvm.ctpop.i32(i32 %x)
define i32 @ones(i32 %x) "target-features"="+popcnt" {
entry:
  %any = icmp ne i32 %x, 0
  br i1 %any, label %loop, label %done
loop:
  %rest = phi i32 [ %x, %entry ], [ %cleared, %loop ]
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %less = add i32 %rest, -1
  %cleared = and i32 %rest, %less
  %next = add i32 %count, 1
  %more = icmp ne i32 %cleared, 0
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %result
}
