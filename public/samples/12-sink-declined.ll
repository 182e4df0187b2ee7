; When sinking does not pay
; The two calls match, yet they stay. Read the
; near miss, then make two of the arguments
; equal in both calls.
; RUN: opt -passes=gvn-sink -S %s

declare void @draw(i32, i32, i32)

define void @marker(i1 %selected, i32 %x, i32 %y) {
entry:
  br i1 %selected, label %bold, label %plain

bold:
  call void @draw(i32 %x, i32 %y, i32 3)
  br label %done

plain:
  call void @draw(i32 %y, i32 %x, i32 1)
  br label %done

done:
  ret void
}
