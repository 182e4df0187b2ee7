; RUN: opt -passes='print<memoryssa>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,CLOBBER
; RUN: opt -passes='print<memoryssa><no-ensure-optimized-uses>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,NEAREST

%0 = type { i8 }
@table = constant i8 1

; Defs are numbered from the top, and then phis from the deepest.
; CHECK-LABEL: MemorySSA for function: nest
; CHECK:      ; 1 = MemoryDef(liveOnEntry)
; CHECK-NEXT: store i8 0, ptr %p
; CHECK:      loop:
; CHECK-NEXT: ; 6 = MemoryPhi({entry,1},{%0,5},{dead,liveOnEntry})
; CLOBBER-NEXT: ; MemoryUse(1)
; NEAREST-NEXT: ; MemoryUse(6)
; CHECK-NEXT: %kept = load
; CHECK-NEXT: ; MemoryUse(6)
; CHECK-NEXT: %changed = load
; CHECK:      ; 2 = MemoryDef(6)
; CHECK:      ; 5 = MemoryPhi({loop,6},{then,2})
; CHECK-NEXT: call void @llvm.assume
; CHECK-NEXT: ; MemoryUse(liveOnEntry)
; CHECK-NEXT: %fixed = load
; CHECK:      ; 3 = MemoryDef(5)
; CHECK-NEXT: load volatile %0
; CHECK:      ; 4 = MemoryDef(liveOnEntry)
define void @nest(ptr noalias %p, ptr %q, i1 %c, i1 %d) {
entry:
  store i8 0, ptr %p
  br label %loop
loop:
  %kept = load i8, ptr %p
  %changed = load i8, ptr %q
  br i1 %c, label %then, label %0
then:
  store i8 1, ptr %q
  br label %0
0:
  call void @llvm.assume(i1 %d)
  %fixed = load i8, ptr @table
  br i1 %c, label %loop, label %exit
exit:
  %watched = load volatile %0, ptr %q
  ret void
dead:
  store i8 2, ptr %p
  br label %loop
}

declare i8 @peek(ptr) memory(argmem: read)

; Above a phi, an address goes by the name that it has on each path.
; CHECK-LABEL: MemorySSA for function: translated
; CLOBBER:      ; MemoryUse(liveOnEntry)
; NEAREST:      ; MemoryUse(3)
; CHECK-NEXT: %v = load
; CHECK-NEXT: ; MemoryUse(3)
; CHECK-NEXT: call i8 @peek
define void @translated(ptr noalias %p, ptr noalias %q, i1 %c) {
  br i1 %c, label %left, label %right
left:
  store i8 0, ptr %p
  br label %join
right:
  store i8 0, ptr %q
  br label %join
join:
  %other = phi ptr [ %q, %left ], [ %p, %right ]
  %v = load i8, ptr %other
  %w = call i8 @peek(ptr %p)
  ret void
}
