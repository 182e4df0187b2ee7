; RUN: opt -passes=inline -pass-remarks=inline -pass-remarks-missed=inline -disable-output %s 2>&1 | FileCheck %s
; IRLAB-ONLY: LLVM words its remarks differently. The costs and thresholds are its own.

declare void @log(i32)

define void @report(i32 %level, ptr %count) {
  %old = load i32, ptr %count
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  %quiet = icmp eq i32 %level, 0
  br i1 %quiet, label %done, label %loud
loud:
  call void @log(i32 1)
  call void @log(i32 2)
  call void @log(i32 3)
  br label %done
done:
  ret void
}

; CHECK: @report keeps its calls of @log: this module has no body to inline
; CHECK: it costs -35, and the threshold is 75. Passing the constant 0 as %level saved 115. Passing the alloca %mine as %count saved 10
; CHECK: Did not inline {{.*}}: it costs 90, and the threshold is 50. The most goes to 3 calls (105) and 2 loads and stores (10). The threshold is low because @main is optsize
; CHECK: Did not inline {{.*}}: it is indirect
define void @main(i32 %level, ptr %count, ptr %hook) optsize {
  %mine = alloca i32
  call void %hook()
  call void @report(i32 0, ptr %mine)
  call void @report(i32 %level, ptr %count)
  ret void
}
