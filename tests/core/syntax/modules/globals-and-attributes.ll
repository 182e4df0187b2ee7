target triple = "i686-pc-windows-msvc"

$group = comdat largest
$own = comdat any

@0 = private unnamed_addr constant i8 1, align 1
@own = linkonce_odr hidden local_unnamed_addr global i32 0, section "data", partition "p", comdat, align 8, !note !0 #2
@local = weak dso_local thread_local(initialexec) global i32 0, comdat($group), code_model "large"
@imported = external dllimport externally_initialized global i32, no_sanitize_address
@shared = common protected global i32 0
@maybe = extern_weak global i8
@llvm.used = appending global [1 x ptr] [ptr @own], section "llvm.metadata"
@categories = global i8 0, section "__DATA, __objc_catlist, regular"
@other = internal alias i32, ptr @own
@inside = alias i8, getelementptr (i8, ptr @own, i32 1)
@chosen = ifunc void (), ptr @resolve

define ptr @resolve() section "code" comdat($group) align 16 gc "shadow-stack" prefix i8 1 prologue i8 2 !note !0 {
  ret ptr null
}

declare !note !0 x86_stdcallcc noundef zeroext range(i8 -3, 4) i8 @numbers(i8 signext inreg returned, float nofpclass(nan pinf zero))
declare cc 99 noalias nonnull align 8 dereferenceable_or_null(4) ptr @allocate(i32, i32 allocalign, ptr allocptr) allocsize(0, 1) allockind("realloc,aligned")
declare void @pointers(ptr sret(i32) dead_on_unwind writable, ptr byval({ i8 }) alignstack(4), ptr byref(i8), ptr nest, ptr swiftself, ptr swiftasync, ptr swifterror)
declare ptr @uses(ptr captures(address_is_null, ret: address, provenance) nofree readonly, ptr writeonly initializes((0, 4), (8, 12)) dereferenceable(16), ptr readnone dead_on_return)
declare void @old(i8* nocapture, ...) readonly argmemonly
declare void @effects() memory(read, argmem: readwrite, errnomem: write) uwtable(sync) vscale_range(1, 16) alignstack(8)
declare void @many() #0
declare void @more() #1
declare void @llvm.not.a.real.one()

attributes #0 = { cold convergent minsize mustprogress nobuiltin nocallback nocf_check noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosync nounwind null_pointer_is_valid optsize "key"="a\22b" "bare" }
attributes #1 = { alwaysinline hot inlinehint presplitcoroutine returns_twice safestack sanitize_address sanitize_memory sanitize_thread shadowcallstack speculatable speculative_load_hardening sspstrong strictfp uwtable willreturn }
attributes #2 = { "bss-section"="b" }

!llvm.module.flags = !{!3, !4}
!nvvm.annotations = !{!5}
!named = !{!1, !2}
!named = !{!0}
!0 = !{!"text", i8 1, null, ptr @own, !{}}
!1 = distinct !{!1, !2}
!2 = !{!"text", i8 1, null, ptr @own, !{}}
!3 = !{i32 7, !"PIC Level", i32 2}
!4 = !{i32 1, !"Objective-C Garbage Collection", i32 83953408}
!5 = !{ptr @many, !"kernel", i32 1, !"maxntidy", i32 8, !"maxnreg", i32 4, !"other", i32 1}
