target datalayout = "e-i64:64"
target triple = "x86_64-unknown-linux-gnu"

%point = type { i32, [3 x i16], { i8, ptr } }

@origin = global %point { i32 1, [3 x i16] [i16 2, i16 3, i16 4], { i8, ptr } zeroinitializer }
@outside = external global [4 x %point]

define range(i64 0, 1000) i64 @wide(i64 signext %a, i32 %b, ptr %p) {
entry:
  %loaded = load i64, ptr %p, !range !0
  %more = sext i32 %b to i64
  %sum = add nuw i64 %a, %more
  %most = call i64 @llvm.umax.i64(i64 %sum, i64 %loaded)
  %low = trunc nuw i64 %most to i16
  %swapped = call i16 @llvm.bswap.i16(i16 %low)
  switch i32 %b, label %done [ i32 1, label %again  i32 257, label %done  i32 3, label %again ]
again:
  %r = call i64 @wide(i64 70000, i32 %b, ptr %p)
  br label %done
done:
  %result = phi i64 [ 300, %entry ], [ 300, %entry ], [ %r, %again ]
  ret i64 %result
}

define float @lanes(<8 x i32> %v, <8 x ptr> %ps, <vscale x 4 x i64> %s) {
  %sum = add <8 x i32> %v, <i32 1, i32 2, i32 3, i32 poison, i32 5, i32 6, i32 7, i32 800>
  %less = icmp slt <8 x i32> %sum, splat (i32 300)
  %some = select <8 x i1> %less, <8 x ptr> %ps, <8 x ptr> zeroinitializer
  %fields = getelementptr %point, <8 x ptr> %some, <8 x i32> %sum, i32 1
  %mixed = shufflevector <8 x i32> %sum, <8 x i32> %v, <4 x i32> <i32 15, i32 poison, i32 2, i32 9>
  %floats = sitofp <4 x i32> %mixed to <4 x float>
  %twice = shl <vscale x 4 x i64> %s, splat (i64 1)
  %last = extractelement <4 x float> %floats, i32 3
  ret float %last
}

define { i32, i8 } @members(i1 %c, ptr %p, i64 %i) {
entry:
  %local = alloca %point
  %field = getelementptr inbounds %point, ptr %local, i64 0, i32 2, i32 1
  %cell = getelementptr %point, ptr @origin, i64 0, i32 1, i64 %i
  %whole = load %point, ptr %p
  %deep = extractvalue %point %whole, 1, 2
  br i1 %c, label %left, label %right
left:
  %a = add i16 %deep, 1
  store i16 %a, ptr %cell
  %first = insertvalue { i32, i8 } { i32 1, i8 2 }, i8 3, 1
  br label %join
right:
  %b = add i16 %deep, 2
  store i16 %b, ptr %field
  %second = call { i32, i8 } @members(i1 false, ptr %p, i64 0)
  br label %join
join:
  %pair = phi { i32, i8 } [ %first, %left ], [ %second, %right ]
  ret { i32, i8 } %pair
}

define i32 @idle() {
  ret i32 4
}

!0 = !{i64 0, i64 500}
