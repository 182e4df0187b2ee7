; gvn-sink makes a phi of an operand that must be a global.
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
