; RUN: opt -disable-output -passes='print<demanded-bits>' %s 2>&1 | FileCheck %s

; CHECK-LABEL: for function 'shifts'
; CHECK-DAG: 0x3 for %b in %k =
; CHECK-DAG: 0xf803 for %a in %l =
; CHECK-DAG: 0xffff for %k in %l =
; CHECK-DAG: 0xc003 for %l in %e =
; CHECK-DAG: 0xf000 for %e in %s =
; CHECK-DAG: 0xffff for %k in %s =
; CHECK-DAG: 0x1000 for %s in %r =
define i16 @shifts(i16 %a, i16 %b) {
  %k = and i16 %b, 3
  %l = shl nsw i16 %a, %k
  %e = lshr exact i16 %l, 2
  %s = ashr i16 %e, %k
  %r = and i16 %s, 4096
  ret i16 %r
}

; CHECK-LABEL: for function 'sums'
; CHECK-DAG: 0xe0 for %a in %x =
; CHECK-DAG: 0xe0 for %b in %y =
; CHECK-DAG: 0xf0 for %x in %d =
; CHECK-DAG: 0xf0 for %y in %d =
; CHECK-DAG: 0xc0 for %d in %r =
define i16 @sums(i16 %a, i16 %b) {
  %x = and i16 %a, -17
  %y = or i16 %b, 16
  %d = sub i16 %x, %y
  %r = and i16 %d, 192
  ret i16 %r
}

; CHECK-LABEL: for function 'counts'
; CHECK-DAG: 0xfeff for %a in %x =
; CHECK-DAG: 0xff00 for %x in %l =
; CHECK-DAG: 0x1ff for %x in %t =
; CHECK-DAG: 0xffff for %t in %r =
; CHECK-DAG: 0xffff for %l in %r =
define i16 @counts(i16 %a, i16 %b) {
  %x = or i16 %a, 256
  %l = call i16 @llvm.ctlz.i16(i16 %x, i1 false)
  %t = call i16 @llvm.cttz.i16(i16 %x, i1 false)
  %r = xor i16 %l, %t
  ret i16 %r
}

; CHECK-LABEL: for function 'permutations'
; CHECK-DAG: 0x300 for %a in %s =
; CHECK-DAG: 0xf000 for %b in %f =
; CHECK-DAG: 0x3 for %s in %f =
; CHECK-DAG: 0x3f for %f in %v =
; CHECK-DAG: 0xfc00 for %v in %m =
; CHECK-DAG: 0xfc00 for %b in %m =
; CHECK-DAG: 0x400 for %m in %r =
define i16 @permutations(i16 %a, i16 %b) {
  %s = call i16 @llvm.bswap.i16(i16 %a)
  %f = call i16 @llvm.fshl.i16(i16 %s, i16 %b, i16 4)
  %v = call i16 @llvm.bitreverse.i16(i16 %f)
  %m = call i16 @llvm.umax.i16(i16 %v, i16 %b)
  %r = and i16 %m, 1024
  ret i16 %r
}
