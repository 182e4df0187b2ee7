define void @f(ptr %p) {
  %v = load atomic i24, ptr %p acquire, align 4 ; error: has 24
  ret void
}

define void @f(ptr %p) {
  %v = load atomic <2 x i16>, ptr %p acquire, align 4
  ret void
}

define void @f(ptr %p) {
  store atomic { i8 } zeroinitializer, ptr %p release, align 1 ; error: works on an integer
  ret void
}

define void @f(ptr %p) {
  %v = cmpxchg ptr %p, float 0.0, float 1.0 seq_cst seq_cst ; error: an integer or a pointer
  ret void
}

define void @f(ptr %p) {
  %v = atomicrmw add ptr %p, float 1.0 seq_cst ; error: works on an integer
  ret void
}

define void @f(ptr %p) {
  %v = atomicrmw fadd ptr %p, <2 x half> zeroinitializer seq_cst
  ret void
}

define void @f(ptr %p) {
  %v = atomicrmw or ptr %p, i1 true seq_cst ; error: has 1
  ret void
}

define void @f() {
  %s = alloca target("amdgcn.named.barrier", 0) ; error: on the stack
  ret void
}

target triple = "amdgcn-amd-amdhsa"
define void @f() {
  %s = alloca i8 ; error: address space 5
  ret void
}

define void @f(ptr %p) {
  %v = load i8, ptr %p, !range !{i8 -9, i8 -2, i8 4, i8 -20}
  ret void
}

define void @f(ptr %p) {
  %v = load i8, ptr %p, !range !{i8 0, i8 2, i8 2, i8 5} ; error: overlap or touch
  ret void
}

define void @f(ptr %p) {
  %v = load i8, ptr %p, !range !{i8 5, i8 7, i8 0, i8 2} ; error: rising order
  ret void
}

define void @f(ptr %p) {
  %v = load i8, ptr %p, !range !{i8 0, i8 2, i8 4, i8 6, i8 8, i8 1} ; error: wraps round
  ret void
}

define void @f(ptr %p) {
  %v = load i8, ptr %p, !range !{i8 1, i8 1} ; error: must differ
  ret void
}

define void @f(ptr %p) {
  %v = load i8, ptr %p, !nonnull !{} ; error: load of a pointer
  ret void
}

define void @f(ptr %p) {
  %v = load ptr, ptr %p, !align !{i64 3} ; error: power of two
  ret void
}

define void @f(ptr %p) {
  %v = load ptr, ptr %p, !dereferenceable !{i32 4} ; error: one constant i64
  ret void
}

define void @f(ptr %p) {
  %v = load ptr, ptr %p, !nofree !{} ; error: inttoptr
  ret void
}

define void @f(ptr %p) {
  store ptr %p, ptr %p, !captures !{!"all"} ; error: words such as
  ret void
}

define void @f(ptr %p) {
  store i8 0, ptr %p, !noalias.addrspace !{i32 1} ; error: pairs
  ret void
}

define void @f(ptr %p) {
  store i8 0, ptr %p, !mmra !{!"a"} ; error: pair of strings
  ret void
}

define void @f(ptr %p) {
  store i8 0, ptr %p, !annotation !{i8 1} ; error: list strings
  ret void
}

define void @f(ptr %p) {
  store i8 0, ptr %p, !noalias !{!{!"scope", !{!"domain"}}}
  ret void
}

define void @f(ptr %p) {
  store i8 0, ptr %p, !alias.scope !{!{!"scope"}} ; error: then a domain
  ret void
}

define void @f(ptr %p) {
  call void %p(), !alloc_token !{!"int"} ; error: a string and an integer
  ret void
}

define void @f(ptr %p) {
  call void %p(), !callee_type !{!{i64 0, !"f"}} ; error: .generalized
  ret void
}

define void @f(ptr %p) {
  call void %p(), !callsite !{} ; error: one or more integers
  ret void
}

define void @f(ptr %p) {
  store i8 0, ptr %p, !tbaa !{!0, !1, i64 4}
  ret void
}
!0 = !{!"pair", !1, i64 0, !1, i64 4}
!1 = !{!"int", !{!"root"}, i64 0}

define void @f(ptr %p) {
  store i8 0, ptr %p, !tbaa !{!0, !1, i64 6} ; error: lands inside
  ret void
}
!0 = !{!"pair", !1, i64 0, !1, i64 4}
!1 = !{!"int", !{!"root"}, i64 0}

define void @f(ptr %p) {
  store i8 0, ptr %p, !tbaa !{!0, !1, i64 0} ; error: no field of the accessed type
  ret void
}
!0 = !{!"float", !{!"root"}}
!1 = !{!"int", !{!"root"}}

define void @f(ptr %p) {
  store i8 0, ptr %p, !tbaa !{!0, !1, i64 4, i64 4}
  ret void
}
!0 = !{!2, i64 8, !"pair", !1, i64 0, i64 4, !1, i64 4, i64 4}
!1 = !{!2, i64 4, !"int"}
!2 = !{!"root"}

define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !{!"branch_weights", !"expected", i32 1, i32 9}
a:
  ret void
}

define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !{!"branch_weights", i32 1} ; error: needs 2
a:
  ret void
}

define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !{!"mine", i32 1} ; error: must start with
a:
  ret void
}

define void @f(i1 %c) {
  br i1 %c, label %a, label %a, !prof !{!"unknown", !"a pass"}
a:
  ret void
}

define void @f(i1 %c) {
  %v = add i1 %c, %c, !prof !{!"branch_weights", i32 1} ; error: makes no choice
  ret void
}

define void @f(ptr %p) {
  call void %p(), !prof !{!"VP", i32 0, i64 1, i64 2} ; error: pairs
  ret void
}

define void @f(float %x) {
  %v = fadd float %x, %x, !fpmath !{float -1.0} ; error: positive
  ret void
}
