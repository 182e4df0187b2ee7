define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %e = landingpad i8 cleanup
  resume i8 %e
done:
  ret void
}

define void @f(ptr %p) {
  invoke void %p() to label %done unwind label %pad
pad:
  %e = landingpad i8 cleanup ; error: personality
  unreachable
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %e = landingpad i8 ; error: needs a clause
  unreachable
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %e = landingpad i8 catch i8 0 ; error: takes a pointer
  unreachable
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %e = landingpad i8 cleanup
  resume i16 0 ; error: are i8
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %e = landingpad i8 cleanup ; error: only be reached by unwinding
  br label %pad
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %done ; error: must start with a landingpad
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %s = catchswitch within none [label %h] unwind to caller
h:
  %c = catchpad within %s []
  catchret from %c to label %done
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %s = catchswitch within none [label %done] unwind to caller ; error: must start with a catchpad
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %c = cleanuppad within none []
  catchret from %c to label %done ; error: leave a catchpad
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %c = cleanuppad within none []
  cleanupret from %c unwind label %pad ; error: thrown inside it
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %c = cleanuppad within none []
  invoke void %p() [ "funclet"(token %c) ] to label %on unwind label %next
on:
  cleanupret from %c unwind label %next
next:
  %d = cleanuppad within none []
  unreachable
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %c = cleanuppad within none []
  invoke void %p() [ "funclet"(token %c) ] to label %on unwind label %next
on:
  cleanupret from %c unwind to caller ; error: the same place
next:
  %d = cleanuppad within none []
  unreachable
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %c = cleanuppad within none [] ; error: in a circle
  cleanupret from %c unwind label %next
next:
  %d = cleanuppad within none []
  cleanupret from %d unwind label %pad
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %c = cleanuppad within none []
  invoke void %p() to label %done unwind label %next ; error: enters several
next:
  %d = cleanuppad within %c []
  unreachable
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void %p() to label %done unwind label %pad
pad:
  %s = catchswitch within none [label %h] unwind to caller
h:
  %c = catchpad within %s []
  invoke void %p() [ "funclet"(token %c) ] to label %done unwind label %next ; error: where its catchswitch
next:
  %d = cleanuppad within none []
  unreachable
done:
  ret void
}

define void @f(ptr %p) personality ptr null {
  invoke void @llvm.trap() to label %done unwind label %pad ; error: cannot be invoked
pad:
  %e = landingpad i8 cleanup
  unreachable
done:
  ret void
}
