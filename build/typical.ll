; What clang makes of a little C. The command line's code cache is made by running passes on it.
source_filename = "typical.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
%struct.item = type { i32, double, ptr }
@.str = private unnamed_addr constant [5 x i8] c"full\00", align 1
define dso_local double @total(ptr noundef %0, ptr noundef %1, i32 noundef %2) #0 {
  %4 = alloca double, align 8
  %5 = alloca ptr, align 8
  %6 = alloca ptr, align 8
  %7 = alloca i32, align 4
  %8 = alloca double, align 8
  %9 = alloca ptr, align 8
  %10 = alloca i32, align 4
  %11 = alloca i32, align 4
  %12 = alloca i32, align 4
  store ptr %0, ptr %5, align 8, !tbaa !8
  store ptr %1, ptr %6, align 8, !tbaa !11
  store i32 %2, ptr %7, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %8) #4
  store double 0.000000e+00, ptr %8, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %9) #4
  %13 = load ptr, ptr %5, align 8, !tbaa !8
  store ptr %13, ptr %9, align 8, !tbaa !8
  br label %14
14:
  %15 = load ptr, ptr %9, align 8, !tbaa !8
  %16 = icmp ne ptr %15, null
  br i1 %16, label %17, label %20
17:
  %18 = load i32, ptr %7, align 4, !tbaa !4
  %19 = icmp sgt i32 %18, 0
  br label %20
20:
  %21 = phi i1 [ false, %14 ], [ %19, %17 ]
  br i1 %21, label %23, label %22
22:
  store i32 2, ptr %10, align 4
  br label %79
23:
  %24 = load ptr, ptr %9, align 8, !tbaa !8
  %25 = getelementptr inbounds nuw %struct.item, ptr %24, i32 0, i32 0
  %26 = load i32, ptr %25, align 8, !tbaa !15
  %27 = srem i32 %26, 3
  %28 = icmp eq i32 %27, 0
  br i1 %28, label %29, label %30
29:
  br label %75
30:
  call void @llvm.lifetime.start.p0(ptr %11) #4
  %31 = load ptr, ptr %9, align 8, !tbaa !8
  %32 = getelementptr inbounds nuw %struct.item, ptr %31, i32 0, i32 0
  %33 = load i32, ptr %32, align 8, !tbaa !15
  %34 = load ptr, ptr %6, align 8, !tbaa !11
  %35 = load i32, ptr %7, align 4, !tbaa !4
  %36 = sdiv i32 %35, 2
  %37 = sext i32 %36 to i64
  %38 = getelementptr inbounds i32, ptr %34, i64 %37
  %39 = load i32, ptr %38, align 4, !tbaa !4
  %40 = call i32 @larger(i32 noundef %33, i32 noundef %39)
  store i32 %40, ptr %11, align 4, !tbaa !4
  %41 = load i32, ptr %11, align 4, !tbaa !4
  %42 = icmp eq i32 %41, 99
  br i1 %42, label %43, label %46
43:
  %44 = call i32 @puts(ptr noundef @.str)
  %45 = sitofp i32 %44 to double
  store double %45, ptr %4, align 8
  store i32 1, ptr %10, align 4
  br label %72
46:
  call void @llvm.lifetime.start.p0(ptr %12) #4
  store i32 0, ptr %12, align 4, !tbaa !4
  br label %47
47:
  %48 = load i32, ptr %12, align 4, !tbaa !4
  %49 = load i32, ptr %7, align 4, !tbaa !4
  %50 = icmp slt i32 %48, %49
  br i1 %50, label %52, label %51
51:
  store i32 5, ptr %10, align 4
  call void @llvm.lifetime.end.p0(ptr %12) #4
  br label %64
52:
  %53 = load i32, ptr %11, align 4, !tbaa !4
  %54 = shl i32 %53, 1
  %55 = load ptr, ptr %6, align 8, !tbaa !11
  %56 = load i32, ptr %12, align 4, !tbaa !4
  %57 = sext i32 %56 to i64
  %58 = getelementptr inbounds i32, ptr %55, i64 %57
  %59 = load i32, ptr %58, align 4, !tbaa !4
  %60 = add nsw i32 %59, %54
  store i32 %60, ptr %58, align 4, !tbaa !4
  br label %61
61:
  %62 = load i32, ptr %12, align 4, !tbaa !4
  %63 = add nsw i32 %62, 1
  store i32 %63, ptr %12, align 4, !tbaa !4
  br label %47, !llvm.loop !17
64:
  %65 = load ptr, ptr %9, align 8, !tbaa !8
  %66 = getelementptr inbounds nuw %struct.item, ptr %65, i32 0, i32 1
  %67 = load double, ptr %66, align 8, !tbaa !19
  %68 = load i32, ptr %11, align 4, !tbaa !4
  %69 = sitofp i32 %68 to double
  %70 = load double, ptr %8, align 8, !tbaa !13
  %71 = call double @llvm.fmuladd.f64(double %67, double %69, double %70)
  store double %71, ptr %8, align 8, !tbaa !13
  store i32 0, ptr %10, align 4
  br label %72
72:
  call void @llvm.lifetime.end.p0(ptr %11) #4
  %73 = load i32, ptr %10, align 4
  switch i32 %73, label %79 [
    i32 0, label %74
  ]
74:
  br label %75
75:
  %76 = load ptr, ptr %9, align 8, !tbaa !8
  %77 = getelementptr inbounds nuw %struct.item, ptr %76, i32 0, i32 2
  %78 = load ptr, ptr %77, align 8, !tbaa !20
  store ptr %78, ptr %9, align 8, !tbaa !8
  br label %14, !llvm.loop !21
79:
  call void @llvm.lifetime.end.p0(ptr %9) #4
  %80 = load i32, ptr %10, align 4
  switch i32 %80, label %83 [
    i32 2, label %81
  ]
81:
  %82 = load double, ptr %8, align 8, !tbaa !13
  store double %82, ptr %4, align 8
  store i32 1, ptr %10, align 4
  br label %83
83:
  call void @llvm.lifetime.end.p0(ptr %8) #4
  %84 = load double, ptr %4, align 8
  ret double %84
}
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1
define internal i32 @larger(i32 noundef %0, i32 noundef %1) #0 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  store i32 %0, ptr %3, align 4, !tbaa !4
  store i32 %1, ptr %4, align 4, !tbaa !4
  %5 = load i32, ptr %3, align 4, !tbaa !4
  %6 = load i32, ptr %4, align 4, !tbaa !4
  %7 = icmp sgt i32 %5, %6
  br i1 %7, label %8, label %10
8:
  %9 = load i32, ptr %3, align 4, !tbaa !4
  br label %12
10:
  %11 = load i32, ptr %4, align 4, !tbaa !4
  br label %12
12:
  %13 = phi i32 [ %9, %8 ], [ %11, %10 ]
  ret i32 %13
}
declare i32 @puts(ptr noundef) #2
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1
declare double @llvm.fmuladd.f64(double, double, double) #3
attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nounwind }
!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"p1 _ZTS4item", !10, i64 0}
!10 = !{!"any pointer", !6, i64 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"p1 int", !10, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"double", !6, i64 0}
!15 = !{!16, !5, i64 0}
!16 = !{!"item", !5, i64 0, !14, i64 8, !9, i64 16}
!17 = distinct !{!17, !18}
!18 = !{!"llvm.loop.mustprogress"}
!19 = !{!16, !14, i64 8}
!20 = !{!16, !9, i64 16}
!21 = distinct !{!21, !18}
