declare i32 @personality(...)
declare void @use(i32)

define fastcc float @callee(i32 signext %a, ptr nonnull %p, float %f) {
  store i32 %a, ptr %p
  ret float %f
}

define void @quiet(ptr %p) {
  %v = load i64, ptr %p
  store i64 %v, ptr %p
  ret void
}

define float @caller(i32 %a, ptr %p) personality ptr @personality {
entry:
  %r = invoke fastcc nofpclass(nan) float @callee(i32 signext %a, ptr nonnull %p, float 2.0) cold [ "tag"(i32 %a) ] to label %next unwind label %pad, !note !0, !prof !1
next:
  %only = phi float [ %r, %entry ]
  invoke void @quiet(ptr %p) to label %done unwind label %pad
pad:
  %from = phi i32 [ 1, %entry ], [ 2, %next ]
  %caught = landingpad { ptr, i32 } cleanup
  call void @use(i32 %from)
  br label %done
done:
  %result = phi float [ %only, %next ], [ 1.0, %pad ]
  ret float %result
}

define void @rethrows(ptr %p) personality ptr @personality {
entry:
  invoke void %p(i32 1) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  resume { ptr, i32 } %caught
done:
  invoke void @llvm.donothing() to label %end unwind label %own
own:
  %one = phi i32 [ 3, %done ]
  %again = landingpad { ptr, i32 } cleanup
  call void @use(i32 %one)
  br label %end
end:
  ret void
}

!0 = !{}
!1 = !{!"branch_weights", i32 7, i32 1}
