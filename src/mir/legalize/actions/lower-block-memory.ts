/** Lowers `G_MEMCPY`, `G_MEMMOVE` and `G_MEMSET` of a constant length to loads and stores. */
import { allOnes } from '../../../core/numeric/integer';
import { spendFuel } from '../../../core/support/fuel';
import { counted } from '../../../core/support/words';
import type { MachineFunction } from '../../function';
import type { Register } from '../../instruction';
import { isVolatile, partOf } from '../../memory';
import { findEntry, property, setProperty } from '../../properties';
import { scalar, type LowLevelType } from '../../types';
import type { Builder } from '../builder';
import { constantBehindCasts } from '../constants';
import { throughCopies } from '../copies';
import { noWay, type Context, type Expansion } from './action';

/** How the target takes an access that is aligned to less than its size. */
export type Misalignment = (
  bits: number,
  space: number,
  align: number,
) => 'fast' | 'slow' | 'illegal';

interface Chunk {
  readonly offset: number;
  readonly type: LowLevelType;
}

const WIDEST_BYTES = 8;

/** The widest chunks that fit. If `overlaps` allows, the last goes over some bytes a second time. */
function chunksOf(length: number, widest: number, overlaps: (bytes: number) => boolean): Chunk[] {
  const chunks: Chunk[] = [];
  for (let offset = 0, bytes = widest; offset < length;) {
    spendFuel();
    const rest = length - offset;
    if (bytes > rest && !(offset > 0 && bytes / 2 < rest && overlaps(bytes))) bytes /= 2;
    else {
      chunks.push({ offset: Math.min(offset, length - bytes), type: scalar(8 * bytes) });
      offset += bytes;
    }
  }
  return chunks;
}

/** The place in `stack:` of the object that starts at this address. Its alignment can be raised. */
function stackObjectAt(fn: MachineFunction, address: Register): number | undefined {
  const { definition } = throughCopies(address);
  const id =
    definition?.opcode === 'G_FRAME_INDEX' && /^%stack\.(\d+)/.exec(definition.symbol)?.[1];
  return id ? findEntry(fn, 'stack', 'id', id) : undefined;
}

function plan({ inst, b: { fn } }: Context, length: number, misaligned: Misalignment): Chunk[] {
  const { opcode, memory, sources } = inst;
  const align = Math.min(...memory.map(({ baseAlign }) => baseAlign));
  const space = memory[0].addressSpace;
  const object = stackObjectAt(fn, sources[0]);
  const isWide =
    object !== undefined || align >= WIDEST_BYTES || misaligned(64, space, align) !== 'illegal';
  const mayOverlap = opcode !== 'G_MEMMOVE' && !isVolatile(memory[0]);
  const chunks = chunksOf(length, isWide ? WIDEST_BYTES : 1, (bytes) => {
    return mayOverlap && misaligned(8 * bytes, space, object === undefined ? align : 1) === 'fast';
  });
  if (object !== undefined) {
    const wanted = chunks[0].type.bits / 8;
    const given = Number(property(fn, 'stack', object, 'alignment') ?? 1);
    if (wanted > Math.max(align, given)) setProperty(fn, ['stack', object, 'alignment'], wanted);
  }
  return chunks;
}

function copy({ inst, b }: Context, chunks: readonly Chunk[]): void {
  const [[to, from], [writing, reading]] = [inst.sources, inst.memory];
  const load = ({ offset, type }: Chunk): Register =>
    b.load('G_LOAD', type, b.offset(from, offset), partOf(reading, offset, type));
  // The two ranges of a move may overlap, so all is read before anything is written.
  const early = inst.opcode === 'G_MEMMOVE' ? chunks.map(load) : [];
  chunks.forEach((chunk, index) => {
    const value = early.at(index) ?? load(chunk);
    b.store(value, b.offset(to, chunk.offset), partOf(writing, chunk.offset, chunk.type));
  });
}

function repeated(b: Builder, byte: Register, type: LowLevelType): Register {
  const ones = allOnes(type.bits) / 0xffn;
  const known = constantBehindCasts(byte);
  if (known !== undefined) return b.constant(type, (known & 0xffn) * ones);
  const extended = b.resize('G_ZEXT', type, byte);
  return type.bits === 8 ? extended : b.binary('G_MUL', extended, ones);
}

function fill({ inst, b }: Context, chunks: readonly Chunk[]): void {
  const [to, byte] = inst.sources;
  const widest = repeated(b, byte, chunks[0].type);
  for (const { offset, type } of chunks) {
    // Truncating to whole words is free.
    const isPart = type.bits % 32 === 0;
    const value =
      type === widest.type
        ? widest
        : isPart
          ? b.op('G_TRUNC', type, widest)
          : repeated(b, byte, type);
    b.store(value, b.offset(to, offset), partOf(inst.memory[0], offset, type));
  }
}

export function lowerBlockMemory(misaligned: Misalignment): Expansion {
  return (cx) => {
    const { inst, b } = cx;
    const length = Number(constantBehindCasts(inst.sources[2]) ?? noWay());
    const chunks = length === 0 ? [] : plan(cx, length, misaligned);
    const fills = inst.opcode === 'G_MEMSET';
    if (length > 0) (fills ? fill : copy)(cx, chunks);
    b.fn.erase(inst);
    if (length === 0) return 'nothing, since its length is 0';
    const stores = counted(chunks.length, 'store');
    return `${fills ? '' : `${counted(chunks.length, 'load')} and `}${stores} for its ${counted(length, 'byte')}`;
  };
}
