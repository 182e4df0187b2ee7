/** Modules on which LLVM 19 and 22 themselves go wrong, and filling to bury them in. */

/** `simplifycfg` gives `%x`, which may be poison, where the function gave `undef`. */
export const MISCOMPILED = `
define i8 @pick(i8 %key, i8 %x) {
entry:
  switch i8 %key, label %neither [ i8 3, label %first
                                   i8 9, label %second ]
first:
  br label %end
second:
  br label %end
neither:
  br label %end
end:
  %r = phi i8 [ %x, %first ], [ 5, %second ], [ undef, %neither ]
  ret i8 %r
}
`;

/** `nary-reassociate` divides by the size of an empty array. */
export const CRASHING = `
declare void @use(ptr)
define void @empty(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr { i64, [0 x i8] }, ptr %p, i64 %i, i32 1
  call void @use(ptr %a)
  %sum = add i64 %i, %j
  %b = getelementptr { i64, [0 x i8] }, ptr %p, i64 %sum, i32 1
  call void @use(ptr %b)
  ret void
}
`;

/** `gvn-sink` makes a phi of an operand that must be a global. */
export const MADE_INVALID = `
@a = thread_local global i8 0
@b = thread_local global i8 0
define void @either(i1 %c) {
  br i1 %c, label %left, label %right
left:
  %p = call ptr @llvm.threadlocal.address.p0(ptr @a)
  store i8 1, ptr %p
  br label %end
right:
  %q = call ptr @llvm.threadlocal.address.p0(ptr @b)
  store i8 1, ptr %q
  br label %end
end:
  ret void
}
`;

export function filling(count: number): string {
  return Array.from({ length: count }, (_, n) => {
    return `define i32 @fill${n}(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  %z = mul i32 %y, ${n + 2}
  ret i32 %z
}
`;
  }).join('');
}
