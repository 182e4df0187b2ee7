/** The words of instructions, each in a sentence or two of Markdown. */
import type { Opcode } from '../../core/ir/opcodes';

export const OPCODE_NOTES: Readonly<Record<Opcode, string>> = {
  ret: 'Leaves the function, and hands the value, if there is one, to the caller.',
  br:
    'Jumps to a block. With an `i1` it takes the first block on true and the second on false, ' +
    'and branching on poison is undefined behaviour.',
  switch: "Jumps to the block listed for the integer's value, or to the default block if none is.",
  indirectbr:
    'Jumps to the block whose `blockaddress` the pointer holds. It must be one of those listed.',
  invoke:
    'Calls a function, then goes on in the `to` block, or in the `unwind` block if the call ' +
    'throws.',
  resume: 'Throws on the exception that a `landingpad` caught.',
  unreachable: 'Promises that control never gets here. Getting here is undefined behaviour.',
  cleanupret: 'Ends the cleanup that a `cleanuppad` began, and lets the exception travel on.',
  catchret: 'Ends the handler that a `catchpad` began, and returns to ordinary control flow.',
  catchswitch:
    'Lists the handlers that an exception may enter, and where it goes if none takes it.',
  callbr: 'Calls inline assembly that may jump to any of the listed blocks, as `asm goto` does.',
  fneg: 'Flips the sign bit of a float, and changes nothing else, even in a NaN.',
  add: 'Adds two integers. The sum wraps round, unless `nuw` or `nsw` makes that poison.',
  fadd: 'Adds two floats, and rounds to the nearest.',
  sub:
    'Takes the second integer from the first. The result wraps round, unless `nuw` or `nsw` ' +
    'makes that poison.',
  fsub: 'Takes the second float from the first, and rounds to the nearest.',
  mul: 'Multiplies two integers and keeps the low bits, which are the same signed or unsigned.',
  fmul: 'Multiplies two floats, and rounds to the nearest.',
  udiv: 'Divides unsigned integers, rounding down. Dividing by zero is undefined behaviour.',
  sdiv:
    'Divides signed integers, rounding towards zero. Dividing by zero, or the least integer by ' +
    '-1, is undefined behaviour.',
  fdiv: 'Divides two floats. Dividing by zero gives an infinity or a NaN.',
  urem: 'The remainder of an unsigned division. A divisor of zero is undefined behaviour.',
  srem:
    'The remainder of a signed division, with the sign of the first operand. It is undefined ' +
    'behaviour wherever `sdiv` is.',
  frem: "The remainder of a float division, with the sign of the first operand, like C's `fmod`.",
  shl: 'Shifts left, filling with zeros. Shifting by the width of the type or more gives poison.',
  lshr: 'Shifts right, filling with zeros. Shifting by the width of the type or more gives poison.',
  ashr:
    'Shifts right, filling with the sign bit. Shifting by the width of the type or more gives ' +
    'poison.',
  and: 'Sets each bit that is set in both operands.',
  or: 'Sets each bit that is set in either operand.',
  xor: 'Sets each bit in which the operands differ. With -1 it is a bitwise not.',
  alloca: 'Reserves uninitialized stack memory until the function returns, and gives its address.',
  load: 'Reads a value of the given type from memory.',
  store: 'Writes the first operand to the address in the second.',
  getelementptr:
    'Computes an address without touching memory. The first index steps over whole objects of ' +
    'the given type, and each further one picks a field or an element.',
  fence: 'Orders the memory accesses around it, as other threads see them.',
  cmpxchg:
    'Atomically writes the new value if memory holds the expected one. It gives the old value, ' +
    'and whether it wrote.',
  atomicrmw:
    'Atomically reads a value, combines it with the operand and writes it back. It gives the ' +
    'old value.',
  trunc: 'Narrows an integer by dropping its high bits.',
  zext: 'Widens an integer with zeros, which keeps its unsigned value.',
  sext: 'Widens an integer with copies of its sign bit, which keeps its signed value.',
  fptoui:
    'Turns a float into an unsigned integer, rounding towards zero. If it does not fit, the ' +
    'result is poison.',
  fptosi:
    'Turns a float into a signed integer, rounding towards zero. If it does not fit, the result ' +
    'is poison.',
  uitofp: 'Turns an unsigned integer into the nearest float.',
  sitofp: 'Turns a signed integer into the nearest float.',
  fptrunc: 'Rounds a float to a narrower float type.',
  fpext: 'Widens a float, which loses nothing.',
  ptrtoint:
    'Gives the bits of a pointer as an integer, and lets its object be reached through ' +
    '`inttoptr`.',
  ptrtoaddr:
    'Gives only the address of a pointer as an integer. Unlike `ptrtoint`, it gives away no ' +
    'right to access the object.',
  inttoptr: 'Makes a pointer from an integer.',
  bitcast: 'Reads the same bits as another type of the same size.',
  addrspacecast:
    'Converts a pointer to another address space. The target decides what happens to its bits.',
  cleanuppad: 'Begins code that runs while an exception passes through, such as destructors.',
  catchpad: 'Begins a handler of a `catchswitch`. Its arguments say which exceptions it takes.',
  icmp:
    'Compares two integers or pointers, and gives an `i1`. The predicate says whether they are ' +
    'read as signed.',
  fcmp: 'Compares two floats, and gives an `i1`. The predicate says what a NaN makes of the answer.',
  phi:
    'Takes the value listed for the block that control just came from. The phis of a block ' +
    'stand at its top, and all choose at once.',
  call: 'Calls a function, and gives its result.',
  select:
    'Gives the second operand if the condition is true, and otherwise the third. Poison in the ' +
    'one not chosen does no harm.',
  va_arg: 'Fetches the next argument from a variable argument list, and moves the list on.',
  extractelement: 'Gives one lane of a vector. An index past the end gives poison.',
  insertelement:
    'Gives a copy of a vector with one lane replaced. An index past the end gives poison.',
  shufflevector:
    'Builds a vector from the lanes of two others. The mask counts through the first and on ' +
    'into the second.',
  extractvalue: 'Gives one member of a struct or array value.',
  insertvalue: 'Gives a copy of a struct or array value with one member replaced.',
  landingpad:
    'Begins the block that an `invoke` unwinds to, and gives the exception. Its clauses say ' +
    'which ones to stop for.',
  freeze:
    'Turns poison or undef into some fixed value that all uses agree on. Any other value passes ' +
    'through.',
};

export const FLAG_NOTES: Readonly<Record<string, string>> = {
  nuw:
    'No unsigned wrap: the result is poison if the exact answer, read as unsigned, does not ' +
    'fit.',
  nsw: 'No signed wrap: the result is poison if the exact answer, read as signed, does not fit.',
  exact:
    'The result is poison if the division leaves a remainder, or the shift drops a bit that is ' +
    'set.',
  disjoint:
    'The result is poison if both operands have the same bit set. So this `or` is also an ' +
    '`add`.',
  nneg:
    'The result is poison if the operand is negative. So the signed conversion would do as ' +
    'well.',
  samesign:
    'The result is poison if the operands differ in sign. So signed and unsigned order agree.',
  inbounds:
    'The result is poison if a nonzero offset leaves the object pointed into. One past its end ' +
    'is still inside.',
  nusw:
    'The result is poison if the signed offset overflows, or adding it to the unsigned address ' +
    'wraps round.',
  fast: 'Stands for all the fast-math flags: `reassoc nnan ninf nsz arcp contract afn`.',
  reassoc: 'Allows regrouping as if floats were real numbers, which may change the result.',
  nnan: 'The result is poison if it, or an operand, is a NaN.',
  ninf: 'The result is poison if it, or an operand, is an infinity.',
  nsz: 'The sign of a zero operand or result does not matter.',
  arcp: 'Allows dividing by way of multiplying by the reciprocal.',
  contract:
    'Allows fusing with another operation, such as a multiply and an add that round only once.',
  afn: 'Allows an approximation of a function such as `sin` or `sqrt`.',
  volatile:
    'The access is an effect in itself: it is not removed, repeated, or moved past another ' +
    'volatile one.',
  weak: 'The exchange may fail even when memory holds the expected value.',
  inalloca: 'This stack memory holds the arguments of a later call.',
  swifterror:
    "This slot holds Swift's error value, and may only be loaded, stored or passed on as such.",
};

export const INTEGER_PREDICATE_NOTES: Readonly<Record<string, string>> = {
  eq: 'True if the operands are equal.',
  ne: 'True if the operands differ.',
  ugt: 'True if the first is greater than the second, read as unsigned.',
  uge: 'True if the first is at least the second, read as unsigned.',
  ult: 'True if the first is less than the second, read as unsigned.',
  ule: 'True if the first is at most the second, read as unsigned.',
  sgt: 'True if the first is greater than the second, read as signed.',
  sge: 'True if the first is at least the second, read as signed.',
  slt: 'True if the first is less than the second, read as signed.',
  sle: 'True if the first is at most the second, read as signed.',
};

export const FLOAT_PREDICATE_NOTES: Readonly<Record<string, string>> = {
  false: 'Always false.',
  true: 'Always true.',
  ord: 'Ordered: true if neither operand is a NaN.',
  uno: 'Unordered: true if either operand is a NaN.',
  oeq: 'True if neither is a NaN, and the first equals the second.',
  one: 'True if neither is a NaN, and the first differs from the second.',
  ogt: 'True if neither is a NaN, and the first is greater than the second.',
  oge: 'True if neither is a NaN, and the first is at least the second.',
  olt: 'True if neither is a NaN, and the first is less than the second.',
  ole: 'True if neither is a NaN, and the first is at most the second.',
  ueq: 'True if either is a NaN, or the first equals the second.',
  une: 'True if either is a NaN, or the first differs from the second.',
  ugt: 'True if either is a NaN, or the first is greater than the second.',
  uge: 'True if either is a NaN, or the first is at least the second.',
  ult: 'True if either is a NaN, or the first is less than the second.',
  ule: 'True if either is a NaN, or the first is at most the second.',
};

export const ATOMIC_OPERATION_NOTES: Readonly<Record<string, string>> = {
  xchg: 'Writes the operand in place of the old value.',
  add: 'Writes the old value plus the operand.',
  sub: 'Writes the old value minus the operand.',
  and: 'Writes the bits that are set in both the old value and the operand.',
  nand: 'Writes the bits that are not set in both the old value and the operand.',
  or: 'Writes the bits that are set in the old value or the operand.',
  xor: 'Writes the bits in which the old value and the operand differ.',
  max: 'Writes the greater of the two, read as signed.',
  min: 'Writes the lesser of the two, read as signed.',
  umax: 'Writes the greater of the two, read as unsigned.',
  umin: 'Writes the lesser of the two, read as unsigned.',
  fadd: 'Writes the old float plus the operand.',
  fsub: 'Writes the old float minus the operand.',
  fmax: 'Writes the greater float, and prefers a number to a quiet NaN, as `llvm.maxnum` does.',
  fmin: 'Writes the lesser float, and prefers a number to a quiet NaN, as `llvm.minnum` does.',
  fmaximum: 'Writes the greater float, or a NaN if either is one.',
  fminimum: 'Writes the lesser float, or a NaN if either is one.',
  uinc_wrap: 'Adds one, but goes back to zero if the old value has reached the operand.',
  udec_wrap:
    'Takes one away, but writes the operand if the old value is zero or above the operand.',
  usub_cond: 'Subtracts the operand, unless that would go below zero: then the old value stays.',
  usub_sat: 'Subtracts the operand, and stops at zero.',
};

export const ORDERING_NOTES: Readonly<Record<string, string>> = {
  unordered:
    'The weakest ordering: a read sees some whole value that was written, and no more is ' +
    'promised.',
  monotonic: "All threads agree on the order of writes to this one address. It is C++'s `relaxed`.",
  acquire:
    'If this reads what a `release` wrote, all that came before that write is visible after it.',
  release: 'A thread whose `acquire` reads this write also sees all that came before it.',
  acq_rel: 'Both `acquire` for the read and `release` for the write.',
  seq_cst: 'Acquires and releases, and all threads agree on one order of all such operations.',
};
