// Written by scripts/generate-intrinsics.mjs; do not edit. The signatures are those that
// llvm-tblgen reports for LLVM 22.1.8, and the attributes those that its opt adds.

export type IntrinsicName =
  | "llvm.abs"
  | "llvm.acos"
  | "llvm.addressofreturnaddress"
  | "llvm.adjust.trampoline"
  | "llvm.alloc.token.id"
  | "llvm.allow.runtime.check"
  | "llvm.allow.sanitize.address"
  | "llvm.allow.sanitize.hwaddress"
  | "llvm.allow.sanitize.memory"
  | "llvm.allow.sanitize.thread"
  | "llvm.allow.ubsan.check"
  | "llvm.annotation"
  | "llvm.arithmetic.fence"
  | "llvm.asan.check.memaccess"
  | "llvm.asin"
  | "llvm.assume"
  | "llvm.atan"
  | "llvm.atan2"
  | "llvm.bitreverse"
  | "llvm.bswap"
  | "llvm.call.preallocated.arg"
  | "llvm.call.preallocated.setup"
  | "llvm.call.preallocated.teardown"
  | "llvm.callbr.landingpad"
  | "llvm.canonicalize"
  | "llvm.ceil"
  | "llvm.clear_cache"
  | "llvm.clmul"
  | "llvm.codeview.annotation"
  | "llvm.convert.from.fp16"
  | "llvm.convert.to.fp16"
  | "llvm.copysign"
  | "llvm.coro.align"
  | "llvm.coro.alloc"
  | "llvm.coro.alloca.alloc"
  | "llvm.coro.alloca.free"
  | "llvm.coro.alloca.get"
  | "llvm.coro.async.context.alloc"
  | "llvm.coro.async.context.dealloc"
  | "llvm.coro.async.resume"
  | "llvm.coro.async.size.replace"
  | "llvm.coro.await.suspend.bool"
  | "llvm.coro.await.suspend.handle"
  | "llvm.coro.await.suspend.void"
  | "llvm.coro.begin"
  | "llvm.coro.begin.custom.abi"
  | "llvm.coro.destroy"
  | "llvm.coro.done"
  | "llvm.coro.end"
  | "llvm.coro.end.async"
  | "llvm.coro.end.results"
  | "llvm.coro.frame"
  | "llvm.coro.free"
  | "llvm.coro.id"
  | "llvm.coro.id.async"
  | "llvm.coro.id.retcon"
  | "llvm.coro.id.retcon.once"
  | "llvm.coro.is_in_ramp"
  | "llvm.coro.noop"
  | "llvm.coro.prepare.async"
  | "llvm.coro.prepare.retcon"
  | "llvm.coro.promise"
  | "llvm.coro.resume"
  | "llvm.coro.save"
  | "llvm.coro.size"
  | "llvm.coro.subfn.addr"
  | "llvm.coro.suspend"
  | "llvm.coro.suspend.async"
  | "llvm.coro.suspend.retcon"
  | "llvm.cos"
  | "llvm.cosh"
  | "llvm.ctlz"
  | "llvm.ctpop"
  | "llvm.cttz"
  | "llvm.dbg.assign"
  | "llvm.dbg.declare"
  | "llvm.dbg.label"
  | "llvm.dbg.value"
  | "llvm.debugtrap"
  | "llvm.donothing"
  | "llvm.eh.dwarf.cfa"
  | "llvm.eh.exceptioncode"
  | "llvm.eh.exceptionpointer"
  | "llvm.eh.recoverfp"
  | "llvm.eh.return.i32"
  | "llvm.eh.return.i64"
  | "llvm.eh.sjlj.callsite"
  | "llvm.eh.sjlj.functioncontext"
  | "llvm.eh.sjlj.longjmp"
  | "llvm.eh.sjlj.lsda"
  | "llvm.eh.sjlj.setjmp"
  | "llvm.eh.sjlj.setup.dispatch"
  | "llvm.eh.typeid.for"
  | "llvm.eh.unwind.init"
  | "llvm.exp"
  | "llvm.exp10"
  | "llvm.exp2"
  | "llvm.expect"
  | "llvm.expect.with.probability"
  | "llvm.experimental.constrained.acos"
  | "llvm.experimental.constrained.asin"
  | "llvm.experimental.constrained.atan"
  | "llvm.experimental.constrained.atan2"
  | "llvm.experimental.constrained.ceil"
  | "llvm.experimental.constrained.cos"
  | "llvm.experimental.constrained.cosh"
  | "llvm.experimental.constrained.exp"
  | "llvm.experimental.constrained.exp2"
  | "llvm.experimental.constrained.fadd"
  | "llvm.experimental.constrained.fcmp"
  | "llvm.experimental.constrained.fcmps"
  | "llvm.experimental.constrained.fdiv"
  | "llvm.experimental.constrained.floor"
  | "llvm.experimental.constrained.fma"
  | "llvm.experimental.constrained.fmul"
  | "llvm.experimental.constrained.fmuladd"
  | "llvm.experimental.constrained.fpext"
  | "llvm.experimental.constrained.fptosi"
  | "llvm.experimental.constrained.fptoui"
  | "llvm.experimental.constrained.fptrunc"
  | "llvm.experimental.constrained.frem"
  | "llvm.experimental.constrained.fsub"
  | "llvm.experimental.constrained.ldexp"
  | "llvm.experimental.constrained.llrint"
  | "llvm.experimental.constrained.llround"
  | "llvm.experimental.constrained.log"
  | "llvm.experimental.constrained.log10"
  | "llvm.experimental.constrained.log2"
  | "llvm.experimental.constrained.lrint"
  | "llvm.experimental.constrained.lround"
  | "llvm.experimental.constrained.maximum"
  | "llvm.experimental.constrained.maxnum"
  | "llvm.experimental.constrained.minimum"
  | "llvm.experimental.constrained.minnum"
  | "llvm.experimental.constrained.nearbyint"
  | "llvm.experimental.constrained.pow"
  | "llvm.experimental.constrained.powi"
  | "llvm.experimental.constrained.rint"
  | "llvm.experimental.constrained.round"
  | "llvm.experimental.constrained.roundeven"
  | "llvm.experimental.constrained.sin"
  | "llvm.experimental.constrained.sinh"
  | "llvm.experimental.constrained.sitofp"
  | "llvm.experimental.constrained.sqrt"
  | "llvm.experimental.constrained.tan"
  | "llvm.experimental.constrained.tanh"
  | "llvm.experimental.constrained.trunc"
  | "llvm.experimental.constrained.uitofp"
  | "llvm.experimental.convergence.anchor"
  | "llvm.experimental.convergence.entry"
  | "llvm.experimental.convergence.loop"
  | "llvm.experimental.cttz.elts"
  | "llvm.experimental.deoptimize"
  | "llvm.experimental.gc.get.pointer.base"
  | "llvm.experimental.gc.get.pointer.offset"
  | "llvm.experimental.gc.relocate"
  | "llvm.experimental.gc.result"
  | "llvm.experimental.gc.statepoint"
  | "llvm.experimental.get.vector.length"
  | "llvm.experimental.guard"
  | "llvm.experimental.memset.pattern"
  | "llvm.experimental.noalias.scope.decl"
  | "llvm.experimental.patchpoint"
  | "llvm.experimental.patchpoint.void"
  | "llvm.experimental.stackmap"
  | "llvm.experimental.vector.compress"
  | "llvm.experimental.vector.extract.last.active"
  | "llvm.experimental.vector.histogram.add"
  | "llvm.experimental.vector.histogram.uadd.sat"
  | "llvm.experimental.vector.histogram.umax"
  | "llvm.experimental.vector.histogram.umin"
  | "llvm.experimental.vector.match"
  | "llvm.experimental.vp.reverse"
  | "llvm.experimental.vp.splice"
  | "llvm.experimental.vp.strided.load"
  | "llvm.experimental.vp.strided.store"
  | "llvm.experimental.widenable.condition"
  | "llvm.fabs"
  | "llvm.fake.use"
  | "llvm.floor"
  | "llvm.fma"
  | "llvm.fmuladd"
  | "llvm.fptosi.sat"
  | "llvm.fptoui.sat"
  | "llvm.fptrunc.round"
  | "llvm.frameaddress"
  | "llvm.frexp"
  | "llvm.fshl"
  | "llvm.fshr"
  | "llvm.gcread"
  | "llvm.gcroot"
  | "llvm.gcwrite"
  | "llvm.get.active.lane.mask"
  | "llvm.get.dynamic.area.offset"
  | "llvm.get.fpenv"
  | "llvm.get.fpmode"
  | "llvm.get.rounding"
  | "llvm.hwasan.check.memaccess"
  | "llvm.hwasan.check.memaccess.fixedshadow"
  | "llvm.hwasan.check.memaccess.shortgranules"
  | "llvm.hwasan.check.memaccess.shortgranules.fixedshadow"
  | "llvm.icall.branch.funnel"
  | "llvm.init.trampoline"
  | "llvm.instrprof.callsite"
  | "llvm.instrprof.cover"
  | "llvm.instrprof.increment"
  | "llvm.instrprof.increment.step"
  | "llvm.instrprof.mcdc.parameters"
  | "llvm.instrprof.mcdc.tvbitmap.update"
  | "llvm.instrprof.timestamp"
  | "llvm.instrprof.value.profile"
  | "llvm.invariant.end"
  | "llvm.invariant.start"
  | "llvm.is.constant"
  | "llvm.is.fpclass"
  | "llvm.launder.invariant.group"
  | "llvm.ldexp"
  | "llvm.lifetime.end"
  | "llvm.lifetime.start"
  | "llvm.llrint"
  | "llvm.llround"
  | "llvm.load.relative"
  | "llvm.localaddress"
  | "llvm.localescape"
  | "llvm.localrecover"
  | "llvm.log"
  | "llvm.log10"
  | "llvm.log2"
  | "llvm.loop.decrement"
  | "llvm.loop.decrement.reg"
  | "llvm.loop.dependence.raw.mask"
  | "llvm.loop.dependence.war.mask"
  | "llvm.lrint"
  | "llvm.lround"
  | "llvm.masked.compressstore"
  | "llvm.masked.expandload"
  | "llvm.masked.gather"
  | "llvm.masked.load"
  | "llvm.masked.scatter"
  | "llvm.masked.store"
  | "llvm.matrix.column.major.load"
  | "llvm.matrix.column.major.store"
  | "llvm.matrix.multiply"
  | "llvm.matrix.transpose"
  | "llvm.maximum"
  | "llvm.maximumnum"
  | "llvm.maxnum"
  | "llvm.memcpy"
  | "llvm.memcpy.element.unordered.atomic"
  | "llvm.memcpy.inline"
  | "llvm.memmove"
  | "llvm.memmove.element.unordered.atomic"
  | "llvm.memset"
  | "llvm.memset.element.unordered.atomic"
  | "llvm.memset.inline"
  | "llvm.minimum"
  | "llvm.minimumnum"
  | "llvm.minnum"
  | "llvm.modf"
  | "llvm.nearbyint"
  | "llvm.objc.arc.annotation.bottomup.bbend"
  | "llvm.objc.arc.annotation.bottomup.bbstart"
  | "llvm.objc.arc.annotation.topdown.bbend"
  | "llvm.objc.arc.annotation.topdown.bbstart"
  | "llvm.objc.autorelease"
  | "llvm.objc.autoreleasePoolPop"
  | "llvm.objc.autoreleasePoolPush"
  | "llvm.objc.autoreleaseReturnValue"
  | "llvm.objc.claimAutoreleasedReturnValue"
  | "llvm.objc.clang.arc.noop.use"
  | "llvm.objc.clang.arc.use"
  | "llvm.objc.copyWeak"
  | "llvm.objc.destroyWeak"
  | "llvm.objc.initWeak"
  | "llvm.objc.loadWeak"
  | "llvm.objc.loadWeakRetained"
  | "llvm.objc.moveWeak"
  | "llvm.objc.release"
  | "llvm.objc.retain"
  | "llvm.objc.retainAutorelease"
  | "llvm.objc.retainAutoreleaseReturnValue"
  | "llvm.objc.retainAutoreleasedReturnValue"
  | "llvm.objc.retainBlock"
  | "llvm.objc.retain.autorelease"
  | "llvm.objc.retainedObject"
  | "llvm.objc.storeStrong"
  | "llvm.objc.storeWeak"
  | "llvm.objc.sync.enter"
  | "llvm.objc.sync.exit"
  | "llvm.objc.unretainedObject"
  | "llvm.objc.unretainedPointer"
  | "llvm.objc.unsafeClaimAutoreleasedReturnValue"
  | "llvm.objectsize"
  | "llvm.pcmarker"
  | "llvm.pow"
  | "llvm.powi"
  | "llvm.prefetch"
  | "llvm.preserve.array.access.index"
  | "llvm.preserve.static.offset"
  | "llvm.preserve.struct.access.index"
  | "llvm.preserve.union.access.index"
  | "llvm.protected.field.ptr"
  | "llvm.pseudoprobe"
  | "llvm.ptr.annotation"
  | "llvm.ptrauth.auth"
  | "llvm.ptrauth.blend"
  | "llvm.ptrauth.resign"
  | "llvm.ptrauth.sign"
  | "llvm.ptrauth.sign.generic"
  | "llvm.ptrauth.strip"
  | "llvm.ptrmask"
  | "llvm.public.type.test"
  | "llvm.read_register"
  | "llvm.read_volatile_register"
  | "llvm.readcyclecounter"
  | "llvm.readsteadycounter"
  | "llvm.reloc.none"
  | "llvm.reset.fpenv"
  | "llvm.reset.fpmode"
  | "llvm.returnaddress"
  | "llvm.rint"
  | "llvm.round"
  | "llvm.roundeven"
  | "llvm.sadd.sat"
  | "llvm.sadd.with.overflow"
  | "llvm.scmp"
  | "llvm.sdiv.fix"
  | "llvm.sdiv.fix.sat"
  | "llvm.seh.scope.begin"
  | "llvm.seh.scope.end"
  | "llvm.seh.try.begin"
  | "llvm.seh.try.end"
  | "llvm.set.fpenv"
  | "llvm.set.fpmode"
  | "llvm.set.loop.iterations"
  | "llvm.set.rounding"
  | "llvm.sideeffect"
  | "llvm.sin"
  | "llvm.sincos"
  | "llvm.sincospi"
  | "llvm.sinh"
  | "llvm.smax"
  | "llvm.smin"
  | "llvm.smul.fix"
  | "llvm.smul.fix.sat"
  | "llvm.smul.with.overflow"
  | "llvm.sponentry"
  | "llvm.sqrt"
  | "llvm.ssa.copy"
  | "llvm.sshl.sat"
  | "llvm.ssub.sat"
  | "llvm.ssub.with.overflow"
  | "llvm.stackaddress"
  | "llvm.stackguard"
  | "llvm.stackprotector"
  | "llvm.stackrestore"
  | "llvm.stacksave"
  | "llvm.start.loop.iterations"
  | "llvm.stepvector"
  | "llvm.strip.invariant.group"
  | "llvm.swift.async.context.addr"
  | "llvm.tan"
  | "llvm.tanh"
  | "llvm.test.set.loop.iterations"
  | "llvm.test.start.loop.iterations"
  | "llvm.thread.pointer"
  | "llvm.threadlocal.address"
  | "llvm.trap"
  | "llvm.trunc"
  | "llvm.type.checked.load"
  | "llvm.type.checked.load.relative"
  | "llvm.type.test"
  | "llvm.uadd.sat"
  | "llvm.uadd.with.overflow"
  | "llvm.ubsantrap"
  | "llvm.ucmp"
  | "llvm.udiv.fix"
  | "llvm.udiv.fix.sat"
  | "llvm.umax"
  | "llvm.umin"
  | "llvm.umul.fix"
  | "llvm.umul.fix.sat"
  | "llvm.umul.with.overflow"
  | "llvm.ushl.sat"
  | "llvm.usub.sat"
  | "llvm.usub.with.overflow"
  | "llvm.va_copy"
  | "llvm.va_end"
  | "llvm.var.annotation"
  | "llvm.va_start"
  | "llvm.vector.deinterleave2"
  | "llvm.vector.deinterleave3"
  | "llvm.vector.deinterleave4"
  | "llvm.vector.deinterleave5"
  | "llvm.vector.deinterleave6"
  | "llvm.vector.deinterleave7"
  | "llvm.vector.deinterleave8"
  | "llvm.vector.extract"
  | "llvm.vector.insert"
  | "llvm.vector.interleave2"
  | "llvm.vector.interleave3"
  | "llvm.vector.interleave4"
  | "llvm.vector.interleave5"
  | "llvm.vector.interleave6"
  | "llvm.vector.interleave7"
  | "llvm.vector.interleave8"
  | "llvm.vector.partial.reduce.add"
  | "llvm.vector.partial.reduce.fadd"
  | "llvm.vector.reduce.add"
  | "llvm.vector.reduce.and"
  | "llvm.vector.reduce.fadd"
  | "llvm.vector.reduce.fmax"
  | "llvm.vector.reduce.fmaximum"
  | "llvm.vector.reduce.fmin"
  | "llvm.vector.reduce.fminimum"
  | "llvm.vector.reduce.fmul"
  | "llvm.vector.reduce.mul"
  | "llvm.vector.reduce.or"
  | "llvm.vector.reduce.smax"
  | "llvm.vector.reduce.smin"
  | "llvm.vector.reduce.umax"
  | "llvm.vector.reduce.umin"
  | "llvm.vector.reduce.xor"
  | "llvm.vector.reverse"
  | "llvm.vector.splice.left"
  | "llvm.vector.splice.right"
  | "llvm.vp.abs"
  | "llvm.vp.add"
  | "llvm.vp.and"
  | "llvm.vp.ashr"
  | "llvm.vp.bitreverse"
  | "llvm.vp.bswap"
  | "llvm.vp.ceil"
  | "llvm.vp.copysign"
  | "llvm.vp.ctlz"
  | "llvm.vp.ctpop"
  | "llvm.vp.cttz"
  | "llvm.vp.cttz.elts"
  | "llvm.vp.fabs"
  | "llvm.vp.fadd"
  | "llvm.vp.fcmp"
  | "llvm.vp.fdiv"
  | "llvm.vp.floor"
  | "llvm.vp.fma"
  | "llvm.vp.fmul"
  | "llvm.vp.fmuladd"
  | "llvm.vp.fneg"
  | "llvm.vp.fpext"
  | "llvm.vp.fptosi"
  | "llvm.vp.fptoui"
  | "llvm.vp.fptrunc"
  | "llvm.vp.frem"
  | "llvm.vp.fshl"
  | "llvm.vp.fshr"
  | "llvm.vp.fsub"
  | "llvm.vp.gather"
  | "llvm.vp.icmp"
  | "llvm.vp.inttoptr"
  | "llvm.vp.is.fpclass"
  | "llvm.vp.llrint"
  | "llvm.vp.load"
  | "llvm.vp.load.ff"
  | "llvm.vp.lrint"
  | "llvm.vp.lshr"
  | "llvm.vp.maximum"
  | "llvm.vp.maxnum"
  | "llvm.vp.merge"
  | "llvm.vp.minimum"
  | "llvm.vp.minnum"
  | "llvm.vp.mul"
  | "llvm.vp.nearbyint"
  | "llvm.vp.or"
  | "llvm.vp.ptrtoint"
  | "llvm.vp.reduce.add"
  | "llvm.vp.reduce.and"
  | "llvm.vp.reduce.fadd"
  | "llvm.vp.reduce.fmax"
  | "llvm.vp.reduce.fmaximum"
  | "llvm.vp.reduce.fmin"
  | "llvm.vp.reduce.fminimum"
  | "llvm.vp.reduce.fmul"
  | "llvm.vp.reduce.mul"
  | "llvm.vp.reduce.or"
  | "llvm.vp.reduce.smax"
  | "llvm.vp.reduce.smin"
  | "llvm.vp.reduce.umax"
  | "llvm.vp.reduce.umin"
  | "llvm.vp.reduce.xor"
  | "llvm.vp.rint"
  | "llvm.vp.round"
  | "llvm.vp.roundeven"
  | "llvm.vp.roundtozero"
  | "llvm.vp.sadd.sat"
  | "llvm.vp.scatter"
  | "llvm.vp.sdiv"
  | "llvm.vp.select"
  | "llvm.vp.sext"
  | "llvm.vp.shl"
  | "llvm.vp.sitofp"
  | "llvm.vp.smax"
  | "llvm.vp.smin"
  | "llvm.vp.sqrt"
  | "llvm.vp.srem"
  | "llvm.vp.ssub.sat"
  | "llvm.vp.store"
  | "llvm.vp.sub"
  | "llvm.vp.trunc"
  | "llvm.vp.uadd.sat"
  | "llvm.vp.udiv"
  | "llvm.vp.uitofp"
  | "llvm.vp.umax"
  | "llvm.vp.umin"
  | "llvm.vp.urem"
  | "llvm.vp.usub.sat"
  | "llvm.vp.xor"
  | "llvm.vp.zext"
  | "llvm.vscale"
  | "llvm.write_register"
  | "llvm.xray.customevent"
  | "llvm.xray.typedevent";

export const TARGET_PREFIXES: readonly string[] = ["aarch64","amdgcn","arm","bpf","dx","hexagon","loongarch","mips","nvvm","ppc","r600","riscv","s390","spv","ve","wasm","x86","xcore"];

export const FUNCTION_ATTRIBUTES: readonly string[] = [
  "nocallback nofree nosync nounwind speculatable willreturn memory(none)",
  "nocallback nofree nosync nounwind willreturn memory(none)",
  "nocallback nofree nosync nounwind willreturn memory(argmem: read)",
  "nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)",
  "nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)",
  "nounwind",
  "nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)",
  "nocallback nofree nosync nounwind willreturn",
  "nomerge nounwind",
  "nocallback noduplicate nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)",
  "nounwind memory(none)",
  "",
  "nounwind memory(argmem: readwrite)",
  "nounwind memory(argmem: read)",
  "noreturn nounwind",
  "nocallback nofree nosync nounwind strictfp willreturn memory(inaccessiblemem: readwrite)",
  "convergent nocallback nofree nosync nounwind willreturn memory(none)",
  "nocallback nofree nounwind willreturn memory(argmem: write)",
  "nocallback nofree nosync willreturn",
  "nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)",
  "nocallback nofree nosync nounwind willreturn memory(argmem: write)",
  "nocallback nofree nosync nounwind speculatable willreturn memory(inaccessiblemem: readwrite)",
  "nocallback noduplicate nofree nosync nounwind willreturn",
  "nocallback nofree nosync nounwind willreturn memory(read)",
  "nocallback nofree nosync nounwind willreturn memory(write)",
  "nocallback nofree nounwind willreturn memory(argmem: readwrite)",
  "nosync nounwind willreturn memory(argmem: readwrite)",
  "nosync nounwind willreturn memory(argmem: write)",
  "nocallback nofree nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)",
  "nounwind willreturn memory(write)",
  "cold noreturn nounwind memory(inaccessiblemem: write)",
  "nocallback nounwind",
  "nounwind memory(write)"
];

/** Name, results, parameters, index of its function attributes, result and parameter attributes. */
export const INTRINSIC_ROWS: readonly [IntrinsicName, string, string, number, string, ...string[]][] = [
  ["llvm.abs","anyint","same:0 i1",0,"","","immarg"],
  ["llvm.acos","anyfloat","same:0",0,""],
  ["llvm.addressofreturnaddress","anyptr","",1,""],
  ["llvm.adjust.trampoline","ptr","ptr",2,""],
  ["llvm.alloc.token.id","anyint","metadata",1,"noundef"],
  ["llvm.allow.runtime.check","i1","metadata",3,"noundef"],
  ["llvm.allow.sanitize.address","i1","",3,"noundef"],
  ["llvm.allow.sanitize.hwaddress","i1","",3,"noundef"],
  ["llvm.allow.sanitize.memory","i1","",3,"noundef"],
  ["llvm.allow.sanitize.thread","i1","",3,"noundef"],
  ["llvm.allow.ubsan.check","i1","i8",3,"noundef","immarg"],
  ["llvm.annotation","anyint","same:0 anyptr same:1 i32",3,""],
  ["llvm.arithmetic.fence","anyfloat","same:0",4,""],
  ["llvm.asan.check.memaccess","","ptr i32",5,"","","immarg"],
  ["llvm.asin","anyfloat","same:0",0,""],
  ["llvm.assume","","i1",6,"","noundef"],
  ["llvm.atan","anyfloat","same:0",0,""],
  ["llvm.atan2","anyfloat","same:0 same:0",0,""],
  ["llvm.bitreverse","anyint","same:0",4,""],
  ["llvm.bswap","anyint","same:0",4,""],
  ["llvm.call.preallocated.arg","ptr","token i32",7,"","","immarg"],
  ["llvm.call.preallocated.setup","token","i32",7,"","immarg"],
  ["llvm.call.preallocated.teardown","","token",7,""],
  ["llvm.callbr.landingpad","any","same:0",8,""],
  ["llvm.canonicalize","anyfloat","same:0",4,""],
  ["llvm.ceil","anyfloat","same:0",4,""],
  ["llvm.clear_cache","","ptr ptr",5,""],
  ["llvm.clmul","anyint","same:0 same:0",4,""],
  ["llvm.codeview.annotation","","metadata",9,""],
  ["llvm.convert.from.fp16","anyfloat","i16",1,""],
  ["llvm.convert.to.fp16","i16","anyfloat",1,""],
  ["llvm.copysign","anyfloat","same:0 same:0",4,""],
  ["llvm.coro.align","anyint","",10,""],
  ["llvm.coro.alloc","i1","token",5,""],
  ["llvm.coro.alloca.alloc","token","anyint i32",5,""],
  ["llvm.coro.alloca.free","","token",5,""],
  ["llvm.coro.alloca.get","ptr","token",5,""],
  ["llvm.coro.async.context.alloc","ptr","ptr ptr",5,""],
  ["llvm.coro.async.context.dealloc","","ptr",5,""],
  ["llvm.coro.async.resume","ptr","",8,""],
  ["llvm.coro.async.size.replace","","ptr ptr",5,""],
  ["llvm.coro.await.suspend.bool","i1","ptr ptr ptr",11,""],
  ["llvm.coro.await.suspend.handle","","ptr ptr ptr",11,""],
  ["llvm.coro.await.suspend.void","","ptr ptr ptr",11,""],
  ["llvm.coro.begin","ptr","token ptr",5,"","","writeonly"],
  ["llvm.coro.begin.custom.abi","ptr","token ptr i32",5,"","","writeonly"],
  ["llvm.coro.destroy","","ptr",11,""],
  ["llvm.coro.done","i1","ptr",12,"","readonly captures(none)"],
  ["llvm.coro.end","","ptr i1 token",5,""],
  ["llvm.coro.end.async","","ptr i1 ...",5,""],
  ["llvm.coro.end.results","token","...",5,""],
  ["llvm.coro.frame","ptr","",10,""],
  ["llvm.coro.free","ptr","token ptr",13,"","","readonly captures(none)"],
  ["llvm.coro.id","token","i32 ptr ptr ptr",2,"","","readnone","readonly captures(none)"],
  ["llvm.coro.id.async","token","i32 i32 i32 ptr",5,""],
  ["llvm.coro.id.retcon","token","i32 i32 ptr ptr ptr ptr",5,""],
  ["llvm.coro.id.retcon.once","token","i32 i32 ptr ptr ptr ptr",5,""],
  ["llvm.coro.is_in_ramp","i1","",10,""],
  ["llvm.coro.noop","ptr","",10,""],
  ["llvm.coro.prepare.async","ptr","ptr",10,""],
  ["llvm.coro.prepare.retcon","ptr","ptr",10,""],
  ["llvm.coro.promise","ptr","ptr i32 i1",10,"","captures(none)"],
  ["llvm.coro.resume","","ptr",11,""],
  ["llvm.coro.save","token","ptr",8,""],
  ["llvm.coro.size","anyint","",10,""],
  ["llvm.coro.subfn.addr","ptr","ptr i8",2,"","readonly captures(none)"],
  ["llvm.coro.suspend","i8","token i1",5,""],
  ["llvm.coro.suspend.async","any","i32 ptr ptr ...",8,""],
  ["llvm.coro.suspend.retcon","any","...",5,""],
  ["llvm.cos","anyfloat","same:0",4,""],
  ["llvm.cosh","anyfloat","same:0",0,""],
  ["llvm.ctlz","anyint","same:0 i1",0,"","","immarg"],
  ["llvm.ctpop","anyint","same:0",4,""],
  ["llvm.cttz","anyint","same:0 i1",0,"","","immarg"],
  ["llvm.dbg.assign","","metadata metadata metadata metadata metadata metadata",11,""],
  ["llvm.dbg.declare","","metadata metadata metadata",11,""],
  ["llvm.dbg.label","","metadata",11,""],
  ["llvm.dbg.value","","metadata metadata metadata",11,""],
  ["llvm.debugtrap","","",5,""],
  ["llvm.donothing","","",1,""],
  ["llvm.eh.dwarf.cfa","ptr","i32",5,""],
  ["llvm.eh.exceptioncode","i32","token",10,""],
  ["llvm.eh.exceptionpointer","anyptr","token",10,""],
  ["llvm.eh.recoverfp","ptr","ptr ptr",1,""],
  ["llvm.eh.return.i32","","i32 ptr",5,""],
  ["llvm.eh.return.i64","","i64 ptr",5,""],
  ["llvm.eh.sjlj.callsite","","i32",10,"","immarg"],
  ["llvm.eh.sjlj.functioncontext","","ptr",5,""],
  ["llvm.eh.sjlj.longjmp","","ptr",14,""],
  ["llvm.eh.sjlj.lsda","ptr","",10,""],
  ["llvm.eh.sjlj.setjmp","i32","ptr",5,""],
  ["llvm.eh.sjlj.setup.dispatch","","",5,""],
  ["llvm.eh.typeid.for","i32","anyptr",10,""],
  ["llvm.eh.unwind.init","","",5,""],
  ["llvm.exp","anyfloat","same:0",4,""],
  ["llvm.exp10","anyfloat","same:0",4,""],
  ["llvm.exp2","anyfloat","same:0",4,""],
  ["llvm.expect","anyint","same:0 same:0",1,""],
  ["llvm.expect.with.probability","anyint","same:0 same:0 double",1,"","","","immarg"],
  ["llvm.experimental.constrained.acos","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.asin","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.atan","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.atan2","anyfloat","same:0 same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.ceil","anyfloat","same:0 metadata",15,""],
  ["llvm.experimental.constrained.cos","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.cosh","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.exp","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.exp2","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.fadd","anyfloat","same:0 same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.fcmp","shaped:0:i1","anyfloat same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.fcmps","shaped:0:i1","anyfloat same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.fdiv","anyfloat","same:0 same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.floor","anyfloat","same:0 metadata",15,""],
  ["llvm.experimental.constrained.fma","anyfloat","same:0 same:0 same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.fmul","anyfloat","same:0 same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.fmuladd","anyfloat","same:0 same:0 same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.fpext","anyfloat","anyfloat metadata",15,""],
  ["llvm.experimental.constrained.fptosi","anyint","anyfloat metadata",15,""],
  ["llvm.experimental.constrained.fptoui","anyint","anyfloat metadata",15,""],
  ["llvm.experimental.constrained.fptrunc","anyfloat","anyfloat metadata metadata",15,""],
  ["llvm.experimental.constrained.frem","anyfloat","same:0 same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.fsub","anyfloat","same:0 same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.ldexp","anyfloat","same:0 anyint metadata metadata",15,""],
  ["llvm.experimental.constrained.llrint","anyint","anyfloat metadata metadata",15,""],
  ["llvm.experimental.constrained.llround","anyint","anyfloat metadata",15,""],
  ["llvm.experimental.constrained.log","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.log10","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.log2","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.lrint","anyint","anyfloat metadata metadata",15,""],
  ["llvm.experimental.constrained.lround","anyint","anyfloat metadata",15,""],
  ["llvm.experimental.constrained.maximum","anyfloat","same:0 same:0 metadata",15,""],
  ["llvm.experimental.constrained.maxnum","anyfloat","same:0 same:0 metadata",15,""],
  ["llvm.experimental.constrained.minimum","anyfloat","same:0 same:0 metadata",15,""],
  ["llvm.experimental.constrained.minnum","anyfloat","same:0 same:0 metadata",15,""],
  ["llvm.experimental.constrained.nearbyint","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.pow","anyfloat","same:0 same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.powi","anyfloat","same:0 i32 metadata metadata",15,""],
  ["llvm.experimental.constrained.rint","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.round","anyfloat","same:0 metadata",15,""],
  ["llvm.experimental.constrained.roundeven","anyfloat","same:0 metadata",15,""],
  ["llvm.experimental.constrained.sin","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.sinh","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.sitofp","anyfloat","anyint metadata metadata",15,""],
  ["llvm.experimental.constrained.sqrt","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.tan","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.tanh","anyfloat","same:0 metadata metadata",15,""],
  ["llvm.experimental.constrained.trunc","anyfloat","same:0 metadata",15,""],
  ["llvm.experimental.constrained.uitofp","anyfloat","anyint metadata metadata",15,""],
  ["llvm.experimental.convergence.anchor","token","",16,""],
  ["llvm.experimental.convergence.entry","token","",16,""],
  ["llvm.experimental.convergence.loop","token","",16,""],
  ["llvm.experimental.cttz.elts","anyint","anyvector i1",0,"","","immarg"],
  ["llvm.experimental.deoptimize","any","...",11,""],
  ["llvm.experimental.gc.get.pointer.base","anyptr","anyptr",1,"","readnone captures(none)"],
  ["llvm.experimental.gc.get.pointer.offset","i64","anyptr",1,"","readnone captures(none)"],
  ["llvm.experimental.gc.relocate","any","token i32 i32",1,"","","immarg","immarg"],
  ["llvm.experimental.gc.result","any","token",1,""],
  ["llvm.experimental.gc.statepoint","token","i64 i32 anyptr i32 i32 ...",11,"","immarg","immarg","","immarg","immarg"],
  ["llvm.experimental.get.vector.length","i32","anyint i32 i1",0,"","","immarg","immarg"],
  ["llvm.experimental.guard","","i1 ...",11,""],
  ["llvm.experimental.memset.pattern","","anyptr any anyint i1",17,"","writeonly captures(none)","","","immarg"],
  ["llvm.experimental.noalias.scope.decl","","metadata",3,""],
  ["llvm.experimental.patchpoint","any","i64 i32 ptr i32 ...",11,"","immarg","immarg","","immarg"],
  ["llvm.experimental.patchpoint.void","","i64 i32 ptr i32 ...",11,"","immarg","immarg","","immarg"],
  ["llvm.experimental.stackmap","","i64 i32 ...",18,"","immarg","immarg"],
  ["llvm.experimental.vector.compress","anyvector","same:0 shaped:0:i1 same:0",1,""],
  ["llvm.experimental.vector.extract.last.active","element:0","anyvector shaped:0:i1 element:0",11,""],
  ["llvm.experimental.vector.histogram.add","","anyvector anyint shaped:0:i1",19,""],
  ["llvm.experimental.vector.histogram.uadd.sat","","anyvector anyint shaped:0:i1",19,""],
  ["llvm.experimental.vector.histogram.umax","","anyvector anyint shaped:0:i1",19,""],
  ["llvm.experimental.vector.histogram.umin","","anyvector anyint shaped:0:i1",19,""],
  ["llvm.experimental.vector.match","shaped:0:i1","anyvector anyvector shaped:0:i1",0,""],
  ["llvm.experimental.vp.reverse","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.experimental.vp.splice","anyvector","same:0 same:0 i32 shaped:0:i1 i32 i32",0,"","","","immarg"],
  ["llvm.experimental.vp.strided.load","anyvector","anyptr anyint shaped:0:i1 i32",2,"","captures(none)"],
  ["llvm.experimental.vp.strided.store","","anyvector anyptr anyint shaped:0:i1 i32",20,"","","captures(none)"],
  ["llvm.experimental.widenable.condition","i1","",21,"noundef"],
  ["llvm.fabs","anyfloat","same:0",4,""],
  ["llvm.fake.use","","...",3,""],
  ["llvm.floor","anyfloat","same:0",4,""],
  ["llvm.fma","anyfloat","same:0 same:0 same:0",4,""],
  ["llvm.fmuladd","anyfloat","same:0 same:0 same:0",4,""],
  ["llvm.fptosi.sat","anyint","anyfloat",4,""],
  ["llvm.fptoui.sat","anyint","anyfloat",4,""],
  ["llvm.fptrunc.round","anyfloat","anyfloat metadata",4,""],
  ["llvm.frameaddress","anyptr","i32",1,"","immarg"],
  ["llvm.frexp","anyfloat anyint","same:0",4,""],
  ["llvm.fshl","anyint","same:0 same:0 same:0",4,""],
  ["llvm.fshr","anyint","same:0 same:0 same:0",4,""],
  ["llvm.gcread","ptr","ptr ptr",13,""],
  ["llvm.gcroot","","ptr ptr",5,""],
  ["llvm.gcwrite","","ptr ptr ptr",12,"","","captures(none)","captures(none)"],
  ["llvm.get.active.lane.mask","anyvector","anyint same:1",0,""],
  ["llvm.get.dynamic.area.offset","anyint","",7,""],
  ["llvm.get.fpenv","anyint","",3,""],
  ["llvm.get.fpmode","anyint","",3,""],
  ["llvm.get.rounding","i32","",3,""],
  ["llvm.hwasan.check.memaccess","","ptr ptr i32",5,"","","","immarg"],
  ["llvm.hwasan.check.memaccess.fixedshadow","","ptr i32 i64",5,"","","immarg","immarg"],
  ["llvm.hwasan.check.memaccess.shortgranules","","ptr ptr i32",5,"","","","immarg"],
  ["llvm.hwasan.check.memaccess.shortgranules.fixedshadow","","ptr i32 i64",5,"","","immarg","immarg"],
  ["llvm.icall.branch.funnel","","...",7,""],
  ["llvm.init.trampoline","","ptr ptr ptr",19,"","writeonly captures(none)","readnone","readnone"],
  ["llvm.instrprof.callsite","","ptr i64 i32 i32 ptr",5,""],
  ["llvm.instrprof.cover","","ptr i64 i32 i32",5,""],
  ["llvm.instrprof.increment","","ptr i64 i32 i32",5,""],
  ["llvm.instrprof.increment.step","","ptr i64 i32 i32 i64",5,""],
  ["llvm.instrprof.mcdc.parameters","","ptr i64 i32",5,""],
  ["llvm.instrprof.mcdc.tvbitmap.update","","ptr i64 i32 ptr",5,""],
  ["llvm.instrprof.timestamp","","ptr i64 i32 i32",5,""],
  ["llvm.instrprof.value.profile","","ptr i64 i64 i32 i32",5,""],
  ["llvm.invariant.end","","ptr i64 anyptr",19,"","","immarg","captures(none)"],
  ["llvm.invariant.start","ptr","i64 anyptr",19,"","immarg","captures(none)"],
  ["llvm.is.constant","i1","any",16,""],
  ["llvm.is.fpclass","shaped:0:i1","anyfloat i32",4,"","","immarg"],
  ["llvm.launder.invariant.group","anyptr","same:0",21,""],
  ["llvm.ldexp","anyfloat","same:0 anyint",4,""],
  ["llvm.lifetime.end","","anyptr",19,"","captures(none)"],
  ["llvm.lifetime.start","","anyptr",19,"","captures(none)"],
  ["llvm.llrint","anyint","anyfloat",4,""],
  ["llvm.llround","anyint","anyfloat",4,""],
  ["llvm.load.relative","ptr","ptr anyint",2,""],
  ["llvm.localaddress","ptr","",1,""],
  ["llvm.localescape","","...",7,""],
  ["llvm.localrecover","ptr","ptr ptr i32",1,"","","","immarg"],
  ["llvm.log","anyfloat","same:0",4,""],
  ["llvm.log10","anyfloat","same:0",4,""],
  ["llvm.log2","anyfloat","same:0",4,""],
  ["llvm.loop.decrement","i1","anyint",22,""],
  ["llvm.loop.decrement.reg","anyint","same:0 same:0",22,""],
  ["llvm.loop.dependence.raw.mask","anyvector","ptr ptr i64",1,"","","","immarg"],
  ["llvm.loop.dependence.war.mask","anyvector","ptr ptr i64",1,"","","","immarg"],
  ["llvm.lrint","anyint","anyfloat",4,""],
  ["llvm.lround","anyint","anyfloat",4,""],
  ["llvm.masked.compressstore","","anyvector ptr shaped:0:i1",20,"","","captures(none)"],
  ["llvm.masked.expandload","anyvector","ptr shaped:0:i1 same:0",23,"","captures(none)"],
  ["llvm.masked.gather","anyvector","anypointers:0 shaped:0:i1 same:0",23,""],
  ["llvm.masked.load","anyvector","anyptr shaped:0:i1 same:0",2,"","captures(none)"],
  ["llvm.masked.scatter","","anyvector anypointers:0 shaped:0:i1",24,""],
  ["llvm.masked.store","","anyvector anyptr shaped:0:i1",20,"","","captures(none)"],
  ["llvm.matrix.column.major.load","anyvector","ptr anyint i1 i32 i32",2,"","captures(none)","","immarg","immarg","immarg"],
  ["llvm.matrix.column.major.store","","anyvector ptr anyint i1 i32 i32",20,"","","writeonly captures(none)","","immarg","immarg","immarg"],
  ["llvm.matrix.multiply","anyvector","anyvector anyvector i32 i32 i32",0,"","","","immarg","immarg","immarg"],
  ["llvm.matrix.transpose","anyvector","same:0 i32 i32",0,"","","immarg","immarg"],
  ["llvm.maximum","anyfloat","same:0 same:0",4,""],
  ["llvm.maximumnum","anyfloat","same:0 same:0",4,""],
  ["llvm.maxnum","anyfloat","same:0 same:0",4,""],
  ["llvm.memcpy","","anyptr anyptr anyint i1",25,"","noalias writeonly captures(none)","noalias readonly captures(none)","","immarg"],
  ["llvm.memcpy.element.unordered.atomic","","anyptr anyptr anyint i32",26,"","writeonly captures(none)","readonly captures(none)","","immarg"],
  ["llvm.memcpy.inline","","anyptr anyptr anyint i1",25,"","noalias writeonly captures(none)","noalias readonly captures(none)","","immarg"],
  ["llvm.memmove","","anyptr anyptr anyint i1",25,"","writeonly captures(none)","readonly captures(none)","","immarg"],
  ["llvm.memmove.element.unordered.atomic","","anyptr anyptr anyint i32",26,"","writeonly captures(none)","readonly captures(none)","","immarg"],
  ["llvm.memset","","anyptr i8 anyint i1",17,"","writeonly captures(none)","","","immarg"],
  ["llvm.memset.element.unordered.atomic","","anyptr i8 anyint i32",27,"","writeonly captures(none)","","","immarg"],
  ["llvm.memset.inline","","anyptr i8 anyint i1",17,"","writeonly captures(none)","","","immarg"],
  ["llvm.minimum","anyfloat","same:0 same:0",4,""],
  ["llvm.minimumnum","anyfloat","same:0 same:0",4,""],
  ["llvm.minnum","anyfloat","same:0 same:0",4,""],
  ["llvm.modf","same:0 same:0","anyfloat",0,""],
  ["llvm.nearbyint","anyfloat","same:0",4,""],
  ["llvm.objc.arc.annotation.bottomup.bbend","","ptr ptr",5,""],
  ["llvm.objc.arc.annotation.bottomup.bbstart","","ptr ptr",5,""],
  ["llvm.objc.arc.annotation.topdown.bbend","","ptr ptr",5,""],
  ["llvm.objc.arc.annotation.topdown.bbstart","","ptr ptr",5,""],
  ["llvm.objc.autorelease","ptr","ptr",5,"","returned"],
  ["llvm.objc.autoreleasePoolPop","","ptr",5,""],
  ["llvm.objc.autoreleasePoolPush","ptr","",5,""],
  ["llvm.objc.autoreleaseReturnValue","ptr","ptr",5,"","returned"],
  ["llvm.objc.claimAutoreleasedReturnValue","ptr","ptr",5,""],
  ["llvm.objc.clang.arc.noop.use","","...",3,""],
  ["llvm.objc.clang.arc.use","","...",5,""],
  ["llvm.objc.copyWeak","","ptr ptr",5,""],
  ["llvm.objc.destroyWeak","","ptr",5,""],
  ["llvm.objc.initWeak","ptr","ptr ptr",5,""],
  ["llvm.objc.loadWeak","ptr","ptr",5,""],
  ["llvm.objc.loadWeakRetained","ptr","ptr",5,""],
  ["llvm.objc.moveWeak","","ptr ptr",5,""],
  ["llvm.objc.release","","ptr",5,""],
  ["llvm.objc.retain","ptr","ptr",5,"","returned"],
  ["llvm.objc.retainAutorelease","ptr","ptr",5,"","returned"],
  ["llvm.objc.retainAutoreleaseReturnValue","ptr","ptr",5,"","returned"],
  ["llvm.objc.retainAutoreleasedReturnValue","ptr","ptr",5,""],
  ["llvm.objc.retainBlock","ptr","ptr",5,""],
  ["llvm.objc.retain.autorelease","ptr","ptr",5,"","returned"],
  ["llvm.objc.retainedObject","ptr","ptr",5,""],
  ["llvm.objc.storeStrong","","ptr ptr",5,""],
  ["llvm.objc.storeWeak","ptr","ptr ptr",5,""],
  ["llvm.objc.sync.enter","i32","ptr",5,""],
  ["llvm.objc.sync.exit","i32","ptr",5,""],
  ["llvm.objc.unretainedObject","ptr","ptr",5,""],
  ["llvm.objc.unretainedPointer","ptr","ptr",5,""],
  ["llvm.objc.unsafeClaimAutoreleasedReturnValue","ptr","ptr",5,""],
  ["llvm.objectsize","anyint","anyptr i1 i1 i1",0,"","","immarg","immarg","immarg"],
  ["llvm.pcmarker","","i32",7,""],
  ["llvm.pow","anyfloat","same:0 same:0",4,""],
  ["llvm.powi","anyfloat","same:0 anyint",4,""],
  ["llvm.prefetch","","anyptr i32 i32 i32",28,"","readonly captures(none)","immarg","immarg","immarg"],
  ["llvm.preserve.array.access.index","anyptr","anyptr i32 i32",1,"","","immarg","immarg"],
  ["llvm.preserve.static.offset","ptr","ptr",0,"","readnone"],
  ["llvm.preserve.struct.access.index","anyptr","anyptr i32 i32",1,"","","immarg","immarg"],
  ["llvm.preserve.union.access.index","anyptr","anyptr i32",1,"","","immarg"],
  ["llvm.protected.field.ptr","anyptr","same:0 i64 i1",1,"","","","immarg"],
  ["llvm.pseudoprobe","","i64 i64 i32 i64",3,""],
  ["llvm.ptr.annotation","anyptr","same:0 anyptr same:1 i32 same:1",3,""],
  ["llvm.ptrauth.auth","i64","i64 i32 i64",10,"","","immarg"],
  ["llvm.ptrauth.blend","i64","i64 i64",1,""],
  ["llvm.ptrauth.resign","i64","i64 i32 i64 i32 i64",10,"","","immarg","","immarg"],
  ["llvm.ptrauth.sign","i64","i64 i32 i64",1,"","","immarg"],
  ["llvm.ptrauth.sign.generic","i64","i64 i64",1,""],
  ["llvm.ptrauth.strip","i64","i64 i32",1,"","","immarg"],
  ["llvm.ptrmask","any","same:0 anyint",4,""],
  ["llvm.public.type.test","i1","ptr metadata",0,""],
  ["llvm.read_register","anyint","metadata",23,""],
  ["llvm.read_volatile_register","anyint","metadata",5,""],
  ["llvm.readcyclecounter","i64","",7,""],
  ["llvm.readsteadycounter","i64","",7,""],
  ["llvm.reloc.none","","metadata",7,""],
  ["llvm.reset.fpenv","","",3,""],
  ["llvm.reset.fpmode","","",3,""],
  ["llvm.returnaddress","ptr","i32",1,"","immarg"],
  ["llvm.rint","anyfloat","same:0",4,""],
  ["llvm.round","anyfloat","same:0",4,""],
  ["llvm.roundeven","anyfloat","same:0",4,""],
  ["llvm.sadd.sat","anyint","same:0 same:0",4,""],
  ["llvm.sadd.with.overflow","anyint shaped:0:i1","same:0 same:0",4,""],
  ["llvm.scmp","anyint","anyint same:1",4,"range(i32 -1, 2)"],
  ["llvm.sdiv.fix","anyint","same:0 same:0 i32",1,"","","","immarg"],
  ["llvm.sdiv.fix.sat","anyint","same:0 same:0 i32",1,"","","","immarg"],
  ["llvm.seh.scope.begin","","",10,""],
  ["llvm.seh.scope.end","","",10,""],
  ["llvm.seh.try.begin","","",29,""],
  ["llvm.seh.try.end","","",29,""],
  ["llvm.set.fpenv","","anyint",3,""],
  ["llvm.set.fpmode","","anyint",3,""],
  ["llvm.set.loop.iterations","","anyint",22,""],
  ["llvm.set.rounding","","i32",3,""],
  ["llvm.sideeffect","","",3,""],
  ["llvm.sin","anyfloat","same:0",4,""],
  ["llvm.sincos","same:0 same:0","anyfloat",0,""],
  ["llvm.sincospi","same:0 same:0","anyfloat",0,""],
  ["llvm.sinh","anyfloat","same:0",0,""],
  ["llvm.smax","anyint","same:0 same:0",4,""],
  ["llvm.smin","anyint","same:0 same:0",4,""],
  ["llvm.smul.fix","anyint","same:0 same:0 i32",0,"","","","immarg"],
  ["llvm.smul.fix.sat","anyint","same:0 same:0 i32",0,"","","","immarg"],
  ["llvm.smul.with.overflow","anyint shaped:0:i1","same:0 same:0",4,""],
  ["llvm.sponentry","anyptr","",1,""],
  ["llvm.sqrt","anyfloat","same:0",4,""],
  ["llvm.ssa.copy","any","same:0",1,"","returned"],
  ["llvm.sshl.sat","anyint","same:0 same:0",0,""],
  ["llvm.ssub.sat","anyint","same:0 same:0",4,""],
  ["llvm.ssub.with.overflow","anyint shaped:0:i1","same:0 same:0",4,""],
  ["llvm.stackaddress","anyptr","",7,""],
  ["llvm.stackguard","ptr","",7,""],
  ["llvm.stackprotector","","ptr ptr",7,""],
  ["llvm.stackrestore","","anyptr",7,""],
  ["llvm.stacksave","anyptr","",7,""],
  ["llvm.start.loop.iterations","anyint","same:0",22,""],
  ["llvm.stepvector","anyvector","",1,""],
  ["llvm.strip.invariant.group","anyptr","same:0",0,""],
  ["llvm.swift.async.context.addr","ptr","",5,""],
  ["llvm.tan","anyfloat","same:0",0,""],
  ["llvm.tanh","anyfloat","same:0",0,""],
  ["llvm.test.set.loop.iterations","i1","anyint",22,""],
  ["llvm.test.start.loop.iterations","anyint i1","same:0",22,""],
  ["llvm.thread.pointer","anyptr","",1,""],
  ["llvm.threadlocal.address","anyptr","same:0",0,"nonnull","nonnull"],
  ["llvm.trap","","",30,""],
  ["llvm.trunc","anyfloat","same:0",4,""],
  ["llvm.type.checked.load","ptr i1","ptr i32 metadata",1,""],
  ["llvm.type.checked.load.relative","ptr i1","ptr i32 metadata",1,""],
  ["llvm.type.test","i1","ptr metadata",0,""],
  ["llvm.uadd.sat","anyint","same:0 same:0",4,""],
  ["llvm.uadd.with.overflow","anyint shaped:0:i1","same:0 same:0",4,""],
  ["llvm.ubsantrap","","i8",30,"","immarg"],
  ["llvm.ucmp","anyint","anyint same:1",4,"range(i32 -1, 2)"],
  ["llvm.udiv.fix","anyint","same:0 same:0 i32",1,"","","","immarg"],
  ["llvm.udiv.fix.sat","anyint","same:0 same:0 i32",1,"","","","immarg"],
  ["llvm.umax","anyint","same:0 same:0",4,""],
  ["llvm.umin","anyint","same:0 same:0",4,""],
  ["llvm.umul.fix","anyint","same:0 same:0 i32",0,"","","","immarg"],
  ["llvm.umul.fix.sat","anyint","same:0 same:0 i32",0,"","","","immarg"],
  ["llvm.umul.with.overflow","anyint shaped:0:i1","same:0 same:0",4,""],
  ["llvm.ushl.sat","anyint","same:0 same:0",0,""],
  ["llvm.usub.sat","anyint","same:0 same:0",4,""],
  ["llvm.usub.with.overflow","anyint shaped:0:i1","same:0 same:0",4,""],
  ["llvm.va_copy","","anyptr same:0",7,""],
  ["llvm.va_end","","anyptr",7,""],
  ["llvm.var.annotation","","anyptr anyptr same:1 i32 same:1",3,""],
  ["llvm.va_start","","anyptr",7,""],
  ["llvm.vector.deinterleave2","part:0:2 part:0:2","anyvector",0,""],
  ["llvm.vector.deinterleave3","part:0:3 part:0:3 part:0:3","anyvector",0,""],
  ["llvm.vector.deinterleave4","part:0:4 part:0:4 part:0:4 part:0:4","anyvector",0,""],
  ["llvm.vector.deinterleave5","part:0:5 part:0:5 part:0:5 part:0:5 part:0:5","anyvector",0,""],
  ["llvm.vector.deinterleave6","part:0:6 part:0:6 part:0:6 part:0:6 part:0:6 part:0:6","anyvector",0,""],
  ["llvm.vector.deinterleave7","part:0:7 part:0:7 part:0:7 part:0:7 part:0:7 part:0:7 part:0:7","anyvector",0,""],
  ["llvm.vector.deinterleave8","part:0:8 part:0:8 part:0:8 part:0:8 part:0:8 part:0:8 part:0:8 part:0:8","anyvector",0,""],
  ["llvm.vector.extract","anyvector","anyvector i64",0,"","","immarg"],
  ["llvm.vector.insert","anyvector","same:0 anyvector i64",0,"","","","immarg"],
  ["llvm.vector.interleave2","anyvector","part:0:2 part:0:2",0,""],
  ["llvm.vector.interleave3","anyvector","part:0:3 part:0:3 part:0:3",0,""],
  ["llvm.vector.interleave4","anyvector","part:0:4 part:0:4 part:0:4 part:0:4",0,""],
  ["llvm.vector.interleave5","anyvector","part:0:5 part:0:5 part:0:5 part:0:5 part:0:5",0,""],
  ["llvm.vector.interleave6","anyvector","part:0:6 part:0:6 part:0:6 part:0:6 part:0:6 part:0:6",0,""],
  ["llvm.vector.interleave7","anyvector","part:0:7 part:0:7 part:0:7 part:0:7 part:0:7 part:0:7 part:0:7",0,""],
  ["llvm.vector.interleave8","anyvector","part:0:8 part:0:8 part:0:8 part:0:8 part:0:8 part:0:8 part:0:8 part:0:8",0,""],
  ["llvm.vector.partial.reduce.add","same:0","anyvector anyvector",0,""],
  ["llvm.vector.partial.reduce.fadd","same:0","anyfloat anyfloat",1,""],
  ["llvm.vector.reduce.add","element:0","anyvector",0,""],
  ["llvm.vector.reduce.and","element:0","anyvector",0,""],
  ["llvm.vector.reduce.fadd","element:0","element:0 anyvector",0,""],
  ["llvm.vector.reduce.fmax","element:0","anyvector",0,""],
  ["llvm.vector.reduce.fmaximum","element:0","anyvector",0,""],
  ["llvm.vector.reduce.fmin","element:0","anyvector",0,""],
  ["llvm.vector.reduce.fminimum","element:0","anyvector",0,""],
  ["llvm.vector.reduce.fmul","element:0","element:0 anyvector",0,""],
  ["llvm.vector.reduce.mul","element:0","anyvector",0,""],
  ["llvm.vector.reduce.or","element:0","anyvector",0,""],
  ["llvm.vector.reduce.smax","element:0","anyvector",0,""],
  ["llvm.vector.reduce.smin","element:0","anyvector",0,""],
  ["llvm.vector.reduce.umax","element:0","anyvector",0,""],
  ["llvm.vector.reduce.umin","element:0","anyvector",0,""],
  ["llvm.vector.reduce.xor","element:0","anyvector",0,""],
  ["llvm.vector.reverse","anyvector","same:0",0,""],
  ["llvm.vector.splice.left","anyvector","same:0 same:0 i32",0,"","","","immarg"],
  ["llvm.vector.splice.right","anyvector","same:0 same:0 i32",0,"","","","immarg"],
  ["llvm.vp.abs","anyvector","same:0 i1 shaped:0:i1 i32",0,""],
  ["llvm.vp.add","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.and","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.ashr","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.bitreverse","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.bswap","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.ceil","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.copysign","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.ctlz","anyvector","same:0 i1 shaped:0:i1 i32",0,"","","immarg"],
  ["llvm.vp.ctpop","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.cttz","anyvector","same:0 i1 shaped:0:i1 i32",0,"","","immarg"],
  ["llvm.vp.cttz.elts","anyint","anyvector i1 shaped:1:i1 i32",0,"","","immarg"],
  ["llvm.vp.fabs","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fadd","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fcmp","shaped:0:i1","anyvector same:0 metadata shaped:0:i1 i32",0,""],
  ["llvm.vp.fdiv","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.floor","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fma","anyvector","same:0 same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fmul","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fmuladd","anyvector","same:0 same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fneg","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fpext","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.fptosi","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.fptoui","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.fptrunc","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.frem","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fshl","anyvector","same:0 same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fshr","anyvector","same:0 same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.fsub","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.gather","anyvector","anypointers:0 shaped:0:i1 i32",23,""],
  ["llvm.vp.icmp","shaped:0:i1","anyvector same:0 metadata shaped:0:i1 i32",0,""],
  ["llvm.vp.inttoptr","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.is.fpclass","shaped:0:i1","anyvector i32 shaped:0:i1 i32",0,"","","immarg"],
  ["llvm.vp.llrint","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.load","anyvector","anyptr shaped:0:i1 i32",2,"","captures(none)"],
  ["llvm.vp.load.ff","anyvector i32","anyptr shaped:0:i1 i32",2,"","captures(none)"],
  ["llvm.vp.lrint","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.lshr","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.maximum","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.maxnum","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.merge","anyvector","shaped:0:i1 same:0 same:0 i32",0,""],
  ["llvm.vp.minimum","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.minnum","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.mul","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.nearbyint","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.or","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.ptrtoint","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.add","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.and","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.fadd","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.fmax","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.fmaximum","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.fmin","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.fminimum","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.fmul","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.mul","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.or","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.smax","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.smin","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.umax","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.umin","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.reduce.xor","element:0","element:0 anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.rint","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.round","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.roundeven","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.roundtozero","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.sadd.sat","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.scatter","","anyvector anypointers:0 shaped:0:i1 i32",7,""],
  ["llvm.vp.sdiv","anyvector","same:0 same:0 shaped:0:i1 i32",1,""],
  ["llvm.vp.select","anyvector","shaped:0:i1 same:0 same:0 i32",0,""],
  ["llvm.vp.sext","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.shl","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.sitofp","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.smax","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.smin","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.sqrt","anyvector","same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.srem","anyvector","same:0 same:0 shaped:0:i1 i32",1,""],
  ["llvm.vp.ssub.sat","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.store","","anyvector anyptr shaped:0:i1 i32",20,"","","captures(none)"],
  ["llvm.vp.sub","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.trunc","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.uadd.sat","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.udiv","anyvector","same:0 same:0 shaped:0:i1 i32",1,""],
  ["llvm.vp.uitofp","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vp.umax","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.umin","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.urem","anyvector","same:0 same:0 shaped:0:i1 i32",1,""],
  ["llvm.vp.usub.sat","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.xor","anyvector","same:0 same:0 shaped:0:i1 i32",0,""],
  ["llvm.vp.zext","anyvector","anyvector shaped:0:i1 i32",0,""],
  ["llvm.vscale","anyint","",0,""],
  ["llvm.write_register","","metadata anyint",31,""],
  ["llvm.xray.customevent","","ptr i64",32,"","readonly captures(none)"],
  ["llvm.xray.typedevent","","i64 ptr i64",32,"","","readonly captures(none)"],
];
