@sink = global i32 0

define i32 @branches(i1 %c, i32 %x) {
entry:
  br i1 %c, label %fixed_true, label %fixed_false, !prof !0
fixed_true:
  store i32 1, ptr @sink
  br i1 true, label %same, label %join
fixed_false:
  store i32 2, ptr @sink
  br i1 false, label %join, label %loop
same:
  %big = icmp sgt i32 %x, 9
  br i1 %big, label %join, label %join
loop:
  %i = phi i32 [ 0, %fixed_false ], [ %next, %loop ]
  %next = add i32 %i, 1
  br i1 poison, label %loop, label %join
join:
  %r = phi i32 [ 1, %fixed_true ], [ 2, %fixed_false ], [ %x, %same ], [ %x, %same ], [ %next, %loop ]
  ret i32 %r
}

define void @diamond(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 3, ptr @sink
  br label %join
right:
  store i32 4, ptr @sink
  br label %join
join:
  %r = phi i32 [ 5, %left ], [ 6, %right ]
  store i32 %r, ptr @sink
  br label %tail
tail:
  br label %end
end:
  unreachable
}

define i32 @cases(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one  i32 2, label %two  i32 3, label %other  i32 4, label %one  i32 5, label %join ]
one:
  store i32 7, ptr @sink
  br label %join
two:
  switch i32 %x, label %last [ i32 8, label %last ]
last:
  switch i32 %x, label %join []
other:
  store i32 8, ptr @sink
  br label %join
join:
  %r = phi i32 [ 1, %one ], [ 2, %last ], [ 3, %other ], [ 4, %entry ]
  ret i32 %r
}

define i32 @computed(ptr %to, i32 %x) {
entry:
  store ptr blockaddress(@computed, %second), ptr %to
  indirectbr ptr %to, [label %first, label %second, label %third]
first:
  %out = callbr i32 asm "", "=r,r,!i,!i"(i32 %x) to label %fall [label %second, label %third]
fall:
  ret i32 %out
second:
  callbr void asm "", "!i"() to label %third [label %first]
third:
  ret i32 %x
}

!0 = !{!"branch_weights", i32 1, i32 9}
