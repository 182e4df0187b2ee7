/** Builds instructions. It folds those whose operands are constant, and reuses an equal one. */
import { encodeFloat, floatOfNumber, type FloatValue } from '../../core/numeric/float';
import { wrap } from '../../core/numeric/integer';
import { present } from '../../core/support/invariant';
import { floatOperand, formatOf } from '../floats';
import { isTerminator, type MachineBlock, type MachineFunction } from '../function';
import { operandOf, Register, type Instruction, type Operand } from '../instruction';
import type { MemoryAccess } from '../memory';
import { LowLevelType, scalar } from '../types';
import { fold, foldFloat } from './constants';
import type { SharedInstructions } from './sharing';

/** The register to define, or the type of a new one. */
export type Destination = Register | LowLevelType;

export type Source = Register | Operand;

export type Extension = 'G_ANYEXT' | 'G_ZEXT' | 'G_SEXT';

function typeOf(destination: Destination): LowLevelType {
  return destination instanceof Register ? destination.type : destination;
}

export function immediate(value: number): Operand {
  return { kind: 'immediate', value: BigInt(value) };
}

/** An operand that irlab does not model, such as `@table` or `intrinsic(@llvm.amdgcn.rcp)`. */
export function symbol(text: string): Operand {
  return { kind: 'other', text };
}

/** `flags` is such as `implicit-def`. */
export function physical(name: string, flags = ''): Operand {
  return { kind: 'physical', name, flags };
}

const operandFor = (source: Source): Operand =>
  source instanceof Register ? operandOf(source) : source;

export class Builder {
  private block: MachineBlock;
  private next: Instruction | undefined;

  /** It starts just before `origin`, the instruction on whose behalf it builds. */
  constructor(
    readonly fn: MachineFunction,
    private readonly shared: SharedInstructions,
    private readonly origin: Instruction,
  ) {
    this.block = present(origin.block, 'the block to build in');
    this.next = origin;
  }

  before(inst: Instruction): this {
    return this.at(present(inst.block, 'the block to build in'), inst);
  }

  /** Another builder, so that this one keeps its place. */
  atStartOf(block: MachineBlock): Builder {
    return new Builder(this.fn, this.shared, this.origin).at(block, block.first);
  }

  /** After a phi means after all the phis of its block. */
  after(inst: Instruction): this {
    const block = present(inst.block, 'the block to build in');
    return this.at(block, inst.opcode === 'G_PHI' ? block.firstAfterPhis : inst.next);
  }

  beforeTerminators(block: MachineBlock): this {
    let first: Instruction | undefined;
    for (let at = block.last; at && isTerminator(at, this.fn.target); at = at.previous) first = at;
    return this.at(block, first);
  }

  /** An instruction with one result. */
  op(opcode: string, destination: Destination, ...sources: Source[]): Register {
    return this.build(opcode, [destination], sources)[0];
  }

  build(
    opcode: string,
    destinations: readonly Destination[],
    sources: readonly Source[],
    flags: readonly string[] = [],
  ): readonly Register[] {
    const operands = sources.map(operandFor);
    const [first] = destinations;
    const lanes = fold(opcode, operands);
    if (lanes) return [this.constants(first, lanes)];
    const float = formatOf(typeOf(first)) && foldFloat(opcode, operands);
    if (float) return [this.float(first, float)];
    if (destinations.length > 1 && destinations.some((each) => each instanceof Register)) {
      const inst = this.insert(opcode, destinations, operands, flags);
      this.shared.forget(inst);
      return inst.results;
    }
    const bank = first instanceof Register ? first.bank : '_';
    const { block } = this;
    const twin = this.shared.find({ block, opcode, type: typeOf(first), bank, operands, flags });
    if (!twin) return this.insert(opcode, destinations, operands, flags).results;
    if (twin === this.next) this.next = twin.next;
    else if (this.next && twin.position > this.next.position) this.fn.move(twin, block, this.next);
    return first instanceof Register ? [this.op('COPY', first, twin.result)] : twin.results;
  }

  /** Builds exactly this, without folding or sharing. */
  insert(
    opcode: string,
    destinations: readonly (Destination | Operand)[],
    sources: readonly Source[],
    flags: readonly string[] = [],
  ): Instruction {
    const outputs = destinations.map((each) =>
      each instanceof Register || each instanceof LowLevelType
        ? operandOf(this.register(each))
        : each,
    );
    const inst = this.fn.createInstruction(opcode, outputs, sources.map(operandFor), flags);
    inst.sourceOffset = this.origin.sourceOffset;
    // A constant is shared between lines of the source, so it belongs to none.
    const location = /^G_F?CONSTANT$/.test(opcode) ? [] : this.origin.annotations;
    inst.annotations = location.filter((text) => text.startsWith('debug-location'));
    this.fn.insert(inst, this.block, this.next);
    return inst;
  }

  /** `opcode` is `G_LOAD` or one that extends. */
  load(
    opcode: string,
    destination: Destination,
    address: Register,
    access: MemoryAccess,
  ): Register {
    const inst = this.insert(opcode, [destination], [address]);
    inst.memory = [access];
    return inst.result;
  }

  store(value: Register, address: Register, access: MemoryAccess): void {
    this.insert('G_STORE', [], [value, address]).memory = [access];
  }

  /** An address further on in the same object. */
  offset(address: Register, bytes: number, destination?: Destination): Register {
    if (bytes === 0 && !destination) return address;
    const distance = this.constant(scalar(address.type.bits), bytes);
    const to = destination ?? this.register(address.type);
    return this.build('G_PTR_ADD', [to], [address, distance], ['nuw', 'inbounds'])[0];
  }

  register(destination: Destination): Register {
    return destination instanceof Register ? destination : this.fn.createRegister(destination);
  }

  /** In a vector, every lane gets the value. */
  constant(destination: Destination, value: bigint | number): Register {
    const { isVector, element, lanes, bits } = typeOf(destination);
    if (isVector) return this.merge(destination, Array(lanes).fill(this.constant(element, value)));
    const operand: Operand = { kind: 'constant', width: bits, value: wrap(BigInt(value), bits) };
    return this.op('G_CONSTANT', destination, operand);
  }

  /** The nearest float of the destination's size. In a vector, every lane gets it. */
  float(destination: Destination, value: FloatValue | number): Register {
    const { isVector, element, lanes } = typeOf(destination);
    if (isVector) return this.merge(destination, Array(lanes).fill(this.float(element, value)));
    const format = present(formatOf(element), 'the format of a float');
    const bits = encodeFloat(format, typeof value === 'number' ? floatOfNumber(value) : value);
    return this.op('G_FCONSTANT', destination, floatOperand(format, bits));
  }

  undefined(destination: Destination): Register {
    return this.op('G_IMPLICIT_DEF', destination);
  }

  /** An operation whose result has the type of `a`. A number becomes a constant of that type. */
  binary(opcode: string, a: Register, b: Register | bigint | number): Register {
    return this.op(opcode, a.type, a, b instanceof Register ? b : this.constant(a.type, b));
  }

  compare(predicate: string, a: Register, b: Register, destination?: Destination): Register {
    const result = destination ?? a.type.withElementBits(1);
    return this.op('G_ICMP', result, { kind: 'predicate', predicate }, a, b);
  }

  select(condition: Register, a: Register, b: Register, destination?: Destination): Register {
    return this.op('G_SELECT', destination ?? a.type, condition, a, b);
  }

  /** Extends, truncates or copies, as the sizes demand. */
  resize(extension: Extension, destination: Destination, source: Register): Register {
    const growth = typeOf(destination).bits - source.type.bits;
    if (growth === 0) return this.op('COPY', destination, source);
    return this.op(growth > 0 ? extension : 'G_TRUNC', destination, source);
  }

  /** The same bits as another type. */
  cast(destination: Destination, source: Register): Register {
    const [to, from] = [typeOf(destination), source.type];
    if (to === from) return this.op('COPY', destination, source);
    if (from.element.isPointer) {
      const integer = from.withElementBits(from.element.bits);
      if (to === integer) return this.op('G_PTRTOINT', destination, source);
      return this.cast(destination, this.op('G_PTRTOINT', integer, source));
    }
    if (!to.element.isPointer) return this.op('G_BITCAST', destination, source);
    const integer = to.withElementBits(to.element.bits);
    return this.op(
      'G_INTTOPTR',
      destination,
      from === integer ? source : this.cast(integer, source),
    );
  }

  /** Like {@link cast}, but a vector of pointers is cast whole. */
  reinterpret(destination: Destination, source: Register): Register {
    const isDirect = typeOf(destination).isVector && source.type.isVector;
    return isDirect ? this.op('G_BITCAST', destination, source) : this.cast(destination, source);
  }

  asInteger(source: Register): Register {
    return source.type.isScalar ? source : this.cast(scalar(source.type.bits), source);
  }

  extract(destination: Destination, source: Register, offset: number): Register {
    if (typeOf(destination).bits === source.type.bits) return this.cast(destination, source);
    return this.insert('G_EXTRACT', [destination], [operandOf(source), immediate(offset)]).result;
  }

  /** Joins parts of one type, lowest first, with whichever opcode suits the types. */
  merge(destination: Destination, parts: readonly Register[]): Register {
    if (parts.length === 1) return this.cast(destination, parts[0]);
    const [whole, part] = [typeOf(destination), parts[0].type];
    if (whole.isVector ? whole.element === part.element : !part.isVector) {
      const forVectors = part.isVector ? 'G_CONCAT_VECTORS' : 'G_BUILD_VECTOR';
      return this.build(whole.isVector ? forVectors : 'G_MERGE_VALUES', [destination], parts)[0];
    }
    const integers = parts.map((each) => this.asInteger(each));
    if (!whole.isVector) return this.merge(destination, integers);
    return this.cast(destination, this.merge(scalar(whole.bits), integers));
  }

  /** Splits into parts of one type, lowest first. */
  unmerge(part: LowLevelType, source: Register): readonly Register[] {
    return this.unmergeInto(Array(source.type.bits / part.bits).fill(part), source);
  }

  /** Like {@link unmerge}, but always into new registers. */
  split(part: LowLevelType, source: Register): readonly Register[] {
    const parts = Array.from({ length: source.type.bits / part.bits }, () => this.register(part));
    return this.unmergeInto(parts, source);
  }

  unmergeInto(parts: readonly Destination[], source: Register): readonly Register[] {
    if (parts.length === 1) return [this.cast(parts[0], source)];
    const part = typeOf(parts[0]);
    if (!part.isVector || (source.type.isVector && source.type.element === part.element)) {
      return this.build('G_UNMERGE_VALUES', parts, [source]);
    }
    return this.unmerge(scalar(part.bits), source).map((bits, at) => this.cast(parts[at], bits));
  }

  private constants(destination: Destination, lanes: readonly bigint[]): Register {
    if (lanes.length === 1) return this.constant(destination, lanes[0]);
    const { element } = typeOf(destination);
    const registers = lanes.map((value) => this.constant(element, value));
    return this.merge(destination, registers);
  }

  /** With no `next`, at the end of the block. */
  at(block: MachineBlock, next?: Instruction): this {
    this.block = block;
    this.next = next;
    return this;
  }
}
