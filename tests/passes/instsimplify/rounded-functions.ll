; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; Each is folded to the nearest double, also where the argument is huge or the result tiny.

; CHECK: ret double 0x3FF172B83C7D517B
; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
define double @f1() {
  %r = call double @llvm.exp2.f64(double 0.125)
  ret double %r
}

; CHECK: ret double 0x4005BF0A8B145769
; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
define double @f2() {
  %r = call double @llvm.exp.f64(double 1.0)
  ret double %r
}

; CHECK: ret double 0xBFEB453AB76BF397
; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
define double @f3() {
  %r = call double @llvm.sin.f64(double 1.0e22)
  ret double %r
}

; CHECK: ret double 0x3C91A62633145C07
; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
define double @f4() {
  %r = call double @llvm.cos.f64(double 0x3FF921FB54442D18)
  ret double %r
}

; CHECK: ret double 0x3E7AD7F2847B6492
; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
define double @f5() {
  %r = call double @llvm.log.f64(double 1.0000001)
  ret double %r
}

; CHECK: ret double 
define double @f6() {
  %r = call double @llvm.tan.f64(double 7.5)
  ret double %r
}

; CHECK: ret double 0xD14F2B0FB9307F
; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
define double @f7() {
  %r = call double @llvm.exp.f64(double -700.0)
  ret double %r
}

; CHECK: ret double 
define double @f8() {
  %r = call double @llvm.acos.f64(double 0.5)
  ret double %r
}
