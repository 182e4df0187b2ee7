source_filename = "caf\C3\A9.c"
target triple = "aarch64-apple-macosx14.0.0"
module asm "nop"
module asm "\09.text"

%0 = type { i1, %"odd name" }
%"odd name" = type <{ i8, [2 x half] }>
%hidden = type opaque
%unused = type { i8 }
%word = type i32

@integers = global { i1, i7, i64, i200 } { i1 true, i7 200, i64 u0xFFFF, i200 -1606938044258990275541962092341162602522202993782792835301 }
@floats = global { half, bfloat, float, double } { half 1.5, bfloat 0xR3F80, float 0x7FF8000000000000, double 1.0e-6 }
@wide = global { x86_fp80, fp128, ppc_fp128 } { x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
@text = constant [3 x i8] [i8 104, i8 34, i8 0]
@zeros = global [2 x %word] [i32 0, i32 0]
@nested = global %0 { i1 undef, %"odd name" <{ i8 1, [2 x half] poison }> }
@opaque = external global %hidden
@vectors = global { <2 x i8>, <2 x i8>, <2 x ptr> } { <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 3>, <2 x ptr> splat (ptr @text) }
@empty = global { {}, [0 x i8] } zeroinitializer
@far = addrspace(3) global i8 0

@address = global ptr getelementptr inbounds nuw inrange(-1, 2) ([3 x i8], ptr @text, i64 0, i64 1)
@same = global ptr getelementptr (i8, ptr @later, i64 0)
@distance = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @later to i64)) to i32)
@narrowed = global i32 trunc (i64 ptrtoint (ptr @text to i64) to i32)
@joined = global i64 add (i64 2, i64 add (i64 ptrtoint (ptr @text to i64), i64 1))
@folded = global i8 xor (i8 5, i8 3)
@casts = global [2 x ptr] [ptr addrspacecast (ptr addrspace(3) @far to ptr), ptr inttoptr (i64 8 to ptr)]
@lane = global i8 extractelement (<2 x i8> shufflevector (<2 x i8> <i8 1, i8 2>, <2 x i8> poison, <2 x i32> <i32 1, i32 0>), i32 0)
@wrapped = global [4 x ptr] [ptr no_cfi @f, ptr dso_local_equivalent @f, ptr ptrauth (ptr @f, i32 1, i64 7), ptr blockaddress(@f, %next)]
@later = global i8 0

define void @f(<vscale x 2 x i64> %scalable, target("spirv.Image", float, 1) %image, x86_fp80 %long) {
  br label %next
next:
  %sum = add <vscale x 2 x i64> %scalable, splat (i64 1)
  ret void
}

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
^1 = blockcount: 2
