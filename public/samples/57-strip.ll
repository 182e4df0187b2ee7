; Strip the names
; strip removes what is there only for people. @length keeps its name,
; which a linker needs; the type, the helper and the values lose theirs.
; RUN: opt -passes=strip -S %s

%point = type { i32, i32 }

define internal i32 @square(i32 %side) {
entry:
  %area = mul i32 %side, %side
  ret i32 %area
}

define i32 @length(ptr %point) {
entry:
  %field = getelementptr %point, ptr %point, i32 0, i32 1
  %y = load i32, ptr %field
  %result = call i32 @square(i32 %y)
  ret i32 %result
}
