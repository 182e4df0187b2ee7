/** One row for each opcode. The parser, the printer and the effect queries all read it. */
import { ADDRESS_FLAGS, FAST_MATH, Flag, NO_WRAP } from './flags';

interface OpcodeRow {
  /** Opcodes of one form share their syntax and their accessors. */
  readonly form: string;
  /** The flags it may have. */
  readonly flags?: number;
  readonly terminator?: true;
  readonly commutative?: true;
  readonly associative?: true;
  /** Must come first in a block that exceptions unwind to. */
  readonly pad?: true;
  /** What it always does to memory. Calls, volatile and atomic accesses may do more. */
  readonly memory?: 'read' | 'write' | 'readwrite';
}

/** In LLVM's order, which some passes use to break ties. */
const ROWS = {
  ret: { form: 'ret', terminator: true },
  br: { form: 'br', terminator: true },
  switch: { form: 'switch', terminator: true },
  indirectbr: { form: 'indirectbr', terminator: true },
  invoke: { form: 'call', terminator: true },
  resume: { form: 'resume', terminator: true },
  unreachable: { form: 'unreachable', terminator: true },
  cleanupret: { form: 'cleanupret', terminator: true },
  catchret: { form: 'catchret', terminator: true, memory: 'readwrite' },
  catchswitch: { form: 'catchswitch', terminator: true, pad: true },
  callbr: { form: 'call', terminator: true },
  fneg: { form: 'unary', flags: FAST_MATH },
  add: { form: 'binary', flags: NO_WRAP, commutative: true, associative: true },
  fadd: { form: 'binary', flags: FAST_MATH, commutative: true },
  sub: { form: 'binary', flags: NO_WRAP },
  fsub: { form: 'binary', flags: FAST_MATH },
  mul: { form: 'binary', flags: NO_WRAP, commutative: true, associative: true },
  fmul: { form: 'binary', flags: FAST_MATH, commutative: true },
  udiv: { form: 'binary', flags: Flag.exact },
  sdiv: { form: 'binary', flags: Flag.exact },
  fdiv: { form: 'binary', flags: FAST_MATH },
  urem: { form: 'binary' },
  srem: { form: 'binary' },
  frem: { form: 'binary', flags: FAST_MATH },
  shl: { form: 'binary', flags: NO_WRAP },
  lshr: { form: 'binary', flags: Flag.exact },
  ashr: { form: 'binary', flags: Flag.exact },
  and: { form: 'binary', commutative: true, associative: true },
  or: { form: 'binary', flags: Flag.disjoint, commutative: true, associative: true },
  xor: { form: 'binary', commutative: true, associative: true },
  alloca: { form: 'alloca', flags: Flag.inalloca | Flag.swifterror },
  load: { form: 'load', flags: Flag.volatile, memory: 'read' },
  store: { form: 'store', flags: Flag.volatile, memory: 'write' },
  getelementptr: { form: 'getelementptr', flags: ADDRESS_FLAGS },
  fence: { form: 'fence', memory: 'readwrite' },
  cmpxchg: { form: 'cmpxchg', flags: Flag.weak | Flag.volatile, memory: 'readwrite' },
  atomicrmw: { form: 'atomicrmw', flags: Flag.volatile, memory: 'readwrite' },
  trunc: { form: 'cast', flags: NO_WRAP },
  zext: { form: 'cast', flags: Flag.nneg },
  sext: { form: 'cast' },
  fptoui: { form: 'cast' },
  fptosi: { form: 'cast' },
  uitofp: { form: 'cast', flags: Flag.nneg },
  sitofp: { form: 'cast' },
  fptrunc: { form: 'cast', flags: FAST_MATH },
  fpext: { form: 'cast', flags: FAST_MATH },
  ptrtoint: { form: 'cast' },
  ptrtoaddr: { form: 'cast' },
  inttoptr: { form: 'cast' },
  bitcast: { form: 'cast' },
  addrspacecast: { form: 'cast' },
  cleanuppad: { form: 'funclet', pad: true },
  catchpad: { form: 'funclet', pad: true, memory: 'readwrite' },
  icmp: { form: 'compare', flags: Flag.samesign },
  fcmp: { form: 'compare', flags: FAST_MATH },
  phi: { form: 'phi', flags: FAST_MATH },
  call: { form: 'call', flags: FAST_MATH },
  select: { form: 'select', flags: FAST_MATH },
  va_arg: { form: 'va_arg', memory: 'readwrite' },
  extractelement: { form: 'extractelement' },
  insertelement: { form: 'insertelement' },
  shufflevector: { form: 'shufflevector' },
  extractvalue: { form: 'extractvalue' },
  insertvalue: { form: 'insertvalue' },
  landingpad: { form: 'landingpad', pad: true },
  freeze: { form: 'unary' },
} as const satisfies Record<string, OpcodeRow>;

export type Opcode = keyof typeof ROWS;
export type Form = (typeof ROWS)[Opcode]['form'];

type OpcodeOfForm<F extends Form> = {
  [O in Opcode]: (typeof ROWS)[O]['form'] extends F ? O : never;
}[Opcode];

export type BinaryOpcode = OpcodeOfForm<'binary'>;
export type CastOpcode = OpcodeOfForm<'cast'>;

export interface OpcodeInfo {
  readonly opcode: Opcode;
  readonly number: number;
  readonly form: Form;
  readonly flags: number;
  readonly terminator: boolean;
  readonly commutative: boolean;
  readonly associative: boolean;
  readonly pad: boolean;
  readonly memory: OpcodeRow['memory'];
}

/** Looks up any word; the rows are filled out so that they all have one shape. */
export const OPCODES: ReadonlyMap<string, OpcodeInfo> = new Map(
  (Object.keys(ROWS) as Opcode[]).map((opcode, index) => {
    const row: OpcodeRow = ROWS[opcode];
    const info: OpcodeInfo = {
      opcode,
      number: index + 1,
      form: ROWS[opcode].form,
      flags: row.flags ?? 0,
      terminator: row.terminator ?? false,
      commutative: row.commutative ?? false,
      associative: row.associative ?? false,
      pad: row.pad ?? false,
      memory: row.memory,
    };
    return [opcode, info];
  }),
);

export function opcodeInfo(opcode: Opcode): OpcodeInfo {
  return OPCODES.get(opcode) as OpcodeInfo;
}

export function isFloatOpcode(opcode: BinaryOpcode): opcode is BinaryOpcode & `f${string}` {
  return opcode[0] === 'f';
}

/**
 * Whether a second operand of zero is undefined behaviour.
 * @internal
 */
export function isIntegerDivision(opcode: Opcode): boolean {
  return opcode === 'udiv' || opcode === 'sdiv' || opcode === 'urem' || opcode === 'srem';
}

export const ORDERINGS = [
  'unordered',
  'monotonic',
  'acquire',
  'release',
  'acq_rel',
  'seq_cst',
] as const;
export type Ordering = (typeof ORDERINGS)[number];

export const ATOMIC_OPERATIONS = [
  'xchg',
  'add',
  'sub',
  'and',
  'nand',
  'or',
  'xor',
  'max',
  'min',
  'umax',
  'umin',
  'fadd',
  'fsub',
  'fmax',
  'fmin',
  'fmaximum',
  'fminimum',
  'uinc_wrap',
  'udec_wrap',
  'usub_cond',
  'usub_sat',
] as const;
export type AtomicOperation = (typeof ATOMIC_OPERATIONS)[number];
