/**
 * Does an operation on an integer piece by piece.
 *
 *   %c:_(s64) = G_ADD %a, %b    =>    %a0, %a1 = G_UNMERGE_VALUES %a
 *                                     %b0, %b1 = G_UNMERGE_VALUES %b
 *                                     %c0, %carry = G_UADDO %a0, %b0
 *                                     %c1, %unused = G_UADDE %a1, %b1, %carry
 *                                     %c:_(s64) = G_MERGE_VALUES %c0, %c1
 */
import { signedMax, signedMin, toSigned } from '../../../core/numeric/integer';
import type { Register } from '../../instruction';
import { byOpcode } from '../../opcodes';
import { scalar, type LowLevelType } from '../../types';
import { immediate, type Extension } from '../builder';
import { convertResult, convertSources, noWay, type Context, type Resizer } from './action';
import { narrowAccess } from './split-access';
import { narrowProduct } from './narrow-multiply';
import { narrowShift } from './narrow-shift';
import { splitPhi } from './phi';
import { crumble, cut, join, joinAndTruncate, regroup } from './pieces';
import { greatestCommonDivisor } from '../sizes';

function requireEvenPieces({ inst }: Context, type: LowLevelType): void {
  if (inst.result.type.isVector || inst.result.type.bits % type.bits !== 0) noWay();
}

const truncateSource =
  (place: number): Resizer =>
  (cx, type) =>
    convertSources(cx, [place], (source) => cx.b.op('G_TRUNC', type, source));

const extendResult: Resizer = (cx, type) => {
  convertResult(cx, type, (old, result) => cx.b.op('G_ZEXT', old, result));
};

/** No piece of the result depends on another. The condition of a select serves them all. */
const piecewise: Resizer = ({ inst, b }, type) => {
  const { opcode, sources, result } = inst;
  const condition = opcode === 'G_SELECT' ? [sources[0]] : [];
  const inputs = sources.slice(condition.length).map((source) => cut(b, source, type));
  const pieces = inputs[0].map((piece, index) => {
    return b.op(opcode, piece.type, ...condition, ...inputs.map((input) => input[index]));
  });
  join(b, result, pieces);
};

const constant: Resizer = ({ inst: { result, number }, b }, type) => {
  const pieces = [];
  for (let offset = 0; offset < result.type.bits; offset += type.bits) {
    const bits = Math.min(type.bits, result.type.bits - offset);
    pieces.push(b.constant(scalar(bits), number >> BigInt(offset)));
  }
  join(b, result, pieces);
};

const undefinedValue: Resizer = ({ inst: { result }, b }, type) => {
  if (result.type.bits % type.bits !== 0 || result.type.isVector) {
    b.op('G_ANYEXT', result, b.undefined(type));
    return;
  }
  const pieces = Array.from({ length: result.type.bits / type.bits }, () => b.undefined(type));
  b.merge(result, pieces);
};

const extension =
  (how: Extension): Resizer =>
  ({ inst: { result, sources }, b }, type) => {
    const sizes = [result.type.bits, sources[0].type.bits, type.bits];
    const crumbs = crumble(b, sources[0], sizes.reduce(greatestCommonDivisor));
    joinAndTruncate(b, result, regroup(b, crumbs, type, result.type.bits, how));
  };

/** The carry ripples upwards. Only the top piece has a sign. */
const sum: Resizer = ({ inst, b }, type) => {
  const name = inst.opcode.includes('ADD') ? 'ADD' : 'SUB';
  const isSigned = inst.opcode.startsWith(`G_S${name}`);
  const [x, y] = inst.sources.slice(0, 2).map((source) => cut(b, source, type));
  let carry = inst.sources.at(2);
  const pieces = x.map((piece, index) => {
    const isTop = index === x.length - 1;
    const opcode = `G_${isTop && isSigned ? 'S' : 'U'}${name}${carry ? 'E' : 'O'}`;
    const carryOut = (isTop && inst.results.at(1)) || (inst.results.at(1)?.type ?? scalar(1));
    const operands = carry ? [piece, y[index], carry] : [piece, y[index]];
    const results = b.build(opcode, [piece.type, carryOut], operands);
    carry = results[1];
    return results[0];
  });
  join(b, inst.result, pieces);
};

/** Two values are equal when no piece differs. */
function equality({ inst, b }: Context, x: readonly Register[], y: readonly Register[]): void {
  const { type } = x[0];
  const zero = b.constant(type, 0);
  const differences = x.flatMap((piece, index) => {
    const difference = b.binary('G_XOR', piece, y[index]);
    if (piece.type === type) return difference;
    const crumbs = crumble(b, difference, greatestCommonDivisor(type.bits, piece.type.bits));
    return regroup(b, crumbs, type, piece.type.bits, 'G_ZEXT');
  });
  const any = differences.reduce((all, difference) => b.binary('G_OR', all, difference));
  b.compare(inst.predicate, any, zero, inst.result);
}

/** The highest piece that differs decides. */
const comparison: Resizer = (cx, type) => {
  const { predicate, result, sources } = cx.inst;
  const { b } = cx;
  const [x, y] = sources.map((source) => cut(b, source, type));
  if (predicate === 'eq' || predicate === 'ne') return equality(cx, x, y);
  const unsigned = predicate.replace(/^s/, 'u');
  let verdict = b.compare(unsigned, x[0], y[0], result.type);
  for (let index = 1; index < x.length; index++) {
    const isTop = index === x.length - 1;
    const here = b.compare(isTop ? predicate : unsigned, x[index], y[index], result.type);
    const isTie = b.compare('eq', x[index], y[index], result.type);
    verdict = b.select(isTie, verdict, here, isTop ? result : undefined);
  }
};

const count: Resizer = (cx, type, index) => {
  if (index === 0) return extendResult(cx, type, index);
  const { b } = cx;
  const { opcode, sources, result } = cx.inst;
  if (sources[0].type.bits !== 2 * type.bits) noWay();
  const halves = b.unmerge(type, sources[0]);
  if (opcode === 'G_CTPOP') {
    const [low, high] = halves.map((half) => b.op(opcode, result.type, half));
    b.op('G_ADD', result, high, low);
    return;
  }
  const [near, far] = opcode.startsWith('G_CTLZ') ? halves.toReversed() : halves;
  const isEmpty = b.compare('eq', near, b.constant(type, 0));
  const beyond = b.binary('G_ADD', b.op(opcode, result.type, far), type.bits);
  const within = b.op(`${opcode.slice(0, 6)}_ZERO_UNDEF`, result.type, near);
  b.select(isEmpty, beyond, within, result);
};

const signExtensionInPlace: Resizer = (cx, type) => {
  const { inst, b } = cx;
  const kept = Number(inst.number);
  if (kept < type.bits) {
    convertSources(cx, [0], (source) => b.op('G_TRUNC', type, source));
    convertResult(cx, type, (old, result) => b.op('G_SEXT', old, result));
    return;
  }
  requireEvenPieces(cx, type);
  const pieces = [...b.split(type, inst.sources[0])];
  const toSign = b.constant(type, type.bits - 1);
  const top = Math.ceil(kept / type.bits) - 1;
  if (kept % type.bits !== 0) {
    pieces[top] = b.op('G_SEXT_INREG', type, pieces[top], immediate(kept % type.bits));
  }
  if (top + 1 < pieces.length) pieces.fill(b.binary('G_ASHR', pieces[top], toSign), top + 1);
  b.merge(inst.result, pieces);
};

const reversal: Resizer = (cx, type) => {
  const { inst, b } = cx;
  requireEvenPieces(cx, type);
  const pieces = b.split(type, inst.sources[0]).toReversed();
  const reversed = pieces.map((piece) => b.op(inst.opcode, type, piece));
  b.merge(inst.result, reversed);
};

/** An exponent too large for the narrow type overflows just as its limit does. */
const exponent: Resizer = (cx, type) => {
  const { b } = cx;
  convertSources(cx, [1], (wide) => {
    const raised = b.binary('G_SMAX', wide, toSigned(signedMin(type.bits), type.bits));
    return b.op('G_TRUNC', type, b.binary('G_SMIN', raised, signedMax(type.bits)));
  });
};

export const NARROW = byOpcode<Resizer>({
  'AND OR XOR SELECT': piecewise,
  'ADD SUB UADDO USUBO UADDE USUBE SADDE SSUBE': sum,
  'MUL UMULH'(cx, type) {
    requireEvenPieces(cx, type);
    narrowProduct(cx, type);
  },
  'SHL LSHR ASHR'(cx, type, index) {
    if (index === 0) narrowShift(cx, type);
    else truncateSource(1)(cx, type, index);
  },
  CONSTANT: constant,
  IMPLICIT_DEF: undefinedValue,
  ANYEXT: extension('G_ANYEXT'),
  ZEXT: extension('G_ZEXT'),
  SEXT: extension('G_SEXT'),
  SEXT_INREG: signExtensionInPlace,
  ICMP: comparison,
  'CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF CTPOP': count,
  'BSWAP BITREVERSE': reversal,
  INTTOPTR: truncateSource(0),
  'PTR_ADD PTRMASK': truncateSource(1),
  PTRTOINT: extendResult,
  'LOAD ZEXTLOAD SEXTLOAD STORE': narrowAccess,
  'FLDEXP STRICT_FLDEXP': exponent,
  FPEXT(cx, type) {
    convertResult(cx, type, (old, result) => cx.b.op('G_FPEXT', old, result));
  },
  // Every half that is an integer fits 32 bits.
  'FPTOSI FPTOUI'(cx, type) {
    const how = cx.inst.opcode === 'G_FPTOSI' ? 'G_SEXT' : 'G_ZEXT';
    convertResult(cx, type, (old, result) => cx.b.op(how, old, result));
  },
  FREEZE(cx, type) {
    const { inst, b } = cx;
    requireEvenPieces(cx, type);
    const pieces = b.unmerge(type, inst.sources[0]).map((piece) => b.op('G_FREEZE', type, piece));
    b.merge(inst.result, pieces);
  },
  PHI(cx, type) {
    const { inst, b } = cx;
    requireEvenPieces(cx, type);
    const pieces = splitPhi(cx, (source) => b.split(type, source));
    b.merge(inst.result, pieces);
  },
});
