; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; Each is folded to the nearest double, also where the argument is huge or the result tiny.

; CHECK: ret double 0x3FF172B83C7D517B
define double @f1() {
  %r = call double @exp2(double 0.125) nounwind willreturn
  ret double %r
}

; CHECK: ret double 0x4005BF0A8B145769
define double @f2() {
  %r = call double @exp(double 1.0) nounwind willreturn
  ret double %r
}

; CHECK: ret double 0xBFEB453AB76BF397
define double @f3() {
  %r = call double @sin(double 1.0e22) nounwind willreturn
  ret double %r
}

; CHECK: ret double 0x3C91A62633145C07
define double @f4() {
  %r = call double @cos(double 0x3FF921FB54442D18) nounwind willreturn
  ret double %r
}

; CHECK: ret double 0x3E7AD7F2847B6492
define double @f5() {
  %r = call double @log(double 1.0000001) nounwind willreturn
  ret double %r
}

; CHECK: ret double 0x4005A5EA99227D5B
define double @f6() {
  %r = call double @tan(double 7.5) nounwind willreturn
  ret double %r
}

; CHECK: ret double 0xD14F2B0FB9307F
define double @f7() {
  %r = call double @exp(double -700.0) nounwind willreturn
  ret double %r
}

; CHECK: ret double 0x3FF0C152382D7366
define double @f8() {
  %r = call double @acos(double 0.5) nounwind willreturn
  ret double %r
}

declare double @exp2(double)
declare double @exp(double)
declare double @sin(double)
declare double @cos(double)
declare double @log(double)
declare double @tan(double)
declare double @acos(double)
