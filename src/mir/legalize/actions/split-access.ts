/**
 * Loads or stores a value as several narrower ones.
 *
 *   %v:_(s64) = G_LOAD %p    =>    %lo:_(s32) = G_LOAD %p
 *                                  %q:_(p5) = G_PTR_ADD %p, 4
 *                                  %hi:_(s32) = G_LOAD %q
 *                                  %v:_(s64) = G_MERGE_VALUES %lo, %hi
 */
import { present } from '../../../core/support/invariant';
import type { Instruction, Register } from '../../instruction';
import { isAtomic, partOf, type MemoryAccess } from '../../memory';
import { scalar, type LowLevelType } from '../../types';
import type { Builder, Extension } from '../builder';
import { inGroups } from '../sizes';
import { convertSources, noWay, type Resizer } from './action';
import { cut, join } from './pieces';
import { cutVector, joinVector } from './vectors';

/** The parts of a load or a store. */
export interface Transfer {
  readonly value: Register;
  readonly address: Register;
  readonly access: MemoryAccess;
  readonly inMemory: LowLevelType;
}

export function transferOf({ results, sources, memory: [access] }: Instruction): Transfer {
  const [value, address] = [...results, ...sources];
  return { value, address, access, inMemory: present(access.type, 'the type in memory') };
}

/** As many of `type` as fit in `whole`, and then what is left over. */
function pieceTypes(whole: LowLevelType, type: LowLevelType): LowLevelType[] {
  const types: LowLevelType[] = Array(Math.floor(whole.bits / type.bits)).fill(type);
  const rest = whole.bits % type.bits;
  if (rest === 0) return types;
  return [...types, whole.isVector ? whole.withLanes(rest / whole.element.bits) : scalar(rest)];
}

function cutValue(
  b: Builder,
  value: Register,
  types: readonly LowLevelType[],
): readonly Register[] {
  const [first, last] = [types[0], types[types.length - 1]];
  if (!value.type.isVector) return cut(b, value, first);
  if (first === last || !last.isVector || first.lanes % last.lanes !== 0) {
    return cutVector(b, value, first.lanes);
  }
  const groups = inGroups(b.split(last, value), first.lanes / last.lanes);
  return groups.map((group) => (group.length === 1 ? group[0] : b.merge(first, group)));
}

export const splitAccess: Resizer = ({ inst, b }, type) => {
  const { value, address, access, inMemory } = transferOf(inst);
  const isWhole = value.type.bits === inMemory.bits && inMemory.bits % 8 === 0;
  if (isAtomic(access) || type.bits % 8 !== 0 || !isWhole) noWay();
  const types = pieceTypes(value.type, type);
  const stored = inst.opcode === 'G_STORE' ? cutValue(b, value, types) : undefined;
  const loaded = types.flatMap((part, index) => {
    const offset = (index * type.bits) / 8;
    const [place, piece] = [b.offset(address, offset), partOf(access, offset, part)];
    if (!stored) return b.load('G_LOAD', part, place, piece);
    b.store(stored[index], place, piece);
    return [];
  });
  if (stored) b.fn.erase(inst);
  else (value.type.isVector ? joinVector : join)(b, value, loaded);
};

const EXTENSION_OF: Readonly<Record<string, Extension>> = {
  G_LOAD: 'G_ANYEXT',
  G_ZEXTLOAD: 'G_ZEXT',
  G_SEXTLOAD: 'G_SEXT',
};

/** A register that is wider than the bits in memory is narrowed without splitting the access. */
export const narrowAccess: Resizer = (cx, type, index) => {
  const { inst, b } = cx;
  const { value, address, access, inMemory } = transferOf(inst);
  if (value.type.bits === inMemory.bits) return splitAccess(cx, type, index);
  if (inMemory.bits > type.bits) noWay();
  if (inst.opcode === 'G_STORE') return convertSources(cx, [0], () => b.op('G_TRUNC', type, value));
  const opcode = inMemory.bits === type.bits ? 'G_LOAD' : inst.opcode;
  b.op(EXTENSION_OF[inst.opcode], value, b.load(opcode, type, address, access));
};
