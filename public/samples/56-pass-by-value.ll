; Pass the value, and not the pointer
; callsite-splitting gives each path its own call.
; argpromotion moves the load out of @scale,
; and then sroa can remove the alloca.
; RUN: opt -passes='function(callsite-splitting),cgscc(argpromotion),function(sroa)' -S %s

declare void @print(i32)

define internal void @scale(ptr %value, i32 %factor) {
entry:
  %v = load i32, ptr %value
  %scaled = mul i32 %v, %factor
  call void @print(i32 %scaled)
  ret void
}

define void @show(i32 %x, i1 %large) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %large, label %more, label %join

more:
  br label %join

join:
  %factor = phi i32 [ 1, %entry ], [ 1000, %more ]
  call void @scale(ptr %slot, i32 %factor)
  ret void
}
