declare void @f(i8 nonnull) ; error: nonnull is for a pointer, not for i8

declare void @f(<2 x i8> zeroext) ; error: for an integer

declare void @f(<2 x ptr> align 4, <2 x i8> range(i8 0, 3), [2 x float] nofpclass(nan))

declare void @f(i16 range(i8 0, 3)) ; error: cannot describe i16

declare void @f(i8 zeroext signext) ; error: contradict

declare void @f(i8 zeroext noext)

declare void @f(ptr sret(i8) inreg)

declare void @f(ptr byval(i8) inreg) ; error: contradict

declare void @f(ptr nest, ptr nest) ; error: only one parameter

declare i8 @f(ptr sret(i8)) ; error: must return void

declare i8 @f(i16 returned) ; error: the type of the result

declare <2 x i8> @f(<1 x i16> returned)

declare ptr @f(ptr addrspace(1) returned) ; error: the type of the result

declare void @f(i8 immarg) ; error: only for intrinsics

declare void @f(ptr elementtype(i8)) ; error: only for calls

declare void @f(ptr byval([4294967296 x i8])) ; error: 4 GiB

declare void @f(ptr writable) memory(read) ; error: argmem: write

declare void @f() optnone ; error: needs noinline

declare void @f() noinline optnone minsize ; error: contradict

declare void @f() "aarch64_in_za" "aarch64_out_za" ; error: contradict

declare ptr @f(ptr) allocsize(0) ; error: be an integer

declare ptr @f(i8, i8) allocsize(0, 1) allockind("alloc,zeroed")

declare void @f() vscale_range(2, 0)

declare void @f() vscale_range(3) ; error: powers of two

declare void @f() "no-jump-tables"="yes" ; error: "true" or "false"

declare void @f() "unsafe-fp-math"="yes" "approx-func-fp-math"="yes"

declare void @f() "denormal-fp-math"="fast" ; error: preserve-sign

declare void @f() "denormal-fp-math-f32"="ieee,dynamic" "frame-pointer"="non-leaf-no-reserve"

declare void @f() "sign-return-address-key"="a_key" ; error: needs "sign-return-address"

declare void @f() "branch-target-enforcement"="on" ; error: must be

declare void @f(i8) "vector-function-abi-variant"="_ZGV_LLVM_N2v_f(g)"

declare void @f(i8) "vector-function-abi-variant"="_ZGV_LLVM_N2vv_f(g)" ; error: vector function ABI

declare void @f(ptr, ...) "modular-format"="printf" ; error: five

declare void @f(ptr, ...) "modular-format"="printf,1,2,impl,name"

declare fastcc void @f(...) ; error: does not allow '...'

declare amdgpu_kernel i8 @f() ; error: void

declare amdgpu_ps void @f(ptr byval(i8)) ; error: byval

declare void @f(metadata) ; error: only an intrinsic

declare void @f(target("dx.Texture")) ; error: only an intrinsic

declare void @f() personality ptr null ; error: needs a body

define void @llvm.mine() { ; error: are for intrinsics
  ret void
}
