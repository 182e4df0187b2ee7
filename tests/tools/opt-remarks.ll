; IRLAB-ONLY: LLVM's simplifycfg makes no remarks.

; RUN: opt -passes=simplifycfg -pass-remarks='^(gvn|simp)' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MADE --implicit-check-not=remark
; MADE: remark: <unknown>:0:0: simplifycfg in @merged: {{.*}}%exit

; RUN: opt -passes=simplifycfg -pass-remarks-missed='.*' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MISSED --implicit-check-not=remark
; MISSED: remark: <unknown>:0:0: simplifycfg in @kept: {{.*}}optnone

; RUN: opt -passes=simplifycfg -pass-remarks=gvn -disable-output %s 2>&1 | count 0

define void @merged() {
entry:
  br label %exit
exit:
  ret void
}

define void @kept() noinline optnone {
  ret void
}
