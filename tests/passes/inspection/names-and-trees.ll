; RUN: opt -passes=strip,verify -S %s | FileCheck %s --check-prefix=STRIPPED
; RUN: opt -passes='strip,function(instnamer)' -S %s | FileCheck %s --check-prefix=NAMED
; RUN: opt -passes='print<domtree>,print<postdomtree>' -disable-output %s 2>&1 | FileCheck %s

; STRIPPED: @0 = internal global i8 0
; STRIPPED: define void @pick(i1 %0) {
; NAMED: define void @pick(i1 %arg) {
; NAMED: %i = load i8, ptr @0
@hidden = internal global i8 0

; CHECK:      [1] %entry
; CHECK-NEXT:   [2] %side
; CHECK-NEXT:   [2] %join
; CHECK:      [1] <<exit node>>
; CHECK-NEXT:   [2] %join
; CHECK-DAG:      [3] %side
; CHECK-DAG:      [3] %entry
define void @pick(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  %seen = load i8, ptr @hidden
  br label %join
join:
  ret void
}
