/**
 * The generic opcodes. A signature lists results, `=`, then operands: a digit is a register whose
 * type is that type variable, `i` an immediate, `c` a constant such as `i32 7`, `f` a float, `p` a
 * predicate and `b` a block. `*` repeats what it follows.
 */
const SIGNATURES: Readonly<Record<string, string>> = {
  '0 = 0 0': `ADD SUB MUL SDIV UDIV SREM UREM AND OR XOR UMULH SMULH SMIN SMAX UMIN UMAX UADDSAT
    SADDSAT USUBSAT SSUBSAT ABDS ABDU FADD FSUB FMUL FDIV FREM FPOW FMINNUM FMAXNUM FMINNUM_IEEE
    FMAXNUM_IEEE FMINIMUM FMAXIMUM FMINIMUMNUM FMAXIMUMNUM`,
  '0 = 0': `FREEZE ABS BSWAP BITREVERSE CONSTANT_FOLD_BARRIER FNEG FABS FCANONICALIZE FCEIL FFLOOR
    FSQRT FRINT FNEARBYINT FEXP FEXP2 FEXP10 FLOG FLOG2 FLOG10 FSIN FCOS FTAN FASIN FACOS FATAN
    FSINH FCOSH FTANH INTRINSIC_TRUNC INTRINSIC_ROUND INTRINSIC_ROUNDEVEN`,
  '0 = 1': `ANYEXT SEXT ZEXT TRUNC BITCAST PTRTOINT INTTOPTR CTLZ CTTZ CTLZ_ZERO_UNDEF
    CTTZ_ZERO_UNDEF CTPOP LOAD SEXTLOAD ZEXTLOAD ADDRSPACE_CAST FPEXT FPTRUNC FPTOSI FPTOUI SITOFP
    UITOFP FPTOSI_SAT FPTOUI_SAT AMDGPU_FFBH_U32 AMDGPU_FFBL_B32 AMDGPU_RCP_IFLAG`,
  '0 = 0 1': 'SHL LSHR ASHR ROTL ROTR USHLSAT SSHLSAT PTR_ADD PTRMASK FCOPYSIGN FPOWI FLDEXP',
  '0 = 0 0 0': 'FMA FMAD',
  '0 = 0 0 1': 'FSHL FSHR',
  '0 = 0 1 1': 'SBFX UBFX',
  '0 = 1 0 0': 'SELECT',
  '0 = 1 1': 'SCMP UCMP',
  '0 = 1 2': 'EXTRACT_VECTOR_ELT',
  '0 = 0 1 2': 'INSERT_VECTOR_ELT',
  '0 = p 1 1': 'ICMP FCMP',
  '0 0 = 0 0': 'SDIVREM UDIVREM',
  '0 1 = 0 0': 'UADDO USUBO SADDO SSUBO UMULO SMULO',
  '0 1 = 0 0 1': 'UADDE USUBE SADDE SSUBE',
  '0 1 = 2 2 0': 'AMDGPU_MAD_U64_U32',
  '0 = 0 i': 'SEXT_INREG ASSERT_SEXT ASSERT_ZEXT ASSERT_ALIGN',
  '0 = 1 i': 'EXTRACT',
  '0 = 0 1 i': 'INSERT',
  '0 = 1*': 'MERGE_VALUES BUILD_VECTOR BUILD_VECTOR_TRUNC CONCAT_VECTORS',
  '0* = 1': 'UNMERGE_VALUES',
  '0 = 0* b*': 'PHI',
  '0 =': 'IMPLICIT_DEF',
  '0 = c': 'CONSTANT',
  '0 = f': 'FCONSTANT',
  '= 0 1': 'STORE',
  '= b': 'BR',
  '= 0 b': 'BRCOND',
};

/** Generic opcodes that irlab knows by name only. */
const UNDESCRIBED = `UAVGFLOOR UAVGCEIL SAVGFLOOR SAVGCEIL FRAME_INDEX GLOBAL_VALUE
  PTRAUTH_GLOBAL_VALUE CONSTANT_POOL INTRINSIC_FPTRUNC_ROUND INTRINSIC_LRINT INTRINSIC_LLRINT
  READCYCLECOUNTER READSTEADYCOUNTER INDEXED_LOAD INDEXED_SEXTLOAD INDEXED_ZEXTLOAD INDEXED_STORE
  FENCE PREFETCH BRINDIRECT INVOKE_REGION_START INTRINSIC INTRINSIC_W_SIDE_EFFECTS
  INTRINSIC_CONVERGENT INTRINSIC_CONVERGENT_W_SIDE_EFFECTS TRUNC_SSAT_S TRUNC_SSAT_U TRUNC_USAT_U
  VASTART VAARG SMULFIX UMULFIX SMULFIXSAT UMULFIXSAT SDIVFIX UDIVFIX SDIVFIXSAT
  UDIVFIXSAT FMODF FFREXP IS_FPCLASS GET_FPENV SET_FPENV RESET_FPENV GET_FPMODE SET_FPMODE
  RESET_FPMODE GET_ROUNDING SET_ROUNDING LROUND LLROUND BRJT VSCALE INSERT_SUBVECTOR
  EXTRACT_SUBVECTOR SHUFFLE_VECTOR SPLAT_VECTOR STEP_VECTOR VECTOR_COMPRESS FSINCOS FATAN2
  BLOCK_ADDR JUMP_TABLE DYN_STACKALLOC STACKSAVE STACKRESTORE READ_REGISTER WRITE_REGISTER MEMCPY
  MEMCPY_INLINE MEMMOVE MEMSET BZERO TRAP DEBUGTRAP UBSANTRAP`;
const UNDESCRIBED_FAMILIES = /^G_(ATOMIC|STRICT_|VECREDUCE_)/;

/** These look generic, but a target defines them, and the legalizer leaves them alone. */
const TARGET_DEFINED = /^G_(AMDGPU|SI)_/;

export interface Signature {
  readonly results: readonly string[];
  readonly operands: readonly string[];
  readonly isVariadic: boolean;
}

const words = (text: string): string[] => text.match(/[^\s*]+/g) ?? [];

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

export function isPhi(opcode: string): boolean {
  return opcode === 'G_PHI' || opcode === 'PHI';
}

/** In the order that they are printed. */
export const INSTRUCTION_FLAGS: readonly string[] = words(`frame-setup frame-destroy nnan ninf nsz
  arcp contract afn reassoc nuw nsw exact nofpexcept nomerge unpredictable noconvergent nneg
  disjoint nusw samesign inbounds`);
