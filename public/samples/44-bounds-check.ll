; A bounds check that cannot fail
; The loop keeps %i below %n, and %n was checked
; against %size. Together they settle %inside.
; Change ule to uge to see a near miss.
; RUN: opt -passes=constraint-elimination -S %s

declare void @out_of_bounds()

define void @clear(ptr %items, i64 %size, i64 %n) {
entry:
  %fits = icmp ule i64 %n, %size
  br i1 %fits, label %loop, label %fail
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %write ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %check, label %done
check:
  %inside = icmp ult i64 %i, %size
  br i1 %inside, label %write, label %fail
write:
  %item = getelementptr i8, ptr %items, i64 %i
  store i8 0, ptr %item
  %next = add nuw i64 %i, 1
  br label %loop
fail:
  call void @out_of_bounds()
  unreachable
done:
  ret void
}
