; What becomes of the programmer's hints
; An expectation becomes branch weights, and an
; assumed alignment goes to the stores, which then
; become one. Step through the passes to see who
; does what.
; RUN: opt -passes=lower-expect,lower-constant-intrinsics,alignment-from-assumptions,infer-alignment,mldst-motion,drop-unnecessary-assumes -S %s

define i1 @hinted(ptr %p, i1 %failed, i32 %n, i32 %unused) {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16) ]
  %positive = icmp sgt i32 %unused, 0
  call void @llvm.assume(i1 %positive)
  %rarely = call i1 @llvm.expect.i1(i1 %failed, i1 false)
  br i1 %rarely, label %error, label %fine

error:
  store i32 -1, ptr %p, align 4
  br label %done

fine:
  store i32 %n, ptr %p, align 4
  br label %done

done:
  %is.constant = call i1 @llvm.is.constant.i32(i32 %n)
  ret i1 %is.constant
}
