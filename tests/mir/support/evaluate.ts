/** The meaning of generic instructions, written apart from the legalizer so as to check it. */
import type { MachineFunction } from '../../../src/mir/function';
import type { Instruction, Register } from '../../../src/mir/instruction';
import { shuffleMask } from '../../../src/mir/shuffle-mask';
import { anything, exactly, joined, lanesOf, ones, slice, type Bits } from './bits';
import { computeFloats } from './floats';
import { Memory } from './memory';

const nameOf = ({ opcode, intrinsic }: Instruction) =>
  intrinsic ? `INTRINSIC ${intrinsic.replace('llvm.amdgcn.', '')}` : opcode.slice(2);

const STACK = 1n << 20n;
const APERTURES: Record<string, bigint> = {
  src_shared_base: 0x7n << 48n,
  src_private_base: 0x9n << 48n,
};

/** Between the flat space and local or private memory, where null is -1. */
function castAddress({ result, sources }: Instruction, address: bigint) {
  if (result.type.bits === 32) return address === 0n ? -1n : address;
  const window = sources[0].type.addressSpace === 3 ? 'src_shared_base' : 'src_private_base';
  return address === ones(32) ? 0n : APERTURES[window] | address;
}

/** One lane of each result, or `undefined` for poison. `width` is that of the first operand. */
function compute(
  inst: Instruction,
  [a, b, c]: bigint[],
  width: number,
): (bigint | boolean | undefined)[] {
  const size = BigInt(width);
  const [x, y] = [a, b ?? 0n].map((each) => BigInt.asIntN(width, each));
  const binary = a.toString(2).padStart(width, '0');
  const unsigned = (exact: bigint) => [exact, exact !== BigInt.asUintN(width, exact)];
  const signed = (exact: bigint) => [exact, exact !== BigInt.asIntN(width, exact)];
  const clamp = (exact: bigint, low: bigint, high: bigint) =>
    exact < low ? low : exact > high ? high : exact;
  const limitU = (exact: bigint) => clamp(exact, 0n, ones(width));
  const limitS = (exact: bigint) => clamp(exact, ~ones(width - 1), ones(width - 1));
  const shift = (result: () => bigint) => [b < size ? result() : undefined];
  const overflows = y === -1n && x === ~ones(width - 1);
  const leading = BigInt(binary.search(/1|$/));
  const trailing = BigInt(width - 1 - binary.lastIndexOf('1'));
  const meanings: Record<string, () => (bigint | boolean | undefined)[]> = {
    ADD: () => [a + b],
    SUB: () => [a - b],
    MUL: () => [a * b],
    UDIV: () => [b === 0n ? undefined : a / b],
    UREM: () => [b === 0n ? undefined : a % b],
    SDIV: () => [y === 0n || overflows ? undefined : x / y],
    SREM: () => [y === 0n || overflows ? undefined : x % y],
    UDIVREM: () => (b === 0n ? [] : [a / b, a % b]),
    SDIVREM: () => (y === 0n || overflows ? [] : [x / y, x % y]),
    PTR_ADD: () => [a + b],
    ADDRSPACE_CAST: () => [castAddress(inst, a)],
    ASSERT_ZEXT: () => [a >> inst.number === 0n ? a : undefined],
    'INTRINSIC sffbh': () => [
      x === 0n || x === -1n ? -1n : BigInt(binary.search(x < 0n ? /0/ : /1/)),
    ],
    'INTRINSIC ubfe': () => [(a >> b) & ones(Number(c))],
    AND: () => [a & b],
    OR: () => [a | b],
    XOR: () => [a ^ b],
    UMULH: () => [(a * b) >> size],
    SMULH: () => [(x * y) >> size],
    UMIN: () => [a < b ? a : b],
    UMAX: () => [a > b ? a : b],
    SMIN: () => [x < y ? x : y],
    SMAX: () => [x > y ? x : y],
    ABS: () => [x < 0n ? -x : x],
    SHL: () => shift(() => a << b),
    LSHR: () => shift(() => a >> b),
    ASHR: () => shift(() => x >> b),
    USHLSAT: () => shift(() => limitU(a << b)),
    SSHLSAT: () => shift(() => limitS(x << b)),
    ROTL: () => [(((a << size) | a) << (b % size)) >> size],
    ROTR: () => [((a << size) | a) >> (b % size)],
    FSHL: () => [(((a << size) | b) << (c % size)) >> size],
    FSHR: () => [((a << size) | b) >> (c % size)],
    UADDO: () => unsigned(a + b),
    USUBO: () => unsigned(a - b),
    UMULO: () => unsigned(a * b),
    UADDE: () => unsigned(a + b + c),
    USUBE: () => unsigned(a - b - c),
    SADDO: () => signed(x + y),
    SSUBO: () => signed(x - y),
    SMULO: () => signed(x * y),
    SADDE: () => signed(x + y + c),
    SSUBE: () => signed(x - y - c),
    UADDSAT: () => [limitU(a + b)],
    USUBSAT: () => [limitU(a - b)],
    SADDSAT: () => [limitS(x + y)],
    SSUBSAT: () => [limitS(x - y)],
    SEXT_INREG: () => [BigInt.asIntN(Number(inst.number), a)],
    CTPOP: () => [BigInt(binary.replaceAll('0', '').length)],
    CTLZ: () => [leading],
    CTTZ: () => [trailing],
    CTLZ_ZERO_UNDEF: () => [a === 0n ? undefined : leading],
    CTTZ_ZERO_UNDEF: () => [a === 0n ? undefined : trailing],
    AMDGPU_FFBH_U32: () => [a === 0n ? -1n : leading],
    AMDGPU_FFBL_B32: () => [a === 0n ? -1n : trailing],
    AMDGPU_MAD_U64_U32: () => [a * b + c, a * b + c > ones(64)],
    BITREVERSE: () => [BigInt(`0b${binary.split('').reverse().join('')}`)],
    BSWAP: () => [BigInt(`0b${binary.match(/.{8}/g)?.reverse().join('')}`)],
    ICMP() {
      const { predicate } = inst;
      const [left, right] = predicate.startsWith('s') ? [x, y] : [a, b];
      if (left === right) return [/eq|[lg]e/.test(predicate)];
      return [predicate === 'ne' || predicate.includes(left < right ? 'l' : 'g')];
    },
  };
  return meanings[nameOf(inst)]();
}

function runLane(inst: Instruction, inputs: readonly Bits[]): Bits[] {
  const to = inst.result.type.element.bits;
  const from = inst.sources[0].type.element.bits;
  const [first] = inputs;
  switch (inst.opcode) {
    case 'G_TRUNC':
    case 'G_ZEXT':
    case 'G_FREEZE':
    case 'G_PTRTOINT':
    case 'G_INTTOPTR':
      return [slice(first, 0, to)];
    case 'G_ANYEXT':
      return [slice(joined([first, anything(to)], from), 0, to)];
    case 'G_SEXT': {
      const extend = (bits: bigint) => BigInt.asIntN(from, bits) & ones(to);
      return [{ value: extend(first.value), open: extend(first.open) }];
    }
    case 'G_SELECT': {
      const chosen = inputs[first.value ? 1 : 2];
      return [first.open ? { ...chosen, open: ones(to) } : chosen];
    }
  }
  const values = inputs.map(({ value }) => value);
  const isOpen = inputs.some(({ open }) => open !== 0n);
  const floats = computeFloats(nameOf(inst), inst, values);
  if (floats) {
    return floats.map((bits, index) =>
      isOpen ? { ...bits, open: ones(inst.results[index].type.element.bits) } : bits,
    );
  }
  const results = compute(inst, values, from);
  return inst.results.map(({ type: { element } }, index) => {
    const result = results[index];
    if (result === undefined) return anything(element.bits);
    return { value: BigInt(result) & ones(element.bits), open: isOpen ? ones(element.bits) : 0n };
  });
}

function reduce(inst: Instruction, vector: Bits) {
  const step = Object.create(inst, {
    opcode: { value: inst.opcode.replace('VECREDUCE_', '') },
  }) as Instruction;
  return lanesOf(vector, inst.sources[0].type).reduce((x, y) => runLane(step, [x, y])[0]);
}

function run(inst: Instruction, inputs: readonly Bits[]): Bits[] {
  const { type } = inst.result;
  if (inst.opcode.startsWith('G_VECREDUCE_')) return [reduce(inst, inputs[0])];
  switch (inst.opcode) {
    case 'COPY':
    case 'G_BITCAST':
      return [inputs[0]];
    case 'G_IMPLICIT_DEF':
      return [anything(type.bits)];
    case 'G_FRAME_INDEX':
      return [exactly(STACK + (BigInt(inst.symbol.replace('%stack.', '')) << 12n))];
    case 'G_CONSTANT':
    case 'G_FCONSTANT':
      return [{ value: inst.number, open: 0n }];
    case 'G_EXTRACT_VECTOR_ELT':
    case 'G_INSERT_VECTOR_ELT': {
      const [lanes, index] = [lanesOf(inputs[0], inst.sources[0].type), inputs[inputs.length - 1]];
      if (index.value >= lanes.length) return [anything(type.bits)];
      const at = Number(index.value);
      const bits = type.isVector ? joined(lanes.with(at, inputs[1]), type.element.bits) : lanes[at];
      return [index.open ? { ...bits, open: ones(type.bits) } : bits];
    }
    case 'G_SHUFFLE_VECTOR': {
      const lanes = inputs.flatMap((input) => lanesOf(input, inst.sources[0].type));
      const { bits } = type.element;
      return [
        joined(
          shuffleMask(inst).map((at) => (at === undefined ? anything(bits) : lanes[at])),
          bits,
        ),
      ];
    }
    case 'G_MERGE_VALUES':
    case 'G_BUILD_VECTOR':
    case 'G_CONCAT_VECTORS':
      return [joined(inputs, inst.sources[0].type.bits)];
    case 'G_UNMERGE_VALUES':
      return inst.results.map((_, index) => slice(inputs[0], index * type.bits, type.bits));
    case 'G_EXTRACT':
      return [slice(inputs[0], Number(inst.number), type.bits)];
    case 'G_INSERT': {
      const hole = ~(ones(inst.sources[1].type.bits) << inst.number);
      const insert = (key: keyof Bits) => (inputs[0][key] & hole) | (inputs[1][key] << inst.number);
      return [{ value: insert('value'), open: insert('open') }];
    }
  }
  const lanes = Array.from({ length: type.lanes }, (_, lane) => {
    const own = inst.sources.map(({ type: { isVector, element } }, index) => {
      return slice(inputs[index], isVector ? lane * element.bits : 0, element.bits);
    });
    return runLane(inst, own);
  });
  return inst.results.map((result, index) => {
    const own = lanes.map((lane) => lane[index]);
    return joined(own, result.type.element.bits);
  });
}

/**
 * Runs a function of one block. `$vgprN` holds `inputs[N]`. Gives the values that leave, and the
 * bytes that it wrote.
 */
export function evaluate(fn: MachineFunction, inputs: readonly bigint[]) {
  const values = new Map<Register, Bits>();
  const memory = new Memory();
  const outputs: Bits[] = [];
  for (const inst of fn.instructions) {
    const read = inst.sources.map((source) => values.get(source) as Bits);
    const [operand] = inst.operands;
    if (operand?.kind === 'physical') {
      const word = (name: string) =>
        exactly(inputs[Number(name.slice('vgpr'.length)) % inputs.length]);
      const aperture = APERTURES[operand.name];
      read.push(aperture ? exactly(aperture) : joined(operand.name.split('_').map(word), 32));
    }
    if (inst.opcode === 'S_NOP') outputs.push(...read);
    else {
      const results = inst.memory.length > 0 ? memory.run(inst, read) : run(inst, read);
      results.forEach((bits, index) => values.set(inst.results[index], bits));
    }
  }
  return { outputs, written: memory.written };
}
