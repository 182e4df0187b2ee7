; Pipes, redirections and temporary files mean the same in irlab as in a shell.

; RUN: opt -S %s > %t
; RUN: opt -S < %t \
; RUN:   | FileCheck %s
; RUN: opt -S %s -o %t.again && diff %t %t.again
; RUN: llvm-as %t -o /dev/null
; RUN: opt -passes=simplifycfg %t -o /dev/null 2>&1 | count 0
; RUN: cat %t %t | FileCheck %s --check-prefix=TWICE -DNAME=answer
; RUN: echo 'define' > %t.bad; echo "a | b" >> %t.bad
; RUN: not opt -S %t.bad 2>&1 | FileCheck %s --check-prefix=BAD
; RUN: not llvm-as %t.bad -o /dev/null 2> %t.errors
; RUN: FileCheck %s --check-prefix=BAD --input-file %t.errors
; RUN: false || true
; RUN: grep 'answer() {' %t && grep 'ret \(i8\|i32\)' %t | count 1
; RUN: grep -E 'ret (i8|i32)' %t && not grep -F 'ret .' %t
; RUN: grep ret %t | not grep -v 42

; CHECK-LABEL: define i32 @answer(
; CHECK-NEXT:    ret i32 42
; TWICE-COUNT-2: @[[NAME]]()
; BAD: .bad:2:1: error:

define i32 @answer() {
  ret i32 42
}
