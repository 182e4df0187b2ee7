/** What a load would read, given the instruction that it depends on. */
import { AliasAnalysis, locationOf } from '../../../core/analysis/alias';
import { foldLoad } from '../../../core/analysis/fold/loads';
import type { Dependence } from '../../../core/analysis/memory-dependence';
import { baseAndOffset } from '../../../core/analysis/pointers';
import { allocatorOf } from '../../../core/facts/library/allocators';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { addressExpression } from '../../../core/ir/constant-expression';
import {
  constantInt,
  integerOfType,
  integerValue,
  nullValue,
  undef,
} from '../../../core/ir/constants';
import { createSelect } from '../../../core/ir/create';
import { setAttachments } from '../../../core/ir/edit';
import { is, isCallLike } from '../../../core/ir/instruction';
import type { CallLike, Instruction, Load, Select, Store } from '../../../core/ir/instruction';
import { isMemoryIntrinsic, isMemset } from '../../../core/ir/memory-operations';
import { sizeInBits, storeSize } from '../../../core/ir/type-layout';
import { I64, I8, integerType } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { mergeMetadata } from '../../../core/transform/merge-metadata';
import { canReinterpret, isPlainBits, reinterpret } from '../../../core/transform/reinterpret';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { isNeverPoison, poisonIsUndefinedBehaviour } from '../../../core/analysis/poison';

export interface Contents {
  readonly origin: Instruction;
  /** Ends the sentence "The load reads ...". */
  readonly description: Reason;
  /** Gives the value, adding at the builder's place any casts that it takes. */
  readonly build: (builder: Builder) => Value;
}

/** How far above a select a load of each of its arms is looked for. */
const MAX_INSTRUCTIONS = 100;

export function contentsFor(
  load: Load,
  { inst, address, isExact }: Dependence,
  cx: PassContext<unknown>,
): Contents | undefined {
  if (!inst || !address) return undefined;
  if (inst.opcode === 'load' || inst.opcode === 'store') {
    const offset = isExact
      ? 0n
      : (distance(load, inst.pointer, address) ?? offsetWithin(inst, load, address));
    const contents = offset === undefined ? undefined : fromAccess(load, inst, offset);
    if (!contents || !maySpreadPoison(inst, load)) return contents;
    cx.missed(why`${load} stays, though LLVM 22 takes its bytes from ${inst}: that is poison as a
      whole if any of its other bytes is`);
    return undefined;
  }
  if (!isExact) return isCallLike(inst) ? fromBlockOperation(load, inst, address) : undefined;
  return is(inst, 'select') ? fromSelect(load, inst) : fromFreshMemory(load, inst, cx);
}

/** Whether `origin` reads more bytes than `load`, and one of those could make all of it poison. */
function maySpreadPoison(origin: Load | Store, load: Load): boolean {
  const { layout } = load.fn.module;
  if (origin.opcode === 'store' || storeSize(layout, origin.type) <= storeSize(layout, load.type))
    return false;
  return !isNeverPoison(origin) && !poisonIsUndefinedBehaviour(origin);
}

function distance(load: Load, start: Value, address: Value): bigint | undefined {
  const { layout } = load.fn.module;
  const [a, b] = [baseAndOffset(layout, start), baseAndOffset(layout, address)];
  return a.base === b.base ? b.offset - a.offset : undefined;
}

/** Alias analysis also sees how far apart two phis of addresses are. */
function offsetWithin(origin: Load | Store, load: Load, pointer: Value): bigint | undefined {
  if (origin.opcode !== 'load') return undefined;
  return new AliasAnalysis(load.fn).alias(locationOf(origin), { ...locationOf(load), pointer })
    .offset;
}

function fromAccess(load: Load, origin: Load | Store, offset: bigint): Contents | undefined {
  const { layout } = load.fn.module;
  const whole = (): Value => (origin.opcode === 'load' ? origin : origin.value);
  if (load.details.ordering && !origin.details.ordering) return undefined;
  if (!canReinterpret(layout, whole(), offset, load.type)) return undefined;
  const part = whole().type === load.type ? '' : 'bytes of ';
  return {
    origin,
    description: is(origin, 'load')
      ? why`${part}what ${origin} read`
      : why`${part}${origin.value}, as stored at ${origin.pointer}`,
    build(builder) {
      if (is(origin, 'load') && origin !== load) weakenClaims(origin, load);
      return reinterpret(builder, layout, whole(), offset, load.type);
    },
  };
}

/** The earlier load gains a use, for which its claims about the value were not made. */
function weakenClaims(earlier: Load, later: Load): void {
  if (earlier.type === later.type) return mergeMetadata(earlier, later, false);
  if (earlier.metadata('noundef')) return;
  const kept = earlier.attachments.filter(({ kind }) => /^(dereferenceable|invariant)/.test(kind));
  setAttachments(earlier, kept);
}

/** From an `alloca`, the start of its lifetime, or a call of an allocator. */
function fromFreshMemory(
  load: Load,
  origin: Instruction,
  cx: PassContext<unknown>,
): Contents | undefined {
  const { type } = load;
  const isAllocator = isCallLike(origin) && origin.intrinsic !== 'llvm.lifetime.start';
  const allocator = isAllocator ? allocatorOf(origin) : undefined;
  if (isAllocator && !allocator?.contents) return undefined;
  if (allocator?.action === 'realloc') {
    const cause = why`only the bytes that ${origin} adds to the old block are new`;
    cx.note(why`${load} stays, though LLVM 22 takes it to read new memory: ${cause}`);
    return undefined;
  }
  if (allocator?.contents === 'zeroed') {
    return { origin, description: why`zeros from ${origin}`, build: () => nullValue(type) };
  }
  const description = why`memory that nothing has written since ${origin}`;
  return { origin, description, build: () => undef(type) };
}

/** From a `memset`, or a `memcpy` out of a constant. */
function fromBlockOperation(load: Load, origin: CallLike, address: Value): Contents | undefined {
  const { layout } = load.fn.module;
  const { type } = load;
  if (!isMemoryIntrinsic(origin) || load.details.ordering) return undefined;
  if (type.kind !== 'pointer' && !isPlainBits(type)) return undefined;
  const [destination, source, length] = origin.args;
  const offset = distance(load, destination, address) ?? -1n;
  const size = storeSize(layout, type);
  const isInside = offset >= 0n && offset + size <= (integerValue(length) ?? 0n);
  if (!isInside || sizeInBits(layout, type) % 8n !== 0n) return undefined;
  const description = why`what ${origin} wrote`;
  if (isMemset(origin)) {
    if (!isPlainBits(type) && integerValue(source) !== 0n) return undefined;
    const build = (builder: Builder): Value =>
      reinterpret(builder, layout, repeatByte(builder, source, Number(size)), 0n, type);
    return { origin, description, build };
  }
  if (!isConstant(source)) return undefined;
  const start = addressExpression(source, [constantInt(I64, offset)], { elementType: I8 });
  const value = foldLoad(layout, type, start);
  return value && { origin, description, build: () => value };
}

function repeatByte(builder: Builder, byte: Value, count: number): Value {
  const one = builder.cast('zext', byte, integerType(8 * count));
  let value = one;
  for (let filled = 1; filled < count;) {
    const doubles = 2 * filled <= count;
    const added = doubles ? filled : 1;
    const shifted = builder.binary('shl', value, integerOfType(one.type, 8 * added));
    value = builder.binary('or', doubles ? value : one, shifted);
    filled += added;
  }
  return value;
}

/** A load through a choice of two pointers is a choice of two values, if both have been loaded. */
function fromSelect(load: Load, origin: Select): Contents | undefined {
  const [yes, no] = [origin.trueValue, origin.falseValue].map((arm) =>
    loadAbove(origin, load, arm),
  );
  if (!yes || !no || load.details.ordering) return undefined;
  return {
    origin,
    description: why`either ${yes} or ${no}, as ${origin} chooses`,
    build() {
      for (const arm of [yes, no]) mergeMetadata(arm, load, false);
      const builder = new Builder(origin);
      builder.debugLocation = load.debugLocation;
      return builder.add(createSelect(origin.condition, yes, no));
    },
  };
}

function loadAbove(select: Select, load: Load, pointer: Value): Load | undefined {
  const aliases = new AliasAnalysis(load.fn);
  const location = { ...locationOf(load), pointer };
  let inst: Instruction | undefined = select;
  for (let count = 0; inst && count < MAX_INSTRUCTIONS; count++) {
    if (aliases.mayWrite(inst, location)) return undefined;
    if (is(inst, 'load') && inst.pointer === pointer && inst.type === load.type) return inst;
    const block: BasicBlock = inst.block;
    inst = inst.previous ?? block.singlePredecessor?.last;
  }
  return undefined;
}
