define void @f() {
  %v = call float @llvm.umax.f32(float 0.0, float 0.0) ; error: has no form
  ret void
}
declare float @llvm.umax.f32(float, float)

declare float @llvm.umax.f32(float, float)

define void @f(i1 %c) {
  %v = call i8 @llvm.abs.i8(i8 0, i1 %c) ; error: argument 2 is immarg
  ret void
}

define void @f() {
  %v = call i24 @llvm.bswap(i24 0) ; error: even number of bytes
  ret void
}

define void @f() {
  %v = call i8 @llvm.smul.fix(i8 0, i8 0, i32 8) ; error: at most 7
  ret void
}

define void @f() {
  %v = call i8 @llvm.umul.fix(i8 0, i8 0, i32 8)
  ret void
}

define void @f() {
  %v = call i1 @llvm.scmp(i8 0, i8 0) ; error: 2 bits
  ret void
}

define void @f() {
  %v = call <2 x i8> @llvm.ucmp(i8 0, i8 0) ; error: as many elements
  ret void
}

define void @f() {
  %v = call <2 x i8> @llvm.lrint(float 0.0) ; error: as many elements
  ret void
}

define void @f() {
  %v = call <2 x i8> @llvm.fptosi.sat(float 0.0)
  ret void
}

define void @f() {
  %v = call half @llvm.fptrunc.round(float 0.0, metadata !"round.dynamic") ; error: fixed rounding
  ret void
}

define void @f() {
  %v = call float @llvm.experimental.constrained.fpext(float 0.0, metadata !"fpexcept.strict") ; error: wider
  ret void
}

define void @f() {
  %v = call i1 @llvm.experimental.constrained.fcmp(float 0.0, float 0.0, metadata !"true", metadata !"fpexcept.strict") ; error: predicate
  ret void
}

define void @f(<2 x i8> %x) {
  %v = call <2 x i8> @llvm.vp.zext(<2 x i8> %x, <2 x i1> poison, i32 2) ; error: wider
  ret void
}

define void @f(<2 x float> %x) {
  %v = call float @llvm.vector.reduce.add(<2 x float> %x) ; error: vector of integers
  ret void
}

define void @f(<2 x i8> %x) {
  %v = call i8 @llvm.vector.reduce.fmaximum(<2 x i8> %x)
  ret void
}

define void @f(<4 x i8> %x) {
  %v = call <2 x i8> @llvm.vector.extract(<4 x i8> %x, i64 1) ; error: multiple of 2
  ret void
}

define void @f(<4 x i8> %x) {
  %v = call <2 x i8> @llvm.vector.extract(<4 x i8> %x, i64 4) ; error: past the end
  ret void
}

define void @f(<vscale x 4 x i8> %x) {
  %v = call <2 x i8> @llvm.vector.extract(<vscale x 4 x i8> %x, i64 8)
  ret void
}

define void @f(<4 x i8> %x) {
  %v = call <4 x i8> @llvm.vector.splice.left(<4 x i8> %x, <4 x i8> %x, i32 4) ; error: below
  ret void
}

define void @f(<4 x i8> %x) {
  %v = call <4 x i8> @llvm.vector.splice.right(<4 x i8> %x, <4 x i8> %x, i32 4)
  ret void
}

define void @f(<4 x i8> %x) {
  %v = call <4 x i8> @llvm.vector.splice.right(<4 x i8> %x, <4 x i8> %x, i32 5) ; error: at most
  ret void
}

define void @f(<4 x i8> %x) {
  %v = call <4 x i8> @llvm.experimental.vp.splice(<4 x i8> %x, <4 x i8> %x, i32 4, <4 x i1> poison, i32 4, i32 4) ; error: from -4 to 3
  ret void
}

define void @f(<4 x i8> %x) {
  %v = call <3 x i8> @llvm.vector.partial.reduce.add(<3 x i8> poison, <4 x i8> %x) ; error: multiple
  ret void
}

define void @f(<4 x i8> %x) {
  %v = call <4 x i8> @llvm.matrix.transpose(<4 x i8> %x, i32 2, i32 3) ; error: 6 elements
  ret void
}

define void @f(ptr %p) {
  %v = call <4 x i8> @llvm.matrix.column.major.load(ptr %p, i64 1, i1 false, i32 2, i32 2) ; error: stride
  ret void
}

define void @f(ptr %p) {
  call void @llvm.lifetime.start(ptr %p) ; error: an alloca itself
  ret void
}

define void @f(ptr %p) {
  call void @llvm.prefetch(ptr %p, i32 0, i32 4, i32 0) ; error: locality
  ret void
}

define void @f(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i8 4), "nonnull"(ptr %p), "cold"() ]
  ret void
}

define void @f(ptr %p, i64 %n) {
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 %n) ]
  ret void
}

define void @f(ptr %p) {
  call void @llvm.assume(i1 true) [ "happy"(ptr %p) ] ; error: "happy" is not one
  ret void
}

define void @f(ptr %p, i1 %c) {
  call void @llvm.assume(i1 %c) [ "nonnull"(ptr %p) ] ; error: 'i1 true'
  ret void
}

define void @f(ptr %p) {
  call void @llvm.va_start(ptr %p) ; error: with '...'
  ret void
}

define void @f() {
  %v = call i32 @llvm.get.dynamic.area.offset() ; error: as wide as
  ret void
}

define void @f(ptr %p) {
  call void @llvm.stackprotector(ptr %p, ptr %p) ; error: an alloca
  ret void
}

define void @f(ptr %p) {
  call void @llvm.init.trampoline(ptr %p, ptr %p, ptr %p) ; error: needs a function
  ret void
}

define void @f() {
  call void (i1, ...) @llvm.experimental.guard(i1 true) ; error: "deopt"
  ret void
}

define void @f() {
  call void @llvm.experimental.noalias.scope.decl(metadata !{}) ; error: one scope
  ret void
}

define void @f() {
  %v = call i32 @llvm.eh.exceptioncode(token none) ; error: a catchpad
  ret void
}

define void @f() {
  call void @llvm.call.preallocated.teardown(token none) ; error: the token of
  ret void
}

define void @f() {
  %v = call ptr @llvm.localrecover(ptr @f, ptr null, i32 0) ; error: was not given
  ret void
}

define void @f(ptr %p) {
  %t = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr %p) ; error: constant global
  ret void
}

define void @f(ptr addrspace(1) %o) gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint(i64 0, i32 0, ptr elementtype(i8 ()) null, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %o) ]
  %r = call i8 @llvm.experimental.gc.result(token %t)
  %m = call ptr addrspace(1) @llvm.experimental.gc.relocate(token %t, i32 0, i32 0)
  ret void
}

define void @f() gc "statepoint-example" {
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint(i64 0, i32 0, ptr elementtype(void (i8)) null, i32 0, i32 0, i32 0, i32 0) ; error: its callee takes
  ret void
}
