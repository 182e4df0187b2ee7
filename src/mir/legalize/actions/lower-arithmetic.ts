/** Lowers arithmetic that the target lacks to arithmetic that is more basic. */
import { signedMax, signedMin } from '../../../core/numeric/integer';
import type { Register } from '../../instruction';
import { byOpcode } from '../../opcodes';
import type { Context, Expansion } from './action';

const isSigned = ({ inst }: Context): boolean => inst.opcode[2] === 'S';

/** All ones if `value` is negative, else zero. */
function signOf({ b }: Context, value: Register): Register {
  return b.binary('G_ASHR', value, value.type.element.bits - 1);
}

const extreme: Expansion = ({ inst: { opcode, sources, result }, b }) => {
  const [x, y] = sources;
  const predicate = opcode[2].toLowerCase() + (opcode.endsWith('MIN') ? 'lt' : 'gt');
  b.select(b.compare(predicate, x, y), x, y, result);
  return 'a comparison and a select';
};

const absolute: Expansion = (cx) => {
  const { inst, b } = cx;
  const sign = signOf(cx, inst.sources[0]);
  b.op('G_XOR', inst.result, b.binary('G_ADD', inst.sources[0], sign), sign);
  return '(x + sign) xor sign';
};

const signExtensionInPlace: Expansion = ({ inst: { result, sources, number }, b }) => {
  const extra = b.constant(result.type, result.type.element.bits - Number(number));
  const raised = b.op('G_SHL', b.register(result.type), sources[0], extra);
  b.op('G_ASHR', result, raised, extra);
  return 'a shift left and an arithmetic shift back';
};

const swapOuterBytes: Expansion = ({ inst: { result, sources }, b }) => {
  const distance = b.constant(result.type, 8 * (Math.ceil(result.type.element.bits / 8) - 1));
  const up = b.binary('G_SHL', sources[0], distance);
  b.op('G_OR', result, b.binary('G_LSHR', sources[0], distance), up);
  return 'two shifts and an or';
};

const highProduct: Expansion = (cx) => {
  const { inst, b } = cx;
  const { type } = inst.result;
  const wide = type.withElementBits(2 * type.element.bits);
  const [x, y] = inst.sources.map((each) => b.op(isSigned(cx) ? 'G_SEXT' : 'G_ZEXT', wide, each));
  const product = b.binary('G_MUL', x, y);
  const high = b.binary(isSigned(cx) ? 'G_ASHR' : 'G_LSHR', product, type.element.bits);
  b.op('G_TRUNC', inst.result, high);
  return 'the top half of a product twice as wide';
};

const productWithOverflow: Expansion = (cx) => {
  const { inst, b } = cx;
  const [[x, y], [result, overflow]] = [inst.sources, inst.results];
  const high = b.binary(isSigned(cx) ? 'G_SMULH' : 'G_UMULH', x, y);
  const zero = b.constant(result.type, 0);
  b.insert('G_MUL', [result], inst.operands);
  b.compare('ne', high, isSigned(cx) ? signOf(cx, result) : zero, overflow);
  return 'a product, and a check of its top half';
};

/** Adding a negative number must make the result smaller, and adding any other must not. */
const signedSumWithOverflow: Expansion = ({ inst, b }) => {
  const [[x, y], [result, overflow]] = [inst.sources, inst.results];
  const adds = inst.opcode === 'G_SADDO';
  const sum = b.op(adds ? 'G_ADD' : 'G_SUB', b.register(result.type), x, y);
  const zero = b.constant(result.type, 0);
  const shrank = b.compare('slt', sum, x, overflow.type);
  b.op('G_XOR', overflow, b.compare(adds ? 'slt' : 'sgt', y, zero, overflow.type), shrank);
  b.op('COPY', result, sum);
  return 'plain arithmetic, and a check that the result moved the right way';
};

/** The second operand, limited to what can be added or subtracted without overflow. */
function safeOperand(cx: Context, adds: boolean): Register {
  const { inst, b } = cx;
  const [x, y] = inst.sources;
  if (!isSigned(cx)) return b.binary('G_UMIN', adds ? b.binary('G_XOR', x, -1) : x, y);
  const { bits } = x.type.element;
  const [most, least] = [b.constant(x.type, signedMax(bits)), b.constant(x.type, signedMin(bits))];
  const pivot = b.constant(x.type, adds ? 0 : -1);
  const room = (opcode: string, limit: Register): Register => {
    const start = b.binary(opcode, x, pivot);
    return adds ? b.binary('G_SUB', limit, start) : b.binary('G_SUB', start, limit);
  };
  const bounds = [room('G_SMAX', most), room('G_SMIN', least)];
  const [low, high] = adds ? bounds.toReversed() : bounds;
  return b.binary('G_SMIN', b.binary('G_SMAX', low, y), high);
}

const saturatingSum: Expansion = (cx) => {
  const { inst, b, rules } = cx;
  const { opcode, result, sources } = inst;
  const { type } = result;
  const adds = opcode.includes('ADD');
  if (rules.isLegal('G_UMIN', type)) {
    b.op(adds ? 'G_ADD' : 'G_SUB', result, sources[0], safeOperand(cx, adds));
    return 'plain arithmetic on an operand that is limited first';
  }
  const checked = opcode.replace('SAT', 'O');
  const [sum, overflow] = b.build(checked, [type, type.withElementBits(1)], sources);
  const limit = isSigned(cx)
    ? b.binary('G_ADD', signOf(cx, sum), signedMin(type.element.bits))
    : b.constant(type, adds ? -1 : 0);
  b.select(overflow, limit, sum, result);
  return `${checked}, and a select of the limit if it overflows`;
};

const saturatingShift: Expansion = (cx) => {
  const { inst, b } = cx;
  const [x, amount] = inst.sources;
  const shifted = b.binary('G_SHL', x, amount);
  const restored = b.binary(isSigned(cx) ? 'G_ASHR' : 'G_LSHR', shifted, amount);
  let limit: Register;
  if (isSigned(cx)) {
    const { bits } = x.type.element;
    const [least, most] = [signedMin(bits), signedMax(bits)].map((end) => b.constant(x.type, end));
    limit = b.select(b.compare('slt', x, b.constant(x.type, 0)), least, most);
  } else limit = b.constant(x.type, -1);
  b.select(b.compare('ne', x, restored), limit, shifted, inst.result);
  return 'a shift, and a select of the limit if shifting back gives another value';
};

const exchangeWithSuccess: Expansion = ({ inst: { results, sources, memory }, b }) => {
  const [old, success] = results;
  const exchange = b.insert('G_ATOMIC_CMPXCHG', [old.type], sources);
  exchange.memory = memory;
  b.compare('eq', exchange.result, sources[1], success);
  b.op('COPY', old, exchange.result);
  return 'a G_ATOMIC_CMPXCHG, and a comparison of what it found';
};

export const LOWER_ARITHMETIC = byOpcode<Expansion>({
  'SMIN SMAX UMIN UMAX': extreme,
  ABS: absolute,
  ATOMIC_CMPXCHG_WITH_SUCCESS: exchangeWithSuccess,
  SEXT_INREG: signExtensionInPlace,
  BSWAP: swapOuterBytes,
  'UMULH SMULH': highProduct,
  'UMULO SMULO': productWithOverflow,
  'SADDO SSUBO': signedSumWithOverflow,
  'UADDSAT USUBSAT SADDSAT SSUBSAT': saturatingSum,
  'USHLSAT SSHLSAT': saturatingShift,
});
