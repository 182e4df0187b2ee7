/**
 * Does an operation in a wider type.
 *
 *   %c:_(s8) = G_AND %a, %b    =>    %0:_(s32) = G_ANYEXT %a
 *                                    %1:_(s32) = G_ANYEXT %b
 *                                    %2:_(s32) = G_AND %0, %1
 *                                    %c:_(s8) = G_TRUNC %2
 */
import { allOnes, toSigned, wrap } from '../../../core/numeric/integer';
import { formatOf } from '../../floats';
import { operandOf } from '../../instruction';
import { byOpcode } from '../../opcodes';
import { scalar, type LowLevelType } from '../../types';
import { immediate, type Extension } from '../builder';
import {
  allSources,
  convertResult,
  convertSources,
  noWay,
  type Context,
  type Resizer,
} from './action';
import { crumble, joinAndTruncate, pack, unpack } from './pieces';
import { greatestCommonDivisor, inGroups, leastCommonMultiple, padded } from '../sizes';

function extendSources(cx: Context, type: LowLevelType, how: Extension, places: number[]): void {
  convertSources(cx, places, (source) => cx.b.op(how, type, source));
}

function truncateResult(cx: Context, type: LowLevelType): void {
  convertResult(cx, type, (old, result) => cx.b.op('G_TRUNC', old, result));
}

/** Promises about bits that `G_ANYEXT` leaves open would no longer hold. */
const BROKEN_BY_OPEN_BITS = ['nuw', 'nsw', 'disjoint'];

/** Extends the operands at `places`, or all of them, and truncates the result. */
const throughout =
  (how: Extension, places?: number[]): Resizer =>
  (cx, type) => {
    const { inst, b } = cx;
    extendSources(cx, type, how, places ?? allSources(inst));
    truncateResult(cx, type);
    const flags = inst.flags.filter((flag) => !BROKEN_BY_OPEN_BITS.includes(flag));
    const lost = inst.flags.filter((flag) => !flags.includes(flag)).join(' and ');
    if (lost === '') return;
    b.fn.change(inst, { flags });
    cx.note(`Unlike llc, irlab drops ${lost} here: the new top bits could break that promise`);
  };

const sourcesOnly =
  (how: Extension, ...places: number[]): Resizer =>
  (cx, type) =>
    extendSources(cx, type, how, places);

/** One way for type variable 0, another for variable 1. */
const either =
  (...ways: Resizer[]): Resizer =>
  (cx, type, index) =>
    (ways[index] ?? noWay)(cx, type, index);

const shift = (how: Extension): Resizer => either(throughout(how, [0]), sourcesOnly('G_ZEXT', 1));

const extensionFor = (opcode: string): Extension => (opcode[2] === 'S' ? 'G_SEXT' : 'G_ZEXT');

const constant: Resizer = (cx, type) => {
  const { bits } = cx.inst.result.type;
  const value = bits % 8 === 0 ? toSigned(cx.inst.number, bits) : cx.inst.number;
  truncateResult(cx, type);
  const operand = { kind: 'constant', width: type.bits, value: wrap(value, type.bits) } as const;
  cx.b.fn.change(cx.inst, { operands: [operand] });
};

const comparison: Resizer = (cx, type) => {
  extendSources(cx, type, cx.inst.predicate.startsWith('s') ? 'G_SEXT' : 'G_ZEXT', [0, 1]);
};

/** The reversed bits end up at the top of the wide result. */
const reversal: Resizer = (cx, type) => {
  const { b } = cx;
  extendSources(cx, type, 'G_ANYEXT', [0]);
  convertResult(cx, type, (old, result) => {
    const extra = type.element.bits - old.type.element.bits;
    const amount = b.constant(cx.inst.opcode === 'G_BSWAP' ? b.register(type) : type, extra);
    b.op('G_TRUNC', old, b.binary('G_LSHR', result, amount));
  });
};

const countedValue: Resizer = ({ inst, b }, type) => {
  const { opcode, sources, result } = inst;
  const { bits } = sources[0].type;
  const extra = type.bits - bits;
  let value = b.op(opcode.startsWith('G_CTTZ') ? 'G_ANYEXT' : 'G_ZEXT', type, sources[0]);
  // A one just above the value stops the count there.
  if (opcode === 'G_CTTZ') value = b.binary('G_OR', value, 1n << BigInt(bits));
  if (opcode === 'G_CTLZ_ZERO_UNDEF') value = b.binary('G_SHL', value, extra);
  const count = b.op(opcode === 'G_CTTZ' ? 'G_CTTZ_ZERO_UNDEF' : opcode, type, value);
  b.resize('G_ZEXT', result, opcode === 'G_CTLZ' ? b.binary('G_SUB', count, extra) : count);
};

/** It overflowed if the wide result does not survive a trip through the narrow type. */
const sumWithOverflow: Resizer = ({ inst, b }, type) => {
  const [result, overflow] = inst.results;
  const how = extensionFor(inst.opcode);
  const name = inst.opcode.slice(3, 6);
  const [x, y] = inst.sources.slice(0, 2).map((source) => b.op(how, type, source));
  const carry = inst.sources.at(2);
  const [wide] = carry
    ? b.build(`G_U${name}E`, [type, overflow.type], [x, y, carry])
    : [b.binary(`G_${name}`, x, y)];
  b.compare('ne', wide, b.op(how, type, b.op('G_TRUNC', result.type, wide)), overflow);
  b.op('G_TRUNC', result, wide);
};

const productWithOverflow: Resizer = ({ inst, b }, type) => {
  const [result, overflow] = inst.results;
  const { bits } = result.type.element;
  const how = extensionFor(inst.opcode);
  const [x, y] = inst.sources.map((source) => b.op(how, type, source));
  const [wide, wideOverflow] =
    type.element.bits < 2 * bits
      ? b.build(inst.opcode, [type, overflow.type], [x, y])
      : [b.binary('G_MUL', x, y)];
  b.op('G_TRUNC', result, wide);
  const kept =
    how === 'G_SEXT'
      ? b.op('G_SEXT_INREG', type, wide, immediate(bits))
      : b.binary('G_AND', wide, allOnes(bits));
  if (!wideOverflow) b.compare('ne', wide, kept, overflow);
  else b.op('G_OR', overflow, wideOverflow, b.compare('ne', wide, kept, overflow.type));
};

/** At the top of the wide type, a value saturates just when it would have in its own. */
const saturating: Resizer = ({ inst, b }, type) => {
  const { opcode, sources, result, flags } = inst;
  const isShift = opcode.includes('SHL');
  const x = b.op('G_ANYEXT', type, sources[0]);
  const y = b.resize(isShift ? 'G_ZEXT' : 'G_ANYEXT', type, sources[1]);
  const extra = b.constant(type, type.element.bits - result.type.element.bits);
  const raised = [b.binary('G_SHL', x, extra), isShift ? y : b.binary('G_SHL', y, extra)];
  const [wide] = b.build(opcode, [type], raised, flags);
  b.op('G_TRUNC', result, b.binary(opcode[2] === 'S' ? 'G_ASHR' : 'G_LSHR', wide, extra));
};

const extractedPart: Resizer = ({ inst, b }, type) => {
  const { result, sources, number: offset } = inst;
  if (!result.type.isScalar || sources[0].type.isVector) noWay();
  const whole = b.asInteger(sources[0]);
  if (offset === 0n) {
    b.op('G_TRUNC', result, b.resize('G_ANYEXT', type, whole));
    return;
  }
  const wide = type.bits > whole.type.bits ? b.op('G_ANYEXT', type, whole) : whole;
  b.op('G_TRUNC', result, b.binary('G_LSHR', wide, offset));
};

const mergedParts: Resizer = ({ inst: { result, sources }, b }, type) => {
  if (type.bits >= result.type.bits) return pack(b, result, sources, type);
  const grain = greatestCommonDivisor(sources[0].type.bits, type.bits);
  const crumbs = sources.flatMap((source) => crumble(b, source, grain));
  const filler = b.undefined(scalar(grain));
  const groups = inGroups(crumbs, type.bits / grain);
  const full = groups.map((group) => padded(group, type.bits / grain, () => filler));
  const pieces = full.map((group) => b.merge(type, group));
  return joinAndTruncate(b, result, pieces);
};

const unmergedParts: Resizer = ({ inst: { results, sources }, b }, type) => {
  const [whole, part] = [sources[0].type, results[0].type];
  if (whole.isVector || !part.isScalar) noWay();
  if (type.bits >= whole.bits) {
    const integer = b.asInteger(sources[0]);
    return unpack(b, results, type.bits > whole.bits ? b.op('G_ANYEXT', type, integer) : integer);
  }
  const bits = leastCommonMultiple(whole.bits, type.bits);
  if (bits > whole.bits && whole.isPointer) noWay();
  const extended = bits > whole.bits ? b.op('G_ANYEXT', scalar(bits), sources[0]) : sources[0];
  const pieces = b.unmerge(type, extended);
  const grain = greatestCommonDivisor(type.bits, part.bits);
  if (grain === part.bits) {
    const all = padded(results, bits / grain, () => b.register(part));
    return inGroups(all, type.bits / grain).forEach((group, index) => {
      b.insert('G_UNMERGE_VALUES', group, [operandOf(pieces[index])]);
    });
  }
  const crumbs = pieces.flatMap((piece) => crumble(b, piece, grain));
  const groups = inGroups(crumbs, part.bits / grain);
  return results.forEach((result, index) => b.merge(result, groups[index]));
};

const extractedLane: Resizer = (cx, type) => {
  extendSources(cx, type.withLanes(cx.inst.sources[0].type.lanes), 'G_ANYEXT', [0]);
  truncateResult(cx, type);
};

const insertedLane: Resizer = (cx, type) => {
  const whole = type.withLanes(cx.inst.result.type.lanes);
  convertSources(cx, [0, 1], (source) =>
    cx.b.op('G_ANYEXT', source.type.isVector ? whole : type, source),
  );
  truncateResult(cx, whole);
};

const FLOAT_ARITHMETIC = `FADD FSUB FMUL FDIV FREM FMA FMAD FCANONICALIZE FMINNUM FMAXNUM FMINNUM_IEEE
  FMAXNUM_IEEE FMINIMUMNUM FMAXIMUMNUM FMINIMUM FMAXIMUM FCEIL FFLOOR INTRINSIC_TRUNC INTRINSIC_ROUNDEVEN FSIN FCOS FPOW
  FLOG FLOG10 FEXP FEXP10`;

function extendFloats(cx: Context, type: LowLevelType, places: number[]): void {
  if (places.some((place) => !formatOf(cx.inst.sources[place].type))) noWay();
  convertSources(cx, places, (source) => cx.b.op('G_FPEXT', type, source));
}

const floatSources: Resizer = (cx, type) => extendFloats(cx, type, allSources(cx.inst));

const floatResult: Resizer = (cx, type) => {
  if (!formatOf(cx.inst.result.type)) noWay();
  convertResult(cx, type, (old, result) => cx.b.op('G_FPTRUNC', old, result));
};

const floatsThroughout: Resizer = (cx, type, index) => {
  floatSources(cx, type, index);
  floatResult(cx, type, index);
};

/** The first operand and result are floats, and any others are exponents. */
const floatValue: Resizer = (cx, type, index) => {
  extendFloats(cx, type, [0]);
  floatResult(cx, type, index);
};

export const WIDEN = byOpcode<Resizer>({
  'ADD SUB MUL AND OR XOR FREEZE PHI SEXT_INREG': throughout('G_ANYEXT'),
  'SMIN SMAX ABS SDIV SREM': throughout('G_SEXT'),
  'UMIN UMAX UDIV UREM': throughout('G_ZEXT'),
  'IMPLICIT_DEF PTRTOINT LOAD ZEXTLOAD SEXTLOAD': truncateResult,
  SELECT: either(throughout('G_ANYEXT', [1, 2])),
  SHL: shift('G_ANYEXT'),
  LSHR: shift('G_ZEXT'),
  ASHR: shift('G_SEXT'),
  'SBFX UBFX': either(throughout('G_ANYEXT', [0]), sourcesOnly('G_ZEXT', 1, 2)),
  INTTOPTR: sourcesOnly('G_ZEXT', 0),
  PTR_ADD: sourcesOnly('G_SEXT', 1),
  PTRMASK: sourcesOnly('G_ZEXT', 1),
  STORE(cx, type) {
    extendSources(cx, type, cx.inst.sources[0].type.bits === 1 ? 'G_ZEXT' : 'G_ANYEXT', [0]);
  },
  'SDIVREM UDIVREM'({ inst: { opcode, sources, results }, b }, type) {
    const wide = sources.map((source) => b.op(extensionFor(opcode), type, source));
    b.build(opcode, [type, type], wide).forEach((each, at) => b.op('G_TRUNC', results[at], each));
  },
  [FLOAT_ARITHMETIC]: floatsThroughout,
  'FPOWI FLDEXP STRICT_FLDEXP': either(floatValue, sourcesOnly('G_SEXT', 1)),
  FFREXP: either(floatValue, ({ inst, b }, type) => {
    const [fraction, exponent] = inst.results;
    b.op('G_TRUNC', exponent, b.build(inst.opcode, [fraction, type], inst.sources, inst.flags)[1]);
  }),
  FCMP: either(truncateResult, floatSources),
  'FPTOSI FPTOUI LROUND LLROUND INTRINSIC_LRINT INTRINSIC_LLRINT': either(
    truncateResult,
    floatSources,
  ),
  SITOFP: either(floatResult, sourcesOnly('G_SEXT', 0)),
  UITOFP: either(floatResult, sourcesOnly('G_ZEXT', 0)),
  EXTRACT_VECTOR_ELT: either(extractedLane),
  INSERT_VECTOR_ELT: either(noWay, insertedLane),
  CONSTANT: constant,
  ICMP: either(truncateResult, comparison),
  'BSWAP BITREVERSE': reversal,
  'CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF CTPOP': either(truncateResult, countedValue),
  'UADDO USUBO UADDE USUBE SADDE SSUBE': sumWithOverflow,
  'UMULO SMULO': productWithOverflow,
  'UADDSAT USUBSAT SADDSAT SSUBSAT USHLSAT SSHLSAT': saturating,
  EXTRACT: either(extractedPart, sourcesOnly('G_ANYEXT', 0)),
  INSERT: either(throughout('G_ANYEXT', [0])),
  MERGE_VALUES: either(noWay, mergedParts),
  UNMERGE_VALUES: either(unmergedParts),
  BUILD_VECTOR(cx, type) {
    extendSources(cx, type.element, 'G_ANYEXT', allSources(cx.inst));
    truncateResult(cx, type);
  },
});
