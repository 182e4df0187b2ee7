/** Types, linkages and other words, each in a sentence or two of Markdown. */

export const TYPE_NOTES: Readonly<Record<string, string>> = {
  ptr: 'A pointer. It says nothing of what it points to: each load and store names its own type.',
  void: 'The result type of a function that gives no value.',
  float: 'A 32-bit IEEE float.',
  double: 'A 64-bit IEEE float.',
  half: 'A 16-bit IEEE float.',
  bfloat: 'A 16-bit float with the range of `float`, and 8 bits of precision.',
  fp128: 'A 128-bit IEEE float.',
  x86_fp80: 'The 80-bit float of the x87.',
  ppc_fp128: 'A 128-bit float that is the sum of two doubles.',
  x86_amx: "A tile register of x86's matrix unit.",
  label: "The type of a block's name.",
  token: 'A value whose origin must stay plain, so it cannot go through a `phi` or a `select`.',
  metadata: 'The type of an argument that is metadata and not a value.',
};

export const LINKAGE_NOTES: Readonly<Record<string, string>> = {
  external:
    'Other modules can see this name. It is the default, and on a variable marks a declaration.',
  private: 'Only this module can see it, and it gets no symbol in the object file.',
  internal: "Only this module can see it, as with C's `static`.",
  available_externally:
    'This is a copy, for inlining and analysis, of a definition in another module. It is not ' +
    'emitted.',
  linkonce:
    'The linker keeps one definition of this name, which may differ from this one. It may be ' +
    'dropped if unused.',
  linkonce_odr:
    'The linker keeps one definition of this name, and all mean the same. It may be dropped if ' +
    'unused.',
  weak: 'The linker may choose another definition of this name. It is kept even if unused.',
  weak_odr:
    'The linker keeps one definition of this name, and all mean the same. It is kept even if ' +
    'unused.',
  common:
    'A zeroed variable that is merged with others of its name, like a tentative definition in ' +
    'C.',
  appending: 'The linker joins the arrays of this name end to end.',
  extern_weak: 'A declaration whose address is null if nothing defines it.',
};

export const KEYWORD_NOTES: Readonly<Record<string, string>> = {
  define: 'Starts a function with a body.',
  declare: 'Names a function whose body is elsewhere.',
  global: 'A variable that lasts as long as the program. Its name stands for its address.',
  constant: 'A global that is never written. Its name stands for its address.',
  alias: 'Another name for the address of a global.',
  ifunc: 'A function whose body a resolver picks when the program loads.',
  type: 'Gives a name to a struct type.',
  opaque: 'A struct whose fields are not known here.',
  attributes: 'Defines a numbered group of attributes, for functions and calls to share.',
  target:
    "Starts the module's `triple` or `datalayout`, or a type that only the target understands.",
  triple: 'The processor, vendor and operating system that the module is for.',
  datalayout: "The target's byte order, and the sizes and alignments of its types.",
  comdat: 'A group of globals that the linker keeps or drops together.',
  dso_local: 'The definition is in the same program or library, so it can be reached directly.',
  unnamed_addr: 'Only the contents matter, not the address, so equal constants may be merged.',
  local_unnamed_addr: 'Within this module, the address does not matter.',
  hidden: 'The symbol is not visible outside its program or library.',
  protected: 'The symbol is visible outside its library, but cannot be overridden within it.',
  dso_preemptable: "Another library's definition may take this one's place. It is the default.",
  dllimport: 'On Windows, this comes from a DLL, and is reached through its table of imports.',
  dllexport: 'On Windows, the DLL offers this to others.',
  externally_initialized: 'Something outside the module may have changed the initial value.',
  section: 'The section of the object file that this goes into.',
  source_filename: 'The name of the file that the module was compiled from.',
  gc: "The garbage collector that this function's code must work with.",
  prefix: "Data that is placed just before the function's first instruction.",
  prologue: "Bytes that are placed at the function's start, and run as code.",
  asm: 'Assembly that LLVM hands to the assembler without looking inside.',
  sideeffect: 'The assembly does more than its constraints say, so it is never removed.',
  inteldialect: "The assembly is in Intel's syntax, and not in AT&T's.",
  inrange: 'Through this pointer, only the given range of bytes may be loaded or stored.',
  uselistorder: "Sets the order of a value's uses, which can change what a pass does.",
  thread_local: 'Each thread has its own copy of this variable.',
  addrspace: "Which of the target's kinds of memory the pointer refers to. The default is 0.",
  personality: 'The function that decides, during unwinding, which handlers of this one apply.',
  tail: "The callee uses none of the caller's stack memory, so the call may become a jump.",
  musttail: 'The call must become a jump, and so a `ret` must follow it.',
  notail: 'The call must not become a jump.',
  atomic: 'Other threads see this access whole or not at all.',
  syncscope: 'Narrows the set of threads that this operation synchronizes with.',
  to: 'Comes before the type that a cast gives, or the block that control goes on in.',
  unwind: 'Comes before the place that an exception goes to.',
  cleanup: 'This landing pad is entered for every exception.',
  catch: 'This landing pad stops exceptions of the given type.',
  filter: 'This landing pad stops exceptions of any type but those listed.',
  vscale: 'A factor that is fixed while the program runs, but not known when it is compiled.',
  true: 'The `i1` whose bit is set.',
  false: 'The `i1` whose bit is clear.',
  null: 'The pointer whose bits are all zero.',
  zeroinitializer: 'The value of any type in which everything is zero.',
  undef:
    'Any value of the type, and possibly another at each use. New code should prefer `poison`.',
  poison:
    'The result of a broken promise. It spreads through most operations, and branching on it or ' +
    'using it as an address is undefined behaviour.',
  splat: 'A vector with this value in every lane.',
  blockaddress: 'The address of a block, for `indirectbr`.',
  distinct: 'This node is never merged with another that has the same contents.',
};
