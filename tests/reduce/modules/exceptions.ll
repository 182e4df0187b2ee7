@info = external constant ptr
@last = global i32 0

declare i32 @personality(...)
declare i32 @__CxxFrameHandler3(...)
declare i32 @may_throw(i32)
declare void @note(i32)

define i32 @landing(i32 %n) personality ptr @personality {
entry:
  %first = invoke i32 @may_throw(i32 %n) to label %more unwind label %caught
more:
  %second = invoke i32 @may_throw(i32 %first) to label %done unwind label %caught
caught:
  %where = phi i32 [ 1, %entry ], [ %first, %more ]
  %pair = landingpad { ptr, i32 } cleanup catch ptr @info filter [1 x ptr] [ptr @info]
  %id = extractvalue { ptr, i32 } %pair, 1
  %wanted = call i32 @llvm.eh.typeid.for.p0(ptr @info)
  %is = icmp eq i32 %id, %wanted
  br i1 %is, label %done, label %pass
pass:
  resume { ptr, i32 } %pair
done:
  %result = phi i32 [ %second, %more ], [ %where, %caught ]
  ret i32 %result
}

define void @funclets(i32 %n) personality ptr @__CxxFrameHandler3 {
entry:
  %slot = alloca i32
  %got = invoke i32 @landing(i32 %n) to label %done unwind label %choose
choose:
  %switch = catchswitch within none [label %narrow, label %any] unwind label %clean
narrow:
  %pad = catchpad within %switch [ptr @info, i32 0, ptr %slot]
  invoke void @note(i32 1) [ "funclet"(token %pad) ] to label %leave unwind label %inner
inner:
  %nested = cleanuppad within %pad []
  cleanupret from %nested unwind label %clean
leave:
  catchret from %pad to label %done
any:
  %other = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %other to label %done
clean:
  %cleanup = cleanuppad within none []
  %seen = load i32, ptr @last
  call void @note(i32 %seen) [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind to caller
done:
  ret void
}
