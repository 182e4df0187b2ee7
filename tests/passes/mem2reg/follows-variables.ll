; RUN: opt -passes=mem2reg -S %s | FileCheck %s
; A debugger is told the variable's value at each store and each phi.

; CHECK: entry:
; CHECK-NEXT: #dbg_value(i32 0, [[X:![0-9]+]],
; CHECK: then:
; CHECK-NEXT: #dbg_value(i32 1, [[X]],
; CHECK: %x.0 = phi
; CHECK-NEXT: #dbg_value(i32 %x.0, [[X]],
define i32 @f(i1 %c) !dbg !3 {
entry:
  %x = alloca i32
    #dbg_declare(ptr %x, !4, !DIExpression(), !5)
  store i32 0, ptr %x, !dbg !5
  br i1 %c, label %then, label %end
then:
  store i32 1, ptr %x, !dbg !5
  br label %end
end:
  %v = load i32, ptr %x
  ret i32 %v
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "x", scope: !3, type: !DIBasicType(name: "int", size: 32))
!5 = !DILocation(line: 2, scope: !3)
