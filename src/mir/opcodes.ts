const words = (text: string): string[] => text.match(/[^\s*]+/g) ?? [];

/** Spells out a family of opcodes, for the key of a table. */
export function prefixed(prefix: string, names: string): string {
  return words(names)
    .map((name) => prefix + name)
    .join(' ');
}

const REDUCTIONS = 'ADD MUL AND OR XOR SMIN SMAX UMIN UMAX FADD FMUL FMIN FMAX FMINIMUM FMAXIMUM';
const UPDATES = `XCHG ADD SUB AND NAND OR XOR MAX MIN UMAX UMIN FADD FSUB FMAX FMIN FMAXIMUM FMINIMUM
  UINC_WRAP UDEC_WRAP USUB_COND USUB_SAT`;

/**
 * The generic opcodes. A signature lists results, `=`, then operands: a digit is a register whose
 * type is that type variable, `i` an immediate, `c` a constant such as `i32 7`, `f` a float, `p` a
 * predicate, `b` a block, `o` a symbol or mask, and `_` a register of any type. `*` repeats what it
 * follows.
 */
const SIGNATURES: Readonly<Record<string, string>> = {
  '0 = 0 0': `ADD SUB MUL SDIV UDIV SREM UREM AND OR XOR UMULH SMULH SMIN SMAX UMIN UMAX UADDSAT
    SADDSAT USUBSAT SSUBSAT ABDS ABDU FADD FSUB FMUL FDIV FREM FPOW FMINNUM FMAXNUM FMINNUM_IEEE
    FMAXNUM_IEEE FMINIMUM FMAXIMUM FMINIMUMNUM FMAXIMUMNUM FATAN2 STRICT_FADD STRICT_FSUB
    STRICT_FMUL`,
  '0 = 0': `FREEZE ABS BSWAP BITREVERSE CONSTANT_FOLD_BARRIER FNEG FABS FCANONICALIZE FCEIL FFLOOR
    FSQRT FRINT FNEARBYINT FEXP FEXP2 FEXP10 FLOG FLOG2 FLOG10 FSIN FCOS FTAN FASIN FACOS FATAN
    FSINH FCOSH FTANH INTRINSIC_TRUNC INTRINSIC_ROUND INTRINSIC_ROUNDEVEN`,
  '0 = 1': `ANYEXT SEXT ZEXT TRUNC BITCAST PTRTOINT INTTOPTR CTLZ CTTZ CTLZ_ZERO_UNDEF
    CTTZ_ZERO_UNDEF CTPOP LOAD SEXTLOAD ZEXTLOAD ADDRSPACE_CAST FPEXT FPTRUNC FPTOSI FPTOUI SITOFP
    UITOFP FPTOSI_SAT FPTOUI_SAT AMDGPU_FFBH_U32 AMDGPU_FFBL_B32 AMDGPU_RCP_IFLAG LROUND
    LLROUND INTRINSIC_LRINT INTRINSIC_LLRINT ${prefixed('VECREDUCE_', REDUCTIONS)}`,
  '0 = 0 1':
    'SHL LSHR ASHR ROTL ROTR USHLSAT SSHLSAT PTR_ADD PTRMASK FCOPYSIGN FPOWI FLDEXP STRICT_FLDEXP',
  '0 = 0 0 0': 'FMA FMAD STRICT_FMA AMDGPU_FMED3',
  '0 = 0 0 1': 'FSHL FSHR',
  '0 = 0 1 1': 'SBFX UBFX',
  '0 = 1 0 0': 'SELECT ATOMIC_CMPXCHG',
  '0 = 1 1': 'SCMP UCMP',
  '0 = 1 2': 'EXTRACT_VECTOR_ELT',
  '0 = 0 1 2': 'INSERT_VECTOR_ELT',
  '0 = p 1 1': 'ICMP FCMP',
  '0 0 = 0 0': 'SDIVREM UDIVREM',
  '0 1 = 0 0': 'UADDO USUBO SADDO SSUBO UMULO SMULO',
  '0 1 = 0 0 1': 'UADDE USUBE SADDE SSUBE',
  '0 1 = 2 2 0': 'AMDGPU_MAD_U64_U32',
  '0 = 0 i': 'SEXT_INREG ASSERT_SEXT ASSERT_ZEXT ASSERT_ALIGN',
  '0 = 1 i': 'EXTRACT IS_FPCLASS DYN_STACKALLOC INTRINSIC_FPTRUNC_ROUND',
  '0 1 = 0': 'FFREXP',
  '0 = 1 1 o': 'SHUFFLE_VECTOR',
  '0 = o': 'FRAME_INDEX GLOBAL_VALUE BLOCK_ADDR JUMP_TABLE CONSTANT_POOL',
  '0 = 1 0': prefixed('ATOMICRMW_', UPDATES),
  '0 = 1 _': 'AMDGPU_ATOMIC_CMPXCHG',
  '0 1 = 2 0 0': 'ATOMIC_CMPXCHG_WITH_SUCCESS',
  '= 0 1 2': 'MEMCPY_INLINE',
  '= 0 1 2 i': 'MEMCPY MEMMOVE MEMSET',
  '= 0': 'STACKRESTORE SET_FPENV BRINDIRECT',
  '= 0 o 1': 'BRJT',
  '0 = 0 1 i': 'INSERT',
  '0 = 1*': 'MERGE_VALUES BUILD_VECTOR BUILD_VECTOR_TRUNC CONCAT_VECTORS',
  '0* = 1': 'UNMERGE_VALUES',
  '0 = 0* b*': 'PHI',
  '0 =': 'IMPLICIT_DEF READCYCLECOUNTER READSTEADYCOUNTER STACKSAVE GET_FPENV',
  '0 = c': 'CONSTANT',
  '0 = f': 'FCONSTANT',
  '= 0 1': 'STORE',
  '= b': 'BR',
  '= 0 b': 'BRCOND',
};

/** Generic opcodes that irlab knows by name only. */
const UNDESCRIBED = `UAVGFLOOR UAVGCEIL SAVGFLOOR SAVGCEIL PTRAUTH_GLOBAL_VALUE INDEXED_LOAD
  INDEXED_SEXTLOAD INDEXED_ZEXTLOAD INDEXED_STORE FENCE PREFETCH INVOKE_REGION_START INTRINSIC
  INTRINSIC_W_SIDE_EFFECTS INTRINSIC_CONVERGENT INTRINSIC_CONVERGENT_W_SIDE_EFFECTS TRUNC_SSAT_S
  TRUNC_SSAT_U TRUNC_USAT_U VASTART VAARG SMULFIX UMULFIX SMULFIXSAT UMULFIXSAT SDIVFIX UDIVFIX
  SDIVFIXSAT UDIVFIXSAT FMODF RESET_FPENV GET_FPMODE SET_FPMODE RESET_FPMODE GET_ROUNDING
  SET_ROUNDING VSCALE INSERT_SUBVECTOR EXTRACT_SUBVECTOR SPLAT_VECTOR STEP_VECTOR VECTOR_COMPRESS
  FSINCOS READ_REGISTER WRITE_REGISTER BZERO TRAP DEBUGTRAP UBSANTRAP`;
const UNDESCRIBED_FAMILIES = /^G_(STRICT_|VECREDUCE_SEQ_)/;

/** These look generic, but a target defines them, and the legalizer leaves them alone. */
const TARGET_DEFINED = /^G_(AMDGPU|SI)_/;

export interface Signature {
  readonly results: readonly string[];
  readonly operands: readonly string[];
  readonly isVariadic: boolean;
}

/** `ADD SUB` is short for `G_ADD` and `G_SUB`. */
export function genericOpcodes(names: string): string[] {
  return words(names).map((name) => `G_${name}`);
}

/** Makes a table by opcode from one whose keys list several opcodes, without their `G_`. */
export function byOpcode<T>(table: Readonly<Record<string, T>>): ReadonlyMap<string, T> {
  return new Map(
    Object.entries(table).flatMap(([names, entry]) =>
      genericOpcodes(names).map((opcode) => [opcode, entry] as const),
    ),
  );
}

const SIGNATURE_OF = new Map<string, Signature>(
  Object.entries(SIGNATURES).flatMap(([text, names]) => {
    const [results, operands] = text.split('=').map(words);
    const signature = { results, operands, isVariadic: text.includes('*') };
    return genericOpcodes(names).map((opcode) => [opcode, signature] as const);
  }),
);

export const GENERIC_OPCODES: ReadonlySet<string> = new Set([
  ...SIGNATURE_OF.keys(),
  ...genericOpcodes(UNDESCRIBED),
]);

export function signatureOf(opcode: string): Signature | undefined {
  return SIGNATURE_OF.get(opcode);
}

export function isGeneric(opcode: string): boolean {
  return opcode.startsWith('G_') && !TARGET_DEFINED.test(opcode);
}

export function isMisspelled(opcode: string): boolean {
  return isGeneric(opcode) && !GENERIC_OPCODES.has(opcode) && !UNDESCRIBED_FAMILIES.test(opcode);
}

/** Passes its operand on, with a promise about its bits. */
export function isHint(opcode: string): boolean {
  return opcode.startsWith('G_ASSERT_');
}

const HAS_EFFECTS = /^G_(STRICT_|READ\w+COUNTER|DYN_STACKALLOC|STACKSAVE|GET_FPENV)/;
const ONLY_COMPUTES = ['COPY', 'G_INTRINSIC', 'G_INTRINSIC_CONVERGENT'];

/** Whether it is known to do nothing but give its results and make the accesses that it lists. */
export function isPure(opcode: string): boolean {
  return SIGNATURE_OF.has(opcode) ? !HAS_EFFECTS.test(opcode) : ONLY_COMPUTES.includes(opcode);
}

export function isPhi(opcode: string): boolean {
  return opcode === 'G_PHI' || opcode === 'PHI';
}

/** In the order that they are printed. */
export const INSTRUCTION_FLAGS: readonly string[] = words(`frame-setup frame-destroy nnan ninf nsz
  arcp contract afn reassoc nuw nsw exact nofpexcept nomerge unpredictable noconvergent nneg
  disjoint nusw samesign inbounds`);
