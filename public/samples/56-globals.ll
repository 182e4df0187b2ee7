; What globals really hold
; globalopt runs the constructor at compile time, splits @window and finds that half of it
; never changes. constmerge then makes one string of two.
; RUN: opt -passes=globalopt,constmerge -S %s

@window = internal global { i32, i32 } zeroinitializer
@resizes = internal global i32 0
@grown = private constant [8 x i8] c"resized\00"
@label = private unnamed_addr constant [8 x i8] c"resized\00"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }]

declare i32 @puts(ptr)

define internal void @start() {
entry:
  store i32 80, ptr @window
  store i32 24, ptr getelementptr (i8, ptr @window, i64 4)
  ret void
}

define i32 @resize(i32 %height) {
entry:
  %width = load i32, ptr @window
  %old = load i32, ptr getelementptr (i8, ptr @window, i64 4)
  store i32 %height, ptr getelementptr (i8, ptr @window, i64 4)
  store i32 1, ptr @resizes
  %first = call i32 @puts(ptr @grown)
  %second = call i32 @puts(ptr @label)
  %area = mul i32 %width, %old
  ret i32 %area
}
