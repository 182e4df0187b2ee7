@sink = global i32 0

define x86_intrcc void @handler(ptr byval(i32) %frame, i64 %code) {
  %v = load i32, ptr %frame
  store i32 %v, ptr @sink
  ret void
}

define x86_intrcc void @idle_handler(ptr byval(i32) %frame, ptr byval(i64) %other, i32 %code) {
  ret void
}

define x86_intrcc void @bare_handler() {
  %v = load i32, ptr @sink
  store i32 %v, ptr @sink
  ret void
}

define amdgpu_kernel void @kernel(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}

define amdgpu_ps void @shader(i32 inreg %v) {
  %w = add i32 %v, 2
  ret void
}

define ptx_kernel void @ptx(i32 %v) {
  ret void
}

define void @fills(ptr sret(i32) %out, i32 %v) {
  %w = add i32 %v, 2
  store i32 %w, ptr %out
  ret void
}

define void @takes_frame(i32 %n, ptr inalloca(i32) %frame) {
  store i32 %n, ptr %frame
  ret void
}

declare void @takes_room(i32, ptr preallocated(i32))

define void @sets_up(i32 %n) {
  %token = call token @llvm.call.preallocated.setup(i32 1)
  %room = call ptr @llvm.call.preallocated.arg(token %token, i32 0) preallocated(i32)
  store i32 %n, ptr %room
  call void @takes_room(i32 %n, ptr preallocated(i32) %room) [ "preallocated"(token %token) ]
  %frame = alloca inalloca i32
  call void @takes_frame(i32 %n, ptr inalloca(i32) %frame)
  ret void
}

define void @tears_down() {
  %idle = call token @llvm.call.preallocated.setup(i32 0)
  %token = call token @llvm.call.preallocated.setup(i32 1)
  %room = call ptr @llvm.call.preallocated.arg(token %token, i32 0) preallocated(i32)
  call void @llvm.call.preallocated.teardown(token %token)
  ret void
}

define swiftcc void @throws(ptr swifterror %error, ptr swiftself %self) {
  store ptr %self, ptr %error
  ret void
}

define i32 @forwards(i32 %a, i32 %b) {
  %r = musttail call i32 @forwards(i32 %b, i32 %a)
  ret i32 %r
}
