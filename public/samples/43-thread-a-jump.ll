; Skip a test whose answer is known
; A failed lookup gives null, and the caller
; tests for null at once. That path can go
; straight to %missing.
; RUN: opt -passes=jump-threading -S %s

define i32 @get(ptr %table, i64 %i, i64 %size) {
entry:
  %inside = icmp ult i64 %i, %size
  br i1 %inside, label %lookup, label %check
lookup:
  %slot = getelementptr ptr, ptr %table, i64 %i
  %entry.ptr = load ptr, ptr %slot
  br label %check
check:
  %item = phi ptr [ %entry.ptr, %lookup ], [ null, %entry ]
  %none = icmp eq ptr %item, null
  br i1 %none, label %missing, label %found
found:
  %value = load i32, ptr %item
  ret i32 %value
missing:
  ret i32 -1
}
