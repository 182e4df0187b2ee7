$pair = comdat any
@table = global [2 x ptr] [ptr @listed, ptr @declared]
@offset = internal constant i64 ptrtoint (ptr @listed to i64), align 8
@held = global ptr @in_data
@shared = linkonce_odr dllexport thread_local(initialexec) local_unnamed_addr global i32 1, comdat($pair)
@imported = external dllimport global i32
@maybe = extern_weak hidden global i32
@zeros = common global i32 0
@llvm.compiler.used = appending global [2 x ptr] [ptr @listed, ptr @near], section "llvm.metadata"
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @listed, ptr null }]
@near = alias void (ptr), ptr @aliased
@far = internal alias void (ptr), ptr @near
@inner = alias i8, getelementptr (i8, ptr @table, i64 1)
@called = ifunc void (i32), ptr @resolve
@in_data = ifunc void (), ptr @resolve
@in_expression = internal ifunc void (), ptr @resolve
@unused = ifunc void (), ptr @resolve_alias
@with_arguments = ifunc void (), ptr @resolve_by
@resolve_alias = alias ptr (), ptr @resolve

declare void @declared(i32, ptr)

define internal void @listed(i32 %n) align 16 {
  %twice = shl i32 %n, 1
  store i32 %twice, ptr @shared
  ret void
}

define void @aliased(ptr %p) {
  %v = load i16, ptr %p
  ret void
}

define linkonce_odr void @grouped() comdat($pair) prologue i8 7 {
  ret void
}

define internal ptr @resolve() {
  %v = load i32, ptr @zeros
  ret ptr @listed
}

define ptr @resolve_by(i64 %features) {
  ret ptr null
}

define ptr @user(i1 %c, ptr %p) {
entry:
  call void @called(i32 1)
  call void @far(ptr @called)
  call void @with_arguments()
  call void @in_data()
  call void @declared(i32 2, ptr @inner)
  store i64 ptrtoint (ptr @in_expression to i64), ptr @imported
  br i1 %c, label %more, label %done
more:
  br label %done
done:
  %r = phi ptr [ @called, %entry ], [ @maybe, %more ]
  ret ptr %r
}
