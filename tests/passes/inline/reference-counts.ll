; RUN: opt -passes=inline -S %s | FileCheck %s
; What Objective-C attaches to a call is done at each return of the copy.

declare ptr @make()
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr)

define ptr @hands_over(ptr %object) {
  call ptr @llvm.objc.autoreleaseReturnValue(ptr %object)
  ret ptr %object
}
define ptr @forwards() {
  %object = call ptr @make()
  ret ptr %object
}
define ptr @lends(ptr %object) {
  ret ptr %object
}

; CHECK-LABEL: @caller(
; CHECK-NEXT:  call void @llvm.objc.release(ptr %b)
; CHECK-NEXT:  call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
; CHECK-NEXT:  call ptr @llvm.objc.retain(ptr %c)
; CHECK-NEXT:  ret void
define void @caller(ptr %a, ptr %b, ptr %c) {
  call ptr @hands_over(ptr %a) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  call ptr @hands_over(ptr %b) [ "clang.arc.attachedcall"(ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue) ]
  call ptr @forwards() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  call ptr @lends(ptr %c) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  ret void
}
