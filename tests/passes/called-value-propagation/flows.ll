; RUN: opt -passes=called-value-propagation -S %s | FileCheck %s
; Addresses of functions are followed through variables, arguments, results, selects and phis.

@handler = internal global ptr null
@open = global ptr @a

declare void @a()
declare void @b()
declare void @c()
declare void @d()
declare void @e()

define internal ptr @choose(i1 %p, ptr %f) {
  %r = select i1 %p, ptr %f, ptr @a
  ret ptr %r
}

; CHECK-LABEL: @user(
; CHECK:      call void %known(), !callees ![[THREE:[0-9]+]]
; CHECK-NEXT: call void %foreign(){{$}}
; CHECK-NEXT: call void %given(){{$}}
; CHECK:      call void %five(){{$}}
; CHECK: ![[THREE]] = !{ptr @a, ptr @b, ptr @c}
define void @user(i1 %p, ptr %given) {
entry:
  %chosen = call ptr @choose(i1 %p, ptr @c)
  br i1 %p, label %other, label %join
other:
  br label %join
join:
  %f = phi ptr [ %chosen, %entry ], [ @b, %other ]
  store ptr %f, ptr @handler
  %known = load ptr, ptr @handler
  %foreign = load ptr, ptr @open
  call void %known()
  call void %foreign()
  call void %given()
  %four = select i1 %p, ptr %known, ptr @d
  %five = select i1 %p, ptr %four, ptr @e
  call void %five()
  ret void
}
