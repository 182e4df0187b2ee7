/** Builds a random chain of artifacts, copies and arithmetic from a list of numbers. */
import { scalar, vector, type LowLevelType } from '../../../src/mir/types';
import { fileOf } from './machine';

interface Value {
  readonly name: string;
  readonly type: LowLevelType;
}

const SCALARS = [1, 7, 8, 16, 17, 24, 32, 48, 64, 96, 128, 256].map(scalar);
const VECTORS = [8, 16, 32, 64].flatMap((bits) => [2, 3, 4].map((n) => vector(n, scalar(bits))));
const TYPES = [...SCALARS, ...VECTORS];
const EXTENSIONS = ['G_ANYEXT', 'G_ZEXT', 'G_SEXT'];

const opcodes = (names: string) => names.split(/\s+/).map((name) => `G_${name}`);
const UNARY = opcodes('ABS FREEZE BITREVERSE CTPOP CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF');
const BINARY = opcodes(`ADD SUB MUL AND OR XOR SMIN SMAX UMIN UMAX UMULH SMULH UADDSAT SADDSAT
  USUBSAT SSUBSAT ROTL ROTR UDIV`);
const SHIFTS = opcodes('SHL LSHR ASHR USHLSAT SSHLSAT');
const CHECKED = opcodes('UADDO USUBO SADDO SSUBO UMULO SMULO UADDE USUBE SADDE SSUBE');

export function chainOf(choices: readonly number[], length: number) {
  const lines: string[] = [];
  let [taken, registers, inputs] = [0, 0, 0];
  const below = (limit: number) => (choices[taken++ % choices.length] + taken) % limit;
  const pick = <T>(items: readonly T[]) => items[below(items.length)];

  function defineAll(
    types: LowLevelType[],
    opcode: string,
    ...operands: (Value | string | number)[]
  ) {
    const values = types.map((type): Value => ({ name: `%${registers++}`, type }));
    const results = values.map(({ name, type }) => `${name}:_(${type.text})`);
    const words = operands.map((each) => (typeof each === 'object' ? each.name : each));
    lines.push(`${results.join(', ')} = ${opcode} ${words.join(', ')}`);
    return values;
  }
  const define = (type: LowLevelType, opcode: string, ...operands: (Value | string | number)[]) =>
    defineAll([type], opcode, ...operands)[0];
  const several = (count: number, type: LowLevelType) =>
    Array.from({ length: count }, () => input(type));
  const inWords = (type: LowLevelType) =>
    type.withElementBits(Math.ceil(type.element.bits / 32) * 32);

  function input(type: LowLevelType): Value {
    const kind = below(12);
    if (kind === 0) return define(type, 'G_IMPLICIT_DEF');
    if (kind < 3 && type.isVector) {
      return define(type, 'G_BUILD_VECTOR', ...several(type.lanes, type.element));
    }
    if (kind < 3) return define(type, 'G_CONSTANT', `i${type.bits} ${below(2 * type.bits) - 1}`);
    const wide = inWords(type);
    const names = Array.from({ length: wide.bits / 32 }, (_, index) => `vgpr${inputs + index}`);
    inputs = (inputs + names.length) % 128;
    const copy = define(wide, 'COPY', `$${names.join('_')}`);
    return wide === type ? copy : define(type, 'G_TRUNC', copy);
  }

  function output(value: Value) {
    const wide = inWords(value.type);
    const { name } = wide === value.type ? value : define(wide, pick(EXTENSIONS), value);
    lines.push(`S_NOP 0, implicit ${name}`);
  }

  /** Each gives the next link, or nothing if it does not suit the type. */
  const links: ((value: Value, type: LowLevelType) => Value | false)[] = [
    (value, type) => define(type, 'COPY', value),
    (value, type) => define(type, pick(UNARY), value),
    (value, type) => type.element.bits % 16 === 0 && define(type, 'G_BSWAP', value),
    (value, type) => define(type, pick(BINARY), value, input(type)),
    (value, type) => define(type, pick(['G_FSHL', 'G_FSHR']), value, ...several(2, type)),
    (value, type) => {
      const low = type.withElementBits(Math.max(1, Math.floor(Math.log2(type.element.bits))));
      const amount = low === type ? input(type) : define(type, 'G_ZEXT', input(low));
      return define(type, pick(SHIFTS), value, amount);
    },
    (value, type) => {
      const [opcode, flag] = [pick(CHECKED), type.withElementBits(1)];
      const carry = several(opcode.endsWith('E') ? 1 : 0, flag);
      const [result, overflow] = defineAll([type, flag], opcode, value, input(type), ...carry);
      output(overflow);
      return result;
    },
    (value, type) => {
      const predicate = `intpred(${pick(['eq', 'ne', 'slt', 'sge', 'ule', 'ugt'])})`;
      const test = define(type.withElementBits(1), 'G_ICMP', predicate, value, input(type));
      return define(type, 'G_SELECT', test, value, input(type));
    },
    (value, { element: { bits } }) => {
      return bits > 1 && define(value.type, 'G_SEXT_INREG', value, 1 + below(bits - 1));
    },
    (value, type) => {
      const other = type.withElementBits(pick(type.isVector ? VECTORS : SCALARS).element.bits);
      const opcode = other.bits < type.bits ? 'G_TRUNC' : pick(EXTENSIONS);
      return other !== type && define(other, opcode, value);
    },
    (value, type) => {
      const others = TYPES.filter((other) => other.bits === type.bits && other !== type);
      return others.length > 0 && define(pick(others), 'G_BITCAST', value);
    },
    (value, type) => {
      const count = pick([2, 2, 3, 4]);
      if ((type.isVector ? type.lanes : type.bits) % count !== 0) return false;
      const part = type.isVector ? type.withLanes(type.lanes / count) : scalar(type.bits / count);
      const parts = defineAll(Array(count).fill(part), 'G_UNMERGE_VALUES', value);
      if (below(2)) output(pick(parts));
      return below(2) ? pick(parts) : define(part, 'COPY', pick(parts));
    },
    (value, type) => {
      const count = pick([2, 2, 3, 4]);
      const long = type.withLanes(type.lanes * count);
      const whole = VECTORS.includes(long) ? long : scalar(type.bits * count);
      if (whole.bits > 256 || (type.isVector && !whole.isVector)) return false;
      const forVectors = type.isVector ? 'G_CONCAT_VECTORS' : 'G_BUILD_VECTOR';
      const parts = several(count - 1, type).toSpliced(below(count), 0, value);
      return define(whole, whole.isVector ? forVectors : 'G_MERGE_VALUES', ...parts);
    },
    (value, type) => {
      const part = type.isVector ? type.element : pick(SCALARS);
      if (part.bits >= type.bits) return false;
      const offset = type.isVector
        ? part.bits * below(type.lanes)
        : below(type.bits - part.bits + 1);
      if (below(2)) return define(part, 'G_EXTRACT', value, offset);
      return define(type, 'G_INSERT', value, input(part), offset);
    },
  ];

  let value = input(pick(TYPES));
  for (let link = 0; link < length; link++) value = pick(links)(value, value.type) || value;
  output(value);
  return fileOf(lines);
}
