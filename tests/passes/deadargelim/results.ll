; RUN: opt -passes=deadargelim -S %s | FileCheck %s
; Of a struct or array result, only the members that some caller reads stay.

declare i32 @personality(...)

; CHECK-LABEL: define internal { i32, i8 } @three(i32 %a, i8 %c)
; CHECK:       insertvalue { i32, i64, i8 } %x, i64 poison, 1
; CHECK:       ret { i32, i8 }
define internal { i32, i64, i8 } @three(i32 %a, i64 %b, i8 %c) {
  %x = insertvalue { i32, i64, i8 } poison, i32 %a, 0
  %y = insertvalue { i32, i64, i8 } %x, i64 %b, 1
  %z = insertvalue { i32, i64, i8 } %y, i8 %c, 2
  ret { i32, i64, i8 } %z
}

; CHECK-LABEL: define internal i32 @pair()
; CHECK-NEXT:  %oldret = extractvalue [2 x i32] [i32 1, i32 2], 1
define internal [2 x i32] @pair() {
  ret [2 x i32] [i32 1, i32 2]
}

; CHECK-LABEL: define internal ptr @same(ptr returned %p)
define internal ptr @same(ptr returned %p) {
  store i8 0, ptr %p
  ret ptr %p
}

; CHECK-LABEL: @user(
; CHECK:      %t = call { i32, i8 } @three(i32 1, i8 3)
; CHECK:      %p = invoke i32 @pair()
; CHECK:      entry.done_crit_edge:
; CHECK-NEXT: insertvalue [2 x i32] poison, i32 %p, 1
define i32 @user(ptr %out) personality ptr @personality {
entry:
  %t = call { i32, i64, i8 } @three(i32 1, i64 2, i8 3)
  %a = extractvalue { i32, i64, i8 } %t, 0
  %c = extractvalue { i32, i64, i8 } %t, 2
  store i8 %c, ptr %out
  %same = call ptr @same(ptr %out)
  %p = invoke [2 x i32] @pair() to label %done unwind label %failed
done:
  %second = extractvalue [2 x i32] %p, 1
  ret i32 %second
failed:
  %e = landingpad i32 cleanup
  ret i32 %a
}
