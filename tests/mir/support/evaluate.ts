/** The meaning of generic instructions, written apart from the legalizer so as to check it. */
import type { MachineFunction } from '../../../src/mir/function';
import type { Instruction, Register } from '../../../src/mir/instruction';

/** The bits of `open` may be anything. In `value` they are junk, so that relying on them shows. */
export interface Bits {
  readonly value: bigint;
  readonly open: bigint;
}

const ones = (width: number) => (1n << BigInt(width)) - 1n;
const junk = (width: number) =>
  BigInt(`0x${'9e3779b9'.repeat(Math.ceil(width / 32))}`) & ones(width);
const anything = (width: number): Bits => ({ value: junk(width), open: ones(width) });

function slice({ value, open }: Bits, offset: number, width: number): Bits {
  const cut = (bits: bigint) => (bits >> BigInt(offset)) & ones(width);
  return { value: cut(value), open: cut(open) };
}

function joined(parts: readonly Bits[], width: number): Bits {
  const join = (key: keyof Bits) =>
    parts.reduceRight((high, part) => (high << BigInt(width)) | part[key], 0n);
  return { value: join('value'), open: join('open') };
}

const floats = new Float32Array(1);
const words = new Uint32Array(floats.buffer);
const floatOf = (bits: bigint) => ((words[0] = Number(bits)), floats[0]);
const bitsOf = (float: number) => ((floats[0] = float), BigInt(words[0]));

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
  const leading = BigInt(binary.search(/1|$/));
  const trailing = BigInt(width - 1 - binary.lastIndexOf('1'));
  const meanings: Record<string, () => (bigint | boolean | undefined)[]> = {
    ADD: () => [a + b],
    SUB: () => [a - b],
    MUL: () => [a * b],
    UDIV: () => [b === 0n ? undefined : a / b],
    UREM: () => [b === 0n ? undefined : a % b],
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
    UITOFP: () => [bitsOf(Number(a))],
    FPTOUI: () => [BigInt(Math.trunc(Math.min(floatOf(a), 2 ** 32 - 1)))],
    FMUL: () => [bitsOf(floatOf(a) * floatOf(b))],
    AMDGPU_RCP_IFLAG: () => [bitsOf(1 / floatOf(a))],
    ICMP() {
      const { predicate } = inst;
      const [left, right] = predicate.startsWith('s') ? [x, y] : [a, b];
      if (left === right) return [/eq|[lg]e/.test(predicate)];
      return [predicate === 'ne' || predicate.includes(left < right ? 'l' : 'g')];
    },
  };
  return meanings[inst.opcode.slice(2)]();
}

function runLane(inst: Instruction, inputs: readonly Bits[]): Bits[] {
  const to = inst.result.type.element.bits;
  const from = inst.sources[0].type.element.bits;
  const [first] = inputs;
  switch (inst.opcode) {
    case 'G_TRUNC':
    case 'G_ZEXT':
    case 'G_FREEZE':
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
  const results = compute(inst, values, from);
  const isOpen = inputs.some(({ open }) => open !== 0n);
  return inst.results.map(({ type: { element } }, index) => {
    const result = results[index];
    if (result === undefined) return anything(element.bits);
    return { value: BigInt(result) & ones(element.bits), open: isOpen ? ones(element.bits) : 0n };
  });
}

function run(inst: Instruction, inputs: readonly Bits[]): Bits[] {
  const { type } = inst.result;
  const [operand] = inst.operands;
  switch (inst.opcode) {
    case 'COPY':
    case 'G_BITCAST':
      return [inputs[0]];
    case 'G_IMPLICIT_DEF':
      return [anything(type.bits)];
    case 'G_CONSTANT':
      return [{ value: inst.number, open: 0n }];
    case 'G_FCONSTANT': {
      const literal = operand.kind === 'other' ? operand.text.slice('float '.length) : '';
      const isHex = literal.startsWith('0x');
      const number = isHex ? Buffer.from(literal.slice(2), 'hex').readDoubleBE() : Number(literal);
      return [{ value: bitsOf(number), open: 0n }];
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

/** Runs a function of one block. `$vgprN` holds `inputs[N]`. Gives the values that leave. */
export function evaluate(fn: MachineFunction, inputs: readonly bigint[]): Bits[] {
  const values = new Map<Register, Bits>();
  const outputs: Bits[] = [];
  for (const inst of fn.instructions) {
    const read = inst.sources.map((source) => values.get(source) as Bits);
    const [operand] = inst.operands;
    if (operand?.kind === 'physical') {
      const parts = operand.name.split('_').map((name) => {
        return { value: inputs[Number(name.slice('vgpr'.length)) % inputs.length], open: 0n };
      });
      read.push(joined(parts, 32));
    }
    if (inst.results.length === 0) outputs.push(...read);
    else run(inst, read).forEach((bits, index) => values.set(inst.results[index], bits));
  }
  return outputs;
}
