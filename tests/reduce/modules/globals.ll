source_filename = "globals.c"
module asm "nop"

$group = comdat any

@pair = dso_local global { i32, ptr } { i32 1, ptr no_cfi @plain }, section "data", align 16 #0
@hidden = hidden unnamed_addr constant i8 3, comdat($group)
@spare = internal externally_initialized global ptr @pair, code_model "large"
@llvm.used = appending global [3 x ptr] [ptr @second, ptr @spare, ptr @plain], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 5, ptr @start, ptr null }]

@second = alias ptr, getelementptr (i8, ptr @pair, i64 8)
@again = weak alias void (), ptr @start
@chosen = ifunc void (), ptr @choose

define ptr @choose() {
  ret ptr @plain
}

define linkonce_odr void @plain() comdat($group) prefix i32 7 prologue i8 1 {
  ret void
}

define internal void @start() !dbg !3 {
  %x = load i8, ptr @hidden, !dbg !7
    #dbg_value(i8 %x, !5, !DIExpression(), !7)
  call void @chosen(), !dbg !7
  store i8 %x, ptr @second, !dbg !7, !note !9
  ret void, !dbg !7
}

attributes #0 = { "kind"="pair" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !8}
!notes = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "globals.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "start", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!5})
!4 = !DISubroutineType(types: !{null, !6})
!5 = !DILocalVariable(name: "x", scope: !3, type: !6)
!6 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!7 = !DILocation(line: 2, scope: !3)
!8 = !{i32 1, !"wchar_size", i32 4}
!9 = distinct !{!"outer", !10}
!10 = distinct !{!"inner"}
