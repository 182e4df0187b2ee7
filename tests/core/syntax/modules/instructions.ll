target triple = "x86_64-unknown-linux-gnu"

declare i32 @callee(i32, ...)
declare void @thrower()
declare i32 @personality(...)

define i32 @arithmetic(i32 %a, i32, float %x, ptr %p) {
  %sum = add nuw nsw i32 %a, %0
  %4 = sub i32 %sum, 1
  %"two words" = mul nsw i32 %4, %4
  udiv exact i32 %a, 2
  sdiv i32 %a, -2
  urem i32 %a, 3
  srem i32 %a, 3
  shl nuw i32 %a, 1
  lshr exact i32 %a, 1
  ashr i32 %a, 1
  and i32 %a, 1
  or disjoint i32 %a, 1
  xor i32 %a, -1
  fneg nnan float %x
  fadd fast float %x, 1.0
  fsub ninf nsz float %x, %x
  fmul arcp contract float %x, %x
  fdiv afn reassoc float %x, %x
  frem float %x, %x
  %less = icmp samesign ult i32 %a, 9
  fcmp nnan uno float %x, 0.0
  select nsz i1 %less, float %x, float poison
  freeze i32 %a
  trunc nuw i32 %a to i8
  zext nneg i32 %a to i64
  sext i32 %a to i64
  fptoui float %x to i8
  fptosi float %x to i8
  uitofp nneg i32 %a to double
  sitofp i32 %a to half
  fptrunc nnan float %x to half
  fpext float %x to fp128
  ptrtoint ptr %p to i32
  ptrtoaddr ptr %p to i64
  inttoptr i32 %a to ptr
  bitcast i32 %a to <2 x i16>
  addrspacecast ptr %p to ptr addrspace(1)
  ret i32 %sum
}

define void @members(<2 x i8> %v, { i8, [2 x i1] } %s, ptr %list) {
  extractelement <2 x i8> %v, i32 1
  insertelement <2 x i8> %v, i8 0, i64 0
  shufflevector <2 x i8> %v, <2 x i8> poison, <3 x i32> <i32 3, i32 undef, i32 0>
  extractvalue { i8, [2 x i1] } %s, 1, 0
  insertvalue { i8, [2 x i1] } %s, i8 4, 0
  va_arg ptr %list, i32
  ret void
}

define void @memory(i32 %n) {
  %p = alloca i128
  %many = alloca inalloca i8, i32 %n, align 4
  %field = getelementptr inbounds nuw { i8, i64 }, ptr %p, i32 0, i32 1
  %v = load volatile i64, ptr %field, !tbaa !0, !nontemporal !{i32 1}
  store atomic i64 %v, ptr %p syncscope("agent") release, align 8
  load atomic i8, ptr %many acquire, align 1
  fence syncscope("singlethread") seq_cst
  cmpxchg weak volatile ptr %p, i32 0, i32 %n acq_rel monotonic
  atomicrmw usub_sat ptr %p, i16 1 monotonic
  atomicrmw fmaximum ptr %p, float 1.0 seq_cst, align 16
  ret void
}

define i32 @control(i32 %n, ptr %where) {
entry:
  switch i32 %n, label %loop [ i32 0, label %loop  i32 1, label %jump ]
loop:
  %i = phi i32 [ 0, %entry ], [ 0, %entry ], [ %next, %loop ]
  %next = tail call i32 (i32, ...) @callee(i32 noundef %i, double 2.0) nounwind [ "tag"(i32 %n), "none"() ]
  %biggest = call i32 @llvm.umax.i32(i32 %next, i32 1)
  %order = call i8 @llvm.scmp(i32 %next, i32 1)
  %done = icmp eq i32 %next, %biggest
  br i1 %done, label %jump, label %loop
jump:
  indirectbr ptr %where, [label %assembly, label %dead]
assembly:
  %r = callbr i32 asm sideeffect inteldialect "nop", "=r,!i,~{memory}"() to label %exit [label %dead]
exit:
  ret i32 %r
dead:
  unreachable

  uselistorder label %jump, { 1, 0 }
}

define void @landing() personality ptr @personality {
  invoke void @thrower() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
done:
  ret void
}

define void @funclets() personality ptr @personality {
  invoke void @thrower() to label %done unwind label %dispatch
dispatch:
  %choice = catchswitch within none [label %handler] unwind label %tidy
handler:
  %catch = catchpad within %choice [ptr null, i32 64]
  call void @thrower() [ "funclet"(token %catch) ]
  catchret from %catch to label %done
tidy:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  ret void
}

define ptr addrspace(1) @collected(ptr addrspace(1) %object) gc "statepoint-example" {
  %point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @thrower, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %object) ]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %point, i32 0, i32 0)
  ret ptr addrspace(1) %moved
}

!0 = !{!"long", !{!"root"}}
