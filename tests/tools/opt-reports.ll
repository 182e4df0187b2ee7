; Reports come function by function, and name a pass as LLVM does.

; RUN: opt -passes=simplifycfg,gvn-sink -print-after-all -verify-each -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ALL
; ALL:      ; *** IR Dump After SimplifyCFGPass on first ***
; ALL-NEXT: define void @first() {
; ALL-NEXT: entry:
; ALL-NEXT:   ret void
; ALL:      ; *** IR Dump After GVNSinkPass on first ***
; ALL:      ; *** IR Dump After SimplifyCFGPass on second ***

; RUN: opt -passes=simplifycfg,nary-reassociate -print-changed %s -disable-output 2>&1 \
; RUN:   | FileCheck %s --check-prefix=CHANGED
; CHANGED:      *** IR Dump At Start ***
; CHANGED:      br label %exit
; CHANGED:      *** IR Dump After SimplifyCFGPass on first ***
; CHANGED-NEXT: define void @first() {
; CHANGED:      *** IR Dump After NaryReassociatePass on first omitted because no change ***

; RUN: opt -passes=simplifycfg,gvn-sink -print-changed=diff-quiet -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=DIFF --implicit-check-not=Dump
; DIFF: *** IR Dump After SimplifyCFGPass on first ***
; DIFF: - br label %exit
; DIFF: *** IR Dump After SimplifyCFGPass on second ***

; RUN: opt -passes=gvn-sink,simplifycfg -opt-bisect-limit=3 -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LIMIT
; LIMIT:      BISECT: running pass (1) gvn-sink on first
; LIMIT-NEXT: BISECT: running pass (2) simplifycfg on first
; LIMIT-NEXT: BISECT: running pass (3) gvn-sink on second
; LIMIT-NEXT: BISECT: NOT running pass (4) simplifycfg on second
; LIMIT-NOT:  br label
; LIMIT:      define void @second
; LIMIT:      br label %exit

; RUN: opt -passes=simplifycfg -time-passes -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=TIME
; TIME:      Pass execution timing report
; TIME:      Total Execution Time: {{[0-9]+\.[0-9]+}} seconds
; TIME:      ---Wall Time--- --- Name ---
; TIME:      %) SimplifyCFGPass
; TIME:      (100.0%) Total

define void @first() {
entry:
  br label %exit
exit:
  ret void
}

define void @second() {
entry:
  br label %exit
exit:
  ret void
}
