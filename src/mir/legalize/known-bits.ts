/** What is known of a register's bits, from the few instructions that lead to it. */
import { allOnes, bitLength, reverseBits, type IntegerOperation } from '../../core/numeric/integer';
import { KnownBits } from '../../core/numeric/known-bits';
import { computeKnownBits } from '../../core/numeric/known-bits-arithmetic';
import { spendFuel } from '../../core/support/fuel';
import type { Instruction, Register } from '../instruction';
import { throughPlainCopies } from './copies';

const ARITHMETIC: Readonly<Record<string, IntegerOperation | undefined>> = {
  G_ADD: 'add',
  G_PTR_ADD: 'add',
  G_SUB: 'sub',
  G_MUL: 'mul',
  G_AND: 'and',
  G_OR: 'or',
  G_XOR: 'xor',
  G_SHL: 'shl',
  G_LSHR: 'lshr',
  G_ASHR: 'ashr',
};

/**
 * `depth` is how many instructions to look through. Of a vector, it tells what holds for `lane`,
 * or else for every lane.
 */
export function knownBits(wanted: Register, depth: number, lane?: number): KnownBits {
  spendFuel();
  const register = throughPlainCopies(wanted);
  const width = register.type.element.bits;
  const unknown = KnownBits.unknown(width);
  const inst = register.definition;
  if (!inst || depth === 0) return unknown;
  const { opcode, sources } = inst;
  const of = (source: Register): KnownBits => knownBits(source, depth - 1, lane);
  const either = (choices: readonly Register[]): KnownBits => commonBits(choices, of);
  const atMost = (value: number): KnownBits =>
    unknown.withZeros(~allOnes(bitLength(BigInt(value))));

  const operation = ARITHMETIC[opcode];
  if (operation) {
    const [a, b] = [of(sources[0]), of(sources[1])];
    return computeKnownBits(operation, a, b.resized(width));
  }
  switch (opcode) {
    case 'G_CONSTANT':
      return KnownBits.constant(width, inst.number);
    case 'G_PHI':
      return either(sources);
    case 'G_SELECT':
      return either(sources.slice(1));
    case 'G_SMIN':
    case 'G_SMAX':
    case 'G_UMIN':
    case 'G_UMAX':
      return extremeBits(opcode, of(sources[0]), of(sources[1]));
    case 'G_ZEXT':
    case 'G_TRUNC':
    case 'G_PTRTOINT':
    case 'G_INTTOPTR':
      return of(sources[0]).resized(width);
    case 'G_SEXT':
      return of(sources[0]).resized(width, 'signed');
    case 'G_ANYEXT':
      return of(sources[0]).rearranged((bits) => bits, width);
    case 'G_SEXT_INREG':
    case 'G_ASSERT_SEXT':
      return of(sources[0]).resized(Number(inst.number)).resized(width, 'signed');
    case 'G_ASSERT_ZEXT':
      return of(sources[0]).resized(Number(inst.number)).resized(width);
    case 'G_BSWAP':
      if (width % 8 !== 0) return unknown;
      return of(sources[0]).rearranged((bits) => reverseBits(bits, width, 8));
    case 'G_BITREVERSE':
      return of(sources[0]).rearranged((bits) => reverseBits(bits, width, 1));
    case 'G_ABS':
      return unknown.withLeadingZeros(signBits(sources[0], depth - 1) - 1);
    case 'G_UADDO':
    case 'G_UADDE':
    case 'G_SADDO':
    case 'G_SADDE': {
      if (register !== inst.result) return atMost(1);
      const terms = sources.map((source) => of(source).resized(width));
      return terms.reduce((sum, term) => computeKnownBits('add', sum, term));
    }
    case 'G_EXTRACT_VECTOR_ELT': {
      const index = knownBits(sources[1], 1).onlyValue;
      const isInside = index !== undefined && index < sources[0].type.lanes;
      return knownBits(sources[0], depth - 1, isInside ? Number(index) : undefined);
    }
    case 'G_UMULH':
    case 'G_SMULH': {
      const how = opcode === 'G_SMULH' ? 'signed' : 'unsigned';
      const [a, b] = sources.map((source) => of(source).resized(2 * width, how));
      return computeKnownBits('mul', a, b).rearranged((bits) => bits >> BigInt(width), width);
    }
    case 'G_ZEXTLOAD':
      return unknown.withZeros(~allOnes(loadedBits(inst)));
    case 'G_ICMP':
    case 'G_FCMP':
      return atMost(1);
    case 'G_CTPOP':
      return atMost(of(sources[0]).mostOnes);
    case 'G_CTLZ':
    case 'G_CTLZ_ZERO_UNDEF':
      return atMost(sources[0].type.element.bits - bitLength(of(sources[0]).one));
    case 'G_UBFX': {
      const widest = of(sources[2]).possibleOnes;
      return widest < width ? unknown.withZeros(~allOnes(Number(widest))) : unknown;
    }
    default:
      return bitsOfParts(inst, register, depth - 1, lane) ?? unknown;
  }
}

function loadedBits({ memory: [{ type }], result }: Instruction): number {
  return (type ?? result.type).element.bits;
}

function commonBits(choices: readonly Register[], of: (each: Register) => KnownBits): KnownBits {
  let common = of(choices[0]);
  for (const choice of choices.slice(1)) if (!common.isUnknown) common = common.either(of(choice));
  return common;
}

/** The result is one of the two, and lies on the right side of both. */
function extremeBits(opcode: string, a: KnownBits, b: KnownBits): KnownBits {
  const common = a.either(b);
  if (opcode === 'G_UMIN') return common.withLeadingZeros(Math.max(a.leadingZeros, b.leadingZeros));
  if (opcode === 'G_SMAX' && (a.isNonNegative || b.isNonNegative)) return common.withSign(false);
  return common;
}

function bitsOfParts(
  { opcode, sources, results }: Instruction,
  register: Register,
  depth: number,
  lane: number | undefined,
): KnownBits | undefined {
  const { type } = register;
  if (opcode === 'G_BUILD_VECTOR' || opcode === 'G_CONCAT_VECTORS') {
    const { lanes } = sources[0].type;
    if (lane === undefined) return commonBits(sources, (part) => knownBits(part, depth));
    return knownBits(sources[Math.floor(lane / lanes)], depth, lane % lanes);
  }
  if (opcode === 'G_MERGE_VALUES') {
    return sources.reduce((known, part, index) => {
      const offset = BigInt(index * part.type.bits);
      return known.both(knownBits(part, depth).rearranged((bits) => bits << offset, type.bits));
    }, new KnownBits(type.bits));
  }
  if (opcode !== 'G_UNMERGE_VALUES') return undefined;
  const [whole] = sources;
  const index = results.indexOf(register);
  if (!whole.type.isVector) {
    const offset = BigInt(index * type.bits);
    return knownBits(whole, depth).rearranged((bits) => bits >> offset, type.bits);
  }
  if (whole.type.element !== type.element) return undefined;
  if (type.isVector && lane === undefined) return knownBits(whole, depth);
  return knownBits(whole, depth, index * type.lanes + (type.isVector ? (lane ?? 0) : 0));
}

/** How many of the top bits are known to equal the sign bit, counting that bit. */
export function signBits(wanted: Register, depth: number): number {
  spendFuel();
  const register = throughPlainCopies(wanted);
  const inst = register.definition;
  if (inst?.opcode === 'G_CONSTANT') return knownBits(register, 1).signBits;
  if (!inst || depth === 0) return 1;
  return Math.max(signBitsByOpcode(inst, depth - 1), knownBits(register, depth).signBits);
}

function signBitsByOpcode(inst: Instruction, depth: number): number {
  const { opcode, sources, result } = inst;
  const width = result.type.element.bits;
  const fewest = (choices: readonly Register[]): number =>
    choices.reduce(
      (count, each) => (count === 1 ? 1 : Math.min(count, signBits(each, depth))),
      width,
    );
  switch (opcode) {
    case 'G_SEXT':
    case 'G_TRUNC':
      return signBits(sources[0], depth) + width - sources[0].type.element.bits;
    case 'G_SEXT_INREG':
    case 'G_ASSERT_SEXT':
      return Math.max(signBits(sources[0], depth), width - Number(inst.number) + 1);
    case 'G_SEXTLOAD':
      return width - loadedBits(inst) + 1;
    case 'G_ASHR':
    case 'G_SHL': {
      const amount = knownBits(sources[1], depth).onlyValue;
      const before = signBits(sources[0], depth);
      if (amount === undefined || amount >= width) return opcode === 'G_ASHR' ? before : 1;
      return Math.min(width, before + Number(opcode === 'G_ASHR' ? amount : -amount));
    }
    case 'G_ADD':
    case 'G_SUB':
      return fewest(sources) - 1;
    case 'G_SELECT':
      return fewest(sources.slice(1));
    case 'G_AND':
    case 'G_OR':
    case 'G_XOR':
    case 'G_SMIN':
    case 'G_SMAX':
    case 'G_UMIN':
    case 'G_UMAX':
    case 'G_BUILD_VECTOR':
    case 'G_CONCAT_VECTORS':
      return fewest(sources);
    default:
      return 1;
  }
}
