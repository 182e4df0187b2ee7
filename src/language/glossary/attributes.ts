/** Attributes and the words inside them, each in a sentence or two of Markdown. */

export const ATTRIBUTE_NOTES: Readonly<Record<string, string>> = {
  allocalign: 'This argument is the alignment of the memory that the allocator returns.',
  allocptr: 'This argument is the memory that the allocator frees or resizes.',
  alwaysinline: 'Inline this function wherever that is possible, whatever it costs.',
  builtin: 'This call may be treated as the library function, though the callee says `nobuiltin`.',
  cold: 'This is rarely called, so paths that lead to it count as unlikely.',
  convergent:
    'Threads that run this together exchange data, so no pass may change which threads reach it ' +
    'together.',
  coro_only_destroy_when_complete:
    'This coroutine is destroyed only once it has reached its final suspend point.',
  coro_elide_safe: "The frame of the coroutine called here may live inside its caller's.",
  dead_on_return:
    'Nothing reads this memory after the function returns, so final stores to it can go.',
  dead_on_unwind: 'Nothing reads this memory if the call throws.',
  disable_sanitizer_instrumentation: 'No sanitizer adds any code to this function.',
  fn_ret_thunk_extern:
    'Returns become jumps to an external thunk, as a defence against speculation attacks.',
  hot: 'This is called often, so it is worth optimizing harder.',
  hybrid_patchable:
    'On Arm64EC, this function gets an x86-64 entry that can be patched at run time.',
  immarg: 'This argument of an intrinsic must be a literal integer or float.',
  inreg: 'Asks the target to pass this in a special way, usually in a register.',
  inlinehint: "The source suggested inlining, as C's `inline` does.",
  jumptable: "Taking this function's address gives an entry in a table of jumps instead.",
  minsize: 'Make the code as small as possible, even if it gets slower.',
  mustprogress:
    'The function must in the end return, throw or have a visible effect. So a loop without ' +
    'effects may be assumed to end.',
  naked: 'The function gets no prologue or epilogue.',
  nest: 'This pointer is the static chain of a nested function, which a trampoline can supply.',
  noalias:
    'While the call runs, memory that is changed and is reached through this pointer is reached ' +
    'in no other way. On a result, the memory is new, as from `malloc`.',
  nobuiltin: 'Do not treat this as the library function of the same name.',
  nocallback: "This external function does not call back into the caller's module.",
  nocf_check: "Leaves out the hardware's control-flow check for this function or call.",
  nocreateundeforpoison: 'The result is neither undef nor poison unless an argument is.',
  nodivergencesource: 'Threads that pass the same arguments get the same result.',
  noduplicate: 'No pass may copy a call of this function, as unrolling would.',
  noext: 'This narrow integer is passed without being extended.',
  nofree:
    'The function frees no memory that existed before the call. On a parameter, it does not ' +
    'free that pointer.',
  noimplicitfloat: 'Use no float or vector registers, unless the code itself asks for them.',
  noinline: 'Never inline this function.',
  nomerge: 'Two calls of this are never merged into one, so each keeps its source location.',
  noprofile: 'This function gets no profiling counters, and is not inlined into one that has them.',
  norecurse: 'The function is never entered again while it is running.',
  noredzone: 'Do not use the space just beyond the stack pointer.',
  noreturn: 'The function never returns, though it may throw. Returning is undefined behaviour.',
  nosanitize_bounds: 'Bounds checking adds no code to this function.',
  nosanitize_coverage: 'Coverage instrumentation adds no code to this function.',
  nosync: 'The function does not synchronize with other threads.',
  noundef: 'It is undefined behaviour if this value is poison, or has any undef bit.',
  nounwind: 'The function never throws. Throwing is undefined behaviour.',
  nonlazybind: 'Resolve this symbol when the program loads, not on the first call.',
  nonnull: 'The pointer is not null. If it is, the value is poison.',
  null_pointer_is_valid: 'In this function, address zero may be read and written like any other.',
  optforfuzzing: 'Optimize so as to give a fuzzer the most feedback, which keeps more branches.',
  optdebug: 'Optimize only as far as keeps the function easy to debug.',
  optsize: 'Prefer smaller code, as long as it is not much slower.',
  optnone:
    'Most passes skip this function. `clang -O0` adds it, which is the usual reason why nothing ' +
    'changes.',
  presplitcoroutine: 'This coroutine has not yet been split into its parts.',
  readnone:
    'The function neither reads nor writes through this pointer. On a function, it is the old ' +
    'way to write `memory(none)`.',
  readonly:
    'The function does not write through this pointer. On a function, it is the old way to ' +
    'write `memory(read)`.',
  returned: 'The function always returns this argument.',
  returns_twice: 'The function may return more than once, as `setjmp` does.',
  signext: 'This narrow integer is sign-extended to the width that the ABI asks for.',
  safestack: 'Locals that could be overrun go on a stack of their own, away from return addresses.',
  sanitize_address:
    'Asks AddressSanitizer to check this function for accesses out of bounds or after a free.',
  sanitize_alloc_token:
    'Allocations in this function pass the allocator a token that tells their kinds apart.',
  sanitize_hwaddress:
    "Asks HWAddressSanitizer to check this function's accesses with tagged pointers.",
  sanitize_memtag: "Asks for this memory to be protected with Arm's memory tags.",
  sanitize_memory: 'Asks MemorySanitizer to check this function for uses of uninitialized memory.',
  sanitize_numerical_stability:
    "Asks for this function's float arithmetic to be checked against a more precise copy.",
  sanitize_realtime: 'While this function runs, RealtimeSanitizer reports anything that may block.',
  sanitize_realtime_blocking:
    'RealtimeSanitizer reports a call of this function from real-time code.',
  sanitize_thread: 'Asks ThreadSanitizer to check this function for data races.',
  sanitize_type: 'Asks TypeSanitizer to check this function for accesses through the wrong type.',
  shadowcallstack:
    'The return address is also kept on a second stack, where an overrun cannot reach it.',
  skipprofile:
    'This function gets no profiling counters, but may still be inlined into one that has them.',
  speculatable:
    'A call has no effects and no undefined behaviour, so it may run even where it was not ' +
    'going to.',
  speculative_load_hardening:
    "Harden this function's loads against leaking data on a mispredicted path.",
  ssp:
    'Guard the stack with a canary if the function has a large enough character array or a ' +
    'variable `alloca`.',
  sspreq: 'Always guard the stack with a canary.',
  sspstrong:
    "Guard the stack with a canary if the function has any array, or takes a local's address.",
  strictfp:
    'The rounding mode and the float exception flags matter here, so passes must respect them.',
  swiftasync: "This argument is Swift's asynchronous context.",
  swifterror: "This argument points to the slot for Swift's error value.",
  swiftself: "This argument is Swift's `self`, which has a register of its own.",
  willreturn:
    'A call comes back, by returning or throwing: it neither loops for ever nor ends the ' +
    'program.',
  writable:
    'The dereferenceable bytes behind this pointer may be written on entry without a trap or a ' +
    'race.',
  writeonly:
    'The function does not read through this pointer. On a function, it is the old way to write ' +
    '`memory(write)`.',
  zeroext: 'This narrow integer is zero-extended to the width that the ABI asks for.',
  byref:
    'The pointer refers to an argument of this type in memory. Unlike `byval`, it implies no ' +
    'copy.',
  byval: 'The callee gets its own copy of the object of this type that the pointer refers to.',
  elementtype: 'Tells an intrinsic or inline assembly what type this pointer refers to.',
  inalloca: 'The pointer refers to arguments that the caller built in place on the stack.',
  preallocated: 'The argument lies in stack space that `llvm.call.preallocated.setup` set aside.',
  sret: 'The pointer refers to the place where the function puts its result, of this type.',
  align:
    'The address is a multiple of this many bytes. If it is not, an access is undefined ' +
    'behaviour, and an argument or result is poison.',
  allockind: 'Says whether this allocator allocates, resizes or frees, and what new memory holds.',
  allocsize: 'Says which argument, or product of two, is the size of the memory returned.',
  captures:
    'Says what of this pointer may outlive the call or be observed: its address, or the right ' +
    'to access memory through it.',
  dereferenceable: 'This many bytes can be read through the pointer without a trap.',
  dereferenceable_or_null:
    'Unless the pointer is null, this many bytes can be read through it without a trap.',
  memory:
    'Says which memory the function may read or write. Any other access is undefined behaviour.',
  nofpclass: 'The float is in none of these classes. If it is, the value is poison.',
  alignstack: "Aligns the stack, or this argument's slot on it, to this many bytes.",
  uwtable: 'Emit an unwind table for this function, even if it never throws.',
  vscale_range: 'The least and the greatest value that `vscale` can have in this function.',
  range:
    'The integer is at least the first bound and below the second, wrapping round if need be. ' +
    'If not, the value is poison.',
  initializes: 'The function writes these ranges of bytes behind the pointer before it reads them.',
  nocapture: 'The old way to write `captures(none)`.',
  argmemonly: 'The old way to write `memory(argmem: readwrite)`.',
  inaccessiblememonly: 'The old way to write `memory(inaccessiblemem: readwrite)`.',
  inaccessiblemem_or_argmemonly:
    'The old way to write `memory(argmem: readwrite, inaccessiblemem: readwrite)`.',
};

/** Inside `memory(...)`. */
export const MEMORY_NOTES: Readonly<Record<string, string>> = {
  none: 'This memory is neither read nor written.',
  read: 'This memory may be read, but not written.',
  write: 'This memory may be written, but what it held before is not read.',
  readwrite: 'This memory may be read and written.',
  argmem: 'Memory that is reached through the pointer arguments.',
  inaccessiblemem:
    "Memory that no code in this module can reach, such as an allocator's own records.",
  errnomem: 'The memory that holds `errno`.',
  target_mem0: 'A piece of state whose meaning the target defines.',
  target_mem1: 'A second piece of state whose meaning the target defines.',
};

/** Inside `captures(...)`. */
export const CAPTURE_NOTES: Readonly<Record<string, string>> = {
  none: 'Nothing of the pointer outlives the call, and its address is not looked at.',
  address: "The function may look at the pointer's address, or keep it.",
  address_is_null: 'Of the address, the function learns only whether it is null.',
  provenance: 'The function may keep the right to read and write through the pointer.',
  read_provenance: 'The function may keep the right to read through the pointer.',
  ret: 'What follows is captured only through the value returned.',
};

/** Inside `nofpclass(...)`. */
export const FLOAT_CLASS_NOTES: Readonly<Record<string, string>> = {
  all: 'Rules out every float.',
  nan: 'Rules out every NaN.',
  snan: 'Rules out signalling NaNs.',
  qnan: 'Rules out quiet NaNs.',
  inf: 'Rules out both infinities.',
  ninf: 'Rules out negative infinity.',
  pinf: 'Rules out positive infinity.',
  zero: 'Rules out both zeros.',
  nzero: 'Rules out negative zero.',
  pzero: 'Rules out positive zero.',
  sub: 'Rules out subnormal numbers.',
  nsub: 'Rules out negative subnormal numbers.',
  psub: 'Rules out positive subnormal numbers.',
  norm: 'Rules out normal numbers.',
  nnorm: 'Rules out negative normal numbers.',
  pnorm: 'Rules out positive normal numbers.',
};
