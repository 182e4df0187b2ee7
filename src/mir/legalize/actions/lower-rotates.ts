/**
 * Lowers rotates and funnel shifts. Their amount counts modulo the width, while a plain shift by
 * the whole width is undefined. So a shift by `width - n` is made as one by 1 and one by the rest.
 */
import type { Register } from '../../instruction';
import { byOpcode } from '../../opcodes';
import { throughCopies } from '../copies';
import { isPowerOfTwo } from '../sizes';
import type { Context, Expansion } from './action';

/** Whether every lane is undefined, or a constant that is no multiple of `width`. */
function isNeverWhole(amount: Register, width: number): boolean {
  const { definition } = throughCopies(amount);
  const lanes = definition?.opcode === 'G_BUILD_VECTOR' ? definition.sources : [amount];
  return lanes.every((lane) => {
    const inst = throughCopies(lane).definition;
    if (inst?.opcode === 'G_IMPLICIT_DEF') return true;
    return inst?.opcode === 'G_CONSTANT' && inst.number % BigInt(width) !== 0n;
  });
}

function funnelTheOtherWay({ inst, b }: Context, opposite: string): void {
  const { result } = inst;
  const [high, low, amount] = inst.sources;
  if (isNeverWhole(amount, result.type.element.bits)) {
    b.op(opposite, result, high, low, b.binary('G_SUB', b.constant(amount.type, 0), amount));
    return;
  }
  const one = b.constant(amount.type, 1);
  const middle = b.op(opposite, result.type, high, low, one);
  const pair =
    opposite === 'G_FSHR'
      ? [b.binary('G_LSHR', high, one), middle]
      : [middle, b.binary('G_SHL', low, one)];
  b.op(opposite, result, ...pair, b.binary('G_XOR', amount, -1));
}

function funnelWithShifts({ inst, b }: Context): void {
  const [high, low, amount] = inst.sources;
  const width = high.type.element.bits;
  const isLeft = inst.opcode === 'G_FSHL';
  let near: Register;
  let far: Register[];
  if (isNeverWhole(amount, width)) {
    const whole = b.constant(amount.type, width);
    near = b.binary('G_UREM', amount, whole);
    far = [b.binary('G_SUB', whole, near)];
  } else {
    const mask = b.constant(amount.type, width - 1);
    near = isPowerOfTwo(width)
      ? b.binary('G_AND', amount, mask)
      : b.binary('G_UREM', amount, width);
    const rest = isPowerOfTwo(width)
      ? b.binary('G_AND', b.binary('G_XOR', amount, -1), mask)
      : b.binary('G_SUB', mask, near);
    far = [b.constant(amount.type, 1), rest];
  }
  const up = (isLeft ? [near] : far).reduce((value, by) => b.binary('G_SHL', value, by), high);
  const down = (isLeft ? far : [near]).reduce((value, by) => b.binary('G_LSHR', value, by), low);
  b.build('G_OR', [inst.result], [up, down], ['disjoint']);
}

const funnel: Expansion = (cx) => {
  const { opcode, result, sources } = cx.inst;
  const opposite = opcode === 'G_FSHL' ? 'G_FSHR' : 'G_FSHL';
  const { action } = cx.rules.decide(opposite, [result.type, sources[2].type]);
  if (action === 'lower' || !isPowerOfTwo(result.type.element.bits)) {
    funnelWithShifts(cx);
    return 'shifts and an or';
  }
  funnelTheOtherWay(cx, opposite);
  return `${opposite} by the opposite amount`;
};

const rotate: Expansion = ({ inst, b, rules }) => {
  const { result } = inst;
  const [value, amount] = inst.sources;
  const width = value.type.element.bits;
  const isLeft = inst.opcode === 'G_ROTL';
  const [same, opposite] = isLeft ? ['G_FSHL', 'G_FSHR'] : ['G_FSHR', 'G_FSHL'];
  if (rules.isLegal(same, value.type, amount.type)) {
    b.op(same, result, value, value, amount);
    return `${same} of the value with itself`;
  }
  const zero = b.constant(amount.type, 0);
  if (isPowerOfTwo(width) && rules.isLegal(opposite, value.type, amount.type)) {
    b.op(opposite, result, value, value, b.binary('G_SUB', zero, amount));
    return `${opposite} of the value with itself, by the negated amount`;
  }
  const [onward, backward] = isLeft ? ['G_SHL', 'G_LSHR'] : ['G_LSHR', 'G_SHL'];
  const join = (...parts: Register[]): unknown => b.build('G_OR', [result], parts, ['disjoint']);
  const mask = b.constant(amount.type, width - 1);
  if (isPowerOfTwo(width)) {
    const negated = b.binary('G_SUB', zero, amount);
    const kept = b.binary(onward, value, b.binary('G_AND', amount, mask));
    join(kept, b.binary(backward, value, b.binary('G_AND', negated, mask)));
  } else {
    const near = b.binary('G_UREM', amount, width);
    const kept = b.binary(onward, value, near);
    const rest = b.binary('G_SUB', mask, near);
    const started = b.binary(backward, value, b.constant(amount.type, 1));
    join(kept, b.binary(backward, started, rest));
  }
  return 'shifts and an or';
};

export const LOWER_ROTATES = byOpcode<Expansion>({ 'FSHL FSHR': funnel, 'ROTL ROTR': rotate });
