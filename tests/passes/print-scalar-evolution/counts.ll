; RUN: opt -passes='print<scalar-evolution>' -disable-output %s 2>&1 | FileCheck %s

; CHECK-LABEL: execution counts for: @unguarded
; CHECK: count is (-1 + (1 smax %n))
; CHECK: constant max backedge-taken count is i32 2147483646
define void @unguarded(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The test before the loop makes the maximum needless.
; CHECK-LABEL: execution counts for: @guarded
; CHECK: count is (-1 + %n)
define void @guarded(i32 %n) {
entry:
  %enters = icmp sgt i32 %n, 0
  br i1 %enters, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: execution counts for: @downwards
; CHECK: count is ((-1 + %n) /u 3)
define void @downwards(i32 %n) {
entry:
  %enters = icmp sgt i32 %n, 0
  br i1 %enters, label %loop, label %done
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, -3
  %more = icmp sgt i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; 3 * 171 is 1 in eight bits.
; CHECK-LABEL: execution counts for: @wraps_to_its_limit
; CHECK: count is i8 -86
define void @wraps_to_its_limit() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 3
  %more = icmp ne i8 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: execution counts for: @may_step_over
; CHECK: Unpredictable backedge-taken count
define void @may_step_over(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The same loop cannot step over its limit, if it has to end.
; CHECK-LABEL: execution counts for: @must_end
; CHECK: count is ((-2 + %n) /u 2)
define void @must_end(i8 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: execution counts for: @inclusive
; CHECK: count is (-1 + (1 umax (1 + %n)))
define void @inclusive(i8 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ule i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: execution counts for: @multiple
; CHECK: Trip multiple is 4
define void @multiple(i32 %n) {
entry:
  %rest = urem i32 %n, 4
  %enters = icmp eq i32 %rest, 0
  br i1 %enters, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: execution counts for: @pointers
; CHECK: count is (-1 + (-1 * (ptrtoint ptr %begin to i64)) + (ptrtoint ptr %end to i64))
define void @pointers(ptr %begin, ptr %end) {
entry:
  br label %loop
loop:
  %i = phi ptr [ %begin, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds nuw i8, ptr %i, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: execution counts for: @two_tests
; CHECK: count is (%a umin_seq %b)
define void @two_tests(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i32 %i, 1
  %first = icmp ult i32 %i, %a
  %second = icmp ult i32 %i, %b
  %more = select i1 %first, i1 %second, i1 false
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No recurrence describes this, so the loop is simply run.
; CHECK-LABEL: execution counts for: @doubling
; CHECK: count is i32 6
define void @doubling() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %i, 2
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: execution counts for: @shifting
; CHECK: Unpredictable backedge-taken count
; CHECK: constant max backedge-taken count is i32 32
define void @shifting(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = lshr i32 %i, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: execution counts for: @narrow_counter
; CHECK: count is (-1 + (1 umax (zext i7 (trunc i32 %n to i7) to i32)))
define void @narrow_counter(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %limit = and i32 %n, 127
  %wide = zext i8 %next to i32
  %more = icmp ult i32 %wide, %limit
  br i1 %more, label %loop, label %done
done:
  ret void
}
