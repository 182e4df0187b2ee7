@g = appending global i32 0 ; error: only a variable that is an array

@g = common global i32 1 ; error: start as zero

@g = common constant i32 0 ; error: not 'constant'

$c = comdat any
@g = common global i32 0, comdat($c) ; error: cannot be in a comdat

$c = comdat any
@g = available_externally global i32 0, comdat($c) ; error: not defined here

target triple = "x86_64-pc-windows-msvc"
$g = comdat any
@g = private global i32 0, comdat ; error: private global

target triple = "x86_64-pc-linux-gnu"
$g = comdat any
@g = private global i32 0, comdat

@g = dllimport global i32 0 ; error: cannot be defined here

@g = hidden dllexport global i32 0 ; error: cannot be hidden

@g = global i32 0, section "s", sanitize_memtag

@g = external global { <vscale x 2 x i8> } ; error: scalable

@g = external global [2 x target("mine")] ; error: keeps out of globals

@g = external global target("spirv.Event")

@llvm.global_ctors = global [0 x { i32, ptr, ptr }] zeroinitializer ; error: must be appending

@llvm.global_dtors = appending global [1 x { i8, ptr, ptr }] zeroinitializer ; error: a priority

@llvm.used = appending global [2 x ptr] [ptr @g, ptr null] ; error: not null
@g = global i8 0

@llvm.used = appending global [0 x ptr] [] ; error: one by one

@g = global i8 0, !associated !{ptr @g} ; error: itself

@g = global i8 0, !associated !{ptr null}

@g = global i8 0, !implicit.ref !{i32 1} ; error: one pointer

@g = external global i8, !absolute_symbol !{i64 -1, i64 -1}

@g = external global i8, !absolute_symbol !{i32 0, i32 9} ; error: constant i64

@a = alias i8, ptr @b ; error: circle
@b = alias i8, ptr @a ; error: circle

@a = alias i8, ptr @g ; error: not defined in this module
@g = external global i8

@a = alias i8, ptr @b ; error: may replace
@b = weak alias i8, ptr @g
@g = global i8 0

@a = alias i8, ptr null ; error: must point to a global

@a = alias i8, getelementptr (i8, ptr @b, i64 1)
@b = alias i8, ptr @g
@g = global i16 0

@i = ifunc void (), ptr @g ; error: needs a function
@g = global i8 0

@i = ifunc void (), ptr @a
@a = alias ptr (), ptr @r
define ptr @r() {
  ret ptr null
}

@g = global ptr blockaddress(@f, %entry) ; error: an entry block
define void @f() {
entry:
  ret void
}

@g = global i32 ptrtoaddr (ptr @g to i32) ; error: must give i64

@g = global ptr @llvm.trap ; error: has no address
declare void @llvm.trap()

@g = global ptr @llvm.mine ; error: has no address
declare void @llvm.mine()

!llvm.ident = !{!0}
!0 = !{i32 1} ; error: one string

!llvm.module.flags = !{!0}
!0 = !{i32 9, !"a", i32 1} ; error: from 1 to 8

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"a", i32 1}
!1 = !{i32 2, !"a", i32 1} ; error: twice

!llvm.module.flags = !{!0}
!0 = !{i32 5, !"a", i32 1} ; error: must be a node

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"a", i32 -1} ; error: 0 or more

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"a", i32 1}
!1 = !{i32 3, !"b", !{!"a", i32 2}} ; error: value required

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"a", i32 1}
!1 = !{i32 3, !"b", !{!"a", i32 1}}

!llvm.module.flags = !{!0}
!0 = !{i32 5, !"CG Profile", !{!{null, null}}} ; error: triples

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"aarch64-elf-pauthabi-version", i32 1} ; error: go together
