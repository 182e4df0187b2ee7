/** Builds a random chain of artifacts, copies, arithmetic and accesses from a list of numbers. */
import { pointer, scalar, vector, type LowLevelType } from '../../../src/mir/types';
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
  USUBSAT SSUBSAT ROTL ROTR UDIV SDIV UREM SREM`);
const SHIFTS = opcodes('SHL LSHR ASHR USHLSAT SSHLSAT');
const CHECKED = opcodes('UADDO USUBO SADDO SSUBO UMULO SMULO UADDE USUBE SADDE SSUBE');

const REDUCTIONS = opcodes('ADD MUL AND XOR SMIN UMAX').map((name) =>
  name.replace('_', '_VECREDUCE_'),
);
const SPACES = [pointer(0, 64), pointer(1, 64), pointer(3, 32), pointer(5, 32)];
const s32 = scalar(32);

export type Theme = 'integers' | 'lanes' | 'memory';

/** Every other link is of the theme. */
export function chainOf(choices: readonly number[], length: number, theme: Theme = 'integers') {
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

  const index = (type: LowLevelType) =>
    below(2)
      ? define(s32, 'G_CONSTANT', `i32 ${below(type.lanes)}`)
      : define(s32, 'G_ZEXT', input(scalar(type.lanes > 2 ? 2 : 1)));
  const laneLinks: typeof links = [
    (value, type) =>
      type.isVector && define(type.element, 'G_EXTRACT_VECTOR_ELT', value, index(type)),
    (value, type) =>
      type.isVector && define(type, 'G_INSERT_VECTOR_ELT', value, input(type.element), index(type)),
    (value, type) => type.isVector && define(type.element, pick(REDUCTIONS), value),
    (value, type) => {
      const mask = Array.from({ length: 2 + below(3) }, () =>
        below(6) ? below(2 * type.lanes) : 'undef',
      );
      const shuffled = type.withLanes(mask.length);
      return (
        type.isVector &&
        define(shuffled, 'G_SHUFFLE_VECTOR', value, input(type), `shufflemask(${mask.join()})`)
      );
    },
    (value, type) => {
      const [quotient, remainder] = defineAll(
        [type, type],
        pick(['G_SDIVREM', 'G_UDIVREM']),
        value,
        input(type),
      );
      output(remainder);
      return quotient;
    },
  ];

  /** Places are close together, so that accesses overlap. None is aligned better than it says. */
  const space = pick(SPACES);
  function place(align = pick([1, 2, 4, 8, 16]), start = 0) {
    const address = define(scalar(space.bits), 'G_CONSTANT', `i${space.bits} ${start + align}`);
    const access = (kind: string, { text }: LowLevelType) =>
      `(${kind} (${text}), align ${align}, addrspace ${space.addressSpace})`;
    return { address: define(space, 'G_INTTOPTR', address).name, access };
  }
  function store(value: Value, inMemory = value.type) {
    const { address, access } = place();
    lines.push(`G_STORE ${value.name}, ${address} :: ${access('store', inMemory)}`);
  }
  function load(type: LowLevelType, opcode = 'G_LOAD', inMemory = type) {
    const { address, access } = place();
    return define(type, opcode, `${address} :: ${access('load', inMemory)}`);
  }
  const BYTES = TYPES.filter(({ bits }) => bits % 8 === 0);
  const memoryLinks: typeof links = [
    (value) => (store(value), load(pick(BYTES))),
    (value, type) => {
      const narrow = scalar(pick([8, 16, 24, 32, 48]));
      if (!type.isScalar || narrow.bits >= type.bits) return false;
      store(value, narrow);
      return load(type, pick(['G_LOAD', 'G_ZEXTLOAD', 'G_SEXTLOAD']), narrow);
    },
    (value) => {
      store(value);
      const [opcode, byte] = [pick(['G_MEMCPY', 'G_MEMMOVE', 'G_MEMSET']), scalar(8)];
      const [to, from] = [place(undefined, opcode === 'G_MEMCPY' ? 64 : 0), place()];
      const size = define(scalar(space.bits), 'G_CONSTANT', `i${space.bits} ${below(24)}`);
      const [source, reading] =
        opcode === 'G_MEMSET'
          ? [input(byte).name, '']
          : [from.address, `, ${from.access('load', byte)}`];
      lines.push(
        `${opcode} ${to.address}, ${source}, ${size.name}, 0 :: ${to.access('store', byte)}${reading}`,
      );
      return load(pick(BYTES));
    },
    (value, type) => {
      if (![s32, scalar(64)].includes(type) || space.addressSpace === 5) return false;
      const { address, access } = place(8);
      if (below(2)) lines.push(`G_STORE ${value.name}, ${address} :: ${access('store', type)}`);
      const rest = `${input(type).name} :: ${access('load store seq_cst seq_cst', type)}`;
      const [old, success] = defineAll(
        [type, scalar(1)],
        'G_ATOMIC_CMPXCHG_WITH_SUCCESS',
        address,
        value,
        rest,
      );
      output(success);
      return old;
    },
  ];

  const themed = { integers: links, lanes: laneLinks, memory: memoryLinks }[theme];
  let value = input(pick(theme === 'lanes' ? VECTORS : TYPES));
  for (let link = 0; link < length; link++) {
    value = pick(link % 2 === 0 ? themed : links)(value, value.type) || value;
  }
  output(value);
  return fileOf(lines);
}
