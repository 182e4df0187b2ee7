; RUN: opt -passes=elim-avail-extern -S %s | FileCheck %s
; A definition that is only a copy becomes a declaration. Others stay.

; CHECK: @limit = external constant i32{{$}}
@limit = available_externally constant i32 5

; CHECK: declare i32 @copy(i32){{$}}
define available_externally i32 @copy(i32 %x) personality ptr @own {
  ret i32 %x
}

; CHECK: define linkonce_odr i32 @own(
define linkonce_odr i32 @own() {
  ret i32 0
}
