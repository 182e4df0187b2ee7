define void @f(ptr %p) {
  call void %p(i8 noalias 1) ; error: on parameter 1, noalias is for a pointer
  ret void
}

define void @f(ptr %p) {
  call void (...) %p(ptr sret(i8) %p) ; error: '...'
  ret void
}

define void @f(ptr %p) {
  call void %p() speculatable ; error: speculatable
  ret void
}

define void @f(ptr %p) {
  call spir_kernel void %p() ; error: cannot be called
  ret void
}

define void @f(ptr %p) {
  call void %p(token none) ; error: only an intrinsic can take
  ret void
}

define void @f(ptr %p) {
  %s = alloca i8
  call void %p(ptr inalloca(i8) %s) ; error: alloca inalloca
  ret void
}

define void @f(ptr %p) {
  call void %p(ptr swifterror %p) ; error: swifterror alloca
  ret void
}

define void @f(ptr %p) {
  %e = alloca swifterror ptr ; error: can only be loaded
  store ptr %e, ptr %p
  ret void
}

define void @f(ptr %p) {
  call void %p(ptr preallocated(i8) %p) ; error: bundle or musttail
  ret void
}

define void @f(ptr %p) {
  musttail call void %p(ptr %p)
  ret void
}

define void @f(ptr %p) {
  musttail call void %p() ; error: its parameters
  ret void
}

define void @f(ptr %p) {
  musttail call fastcc void %p(ptr %p) ; error: calling convention
  ret void
}

define void @f(ptr %p) {
  musttail call void %p(ptr inreg %p) ; error: how argument 1 is passed
  ret void
}

define void @f(ptr %p) {
  musttail call void %p(ptr %p) ; error: at once by ret
  unreachable
}

define i8 @f(ptr %p) {
  %r = musttail call i8 %p(ptr %p) ; error: return the result
  ret i8 0
}

define tailcc void @f(ptr %p) {
  musttail call tailcc void %p()
  ret void
}

define tailcc void @f(ptr %p) {
  musttail call tailcc void %p(i8 inreg 0) ; error: no inreg
  ret void
}

define void @f(ptr %p) {
  call void %p() [ "mine"(), "mine"(i8 1), "deopt"(ptr %p) ]
  ret void
}

define void @f(ptr %p) {
  call void %p() [ "deopt"(), "deopt"() ] ; error: only one
  ret void
}

define void @f(ptr %p) {
  call void %p() [ "funclet"(token none) ] ; error: catchpad or cleanuppad
  ret void
}

define void @f(ptr %p) {
  call void %p() [ "ptrauth"(i64 0, i64 0) ] ; error: i32 key
  ret void
}

define void @f() {
  call void @f() [ "ptrauth"(i32 0, i64 0) ] ; error: indirect calls
  ret void
}

define void @f(ptr %p) {
  %r = call { i8, i8 } asm "", "=r,=&{ax},=*m,0,~{memory}"(ptr elementtype(i8) %p, i8 1)
  ret void
}

define void @f() {
  call void asm "", "r"() ; error: ask for 1 argument
  ret void
}

define void @f() {
  call void asm "", "=r"()
  ret void
}

define void @f() {
  %r = call i8 asm "", ""() ; error: 0 outputs
  ret void
}

define void @f() {
  %r = call i8 asm "", "r,=r"(i8 0) ; error: outputs first
  ret void
}

define void @f() {
  call void asm "", "~memory"() ; error: not a list of constraints
  ret void
}

define void @f() {
  call void asm "", "r,"(i8 0) ; error: not a list of constraints
  ret void
}

define void @f() {
  call void asm "", "0"(i8 0) ; error: output
  ret void
}

define void @f(ptr %p) {
  call void asm "", "*m"(ptr %p) ; error: with elementtype
  ret void
}

define void @f() {
  callbr void asm "", "!i"() to label %a [label %a]
a:
  ret void
}

define void @f() {
  callbr void asm "", ""() to label %a [label %a] ; error: one '!i'
a:
  ret void
}

define void @f(ptr %p) {
  callbr void %p() to label %a [] ; error: only for inline assembly
a:
  ret void
}

define void @f() {
  %t = call token @llvm.experimental.convergence.entry() ; error: convergent function
  ret void
}

define void @f(ptr %p) {
  %t = call token @llvm.experimental.convergence.anchor()
  call void %p() convergent ; error: needs a "convergencectrl"
  ret void
}

define void @f(ptr %p) {
  %t = call token @llvm.experimental.convergence.anchor()
  call void %p() convergent [ "convergencectrl"(token %t) ]
  ret void
}

define void @f(ptr %p) {
  %t = call token @llvm.experimental.convergence.anchor()
  call void %p() [ "convergencectrl"(token %t) ]
  ret void
}
