/** Doing in registers what memory did: getting at some of a value's bytes or lanes. */
import { Builder } from '../../../core/ir/builder';
import { constantAggregate, constantInt, FALSE, poison, TRUE } from '../../../core/ir/constants';
import { blockOfPosition, type Position } from '../../../core/ir/edit';
import { INBOUNDS } from '../../../core/ir/flags';
import type { Instruction } from '../../../core/ir/instruction';
import { indexType } from '../../../core/ir/type-layout';
import {
  I1,
  I32,
  I64,
  I8,
  integerType,
  memberCount,
  scalarWidth,
  vectorType,
  type IntegerType,
  type Type,
  type VectorType,
} from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { allOnes } from '../../../core/numeric/integer';
import type { DataLayout } from '../../../core/target/data-layout';
import { castBits, shiftOfBytes } from '../../../core/transform/reinterpret';

/** The type of `count` lanes of a vector. One lane is a scalar. */
export function lanesType({ element }: VectorType, count: number): Type {
  return count === 1 ? element : vectorType(element, count);
}

/** Every name that it gives starts with `prefix`. */
export class BitBuilder extends Builder {
  readonly layout: DataLayout;

  constructor(
    position: Position,
    private readonly prefix = '',
  ) {
    super(position);
    this.layout = blockOfPosition(position).fn.module.layout;
  }

  override add<I extends Instruction>(inst: I, name = ''): I {
    return super.add(inst, name && this.prefix + name);
  }

  reinterpret(value: Value, to: Type): Value {
    return castBits(this, this.layout, value, to);
  }

  /** A pointer of the given type, `offset` bytes after `base`. */
  pointerInto(base: Value, offset: number, type = base.type, name = ''): Value {
    const index = constantInt(integerType(scalarWidth(indexType(this.layout, type))), offset);
    const moved =
      offset === 0 ? base : this.address(I8, base, [index], `${name}sroa_idx`, INBOUNDS);
    return this.cast('addrspacecast', moved, type, `${name}sroa_cast`);
  }

  private shiftTo(whole: Type, part: Type, offset: number): number {
    return Number(shiftOfBytes(this.layout, whole, part, BigInt(offset)));
  }

  extractBytes(whole: Value, type: IntegerType, offset: number): Value {
    const shift = this.shiftTo(whole.type, type, offset);
    const amount = constantInt(integerType(scalarWidth(whole.type)), shift);
    const low = shift === 0 ? whole : this.binary('lshr', whole, amount, 'extract.shift');
    return this.cast('trunc', low, type, 'extract.trunc');
  }

  insertBytes(whole: Value, part: Value, offset: number): Value {
    if (part.type === whole.type) return part;
    const type = integerType(scalarWidth(whole.type));
    const shift = this.shiftTo(type, part.type, offset);
    let placed = this.cast('zext', part, type, 'insert.ext');
    if (shift !== 0) placed = this.binary('shl', placed, constantInt(type, shift), 'insert.shift');
    const taken = allOnes(scalarWidth(part.type)) << BigInt(shift);
    const rest = this.binary('and', whole, constantInt(type, ~taken), 'insert.mask');
    return this.binary('or', rest, placed, 'insert.insert');
  }

  extractLanes(vector: Value, first: number, count: number): Value {
    if (count === memberCount(vector.type)) return vector;
    if (count > 1) {
      const positions = Array.from({ length: count }, (_, lane) => first + lane);
      return this.permute(vector, positions, 'vec.extract');
    }
    const index = constantInt(I32, first);
    return this.extractElement(vector, index, 'vec.extract');
  }

  insertLanes(vector: Value, part: Value, first: number): Value {
    if (part.type.kind !== 'vector') {
      return this.insertElement(vector, part, constantInt(I32, first), 'vec.insert');
    }
    const [length, count] = [memberCount(vector.type), part.type.length];
    if (count === length) return part;
    const positions = Array.from({ length }, (_, lane) =>
      lane >= first && lane < first + count ? lane - first : -1,
    );
    const isNew = positions.map((position) => (position < 0 ? FALSE : TRUE));
    const expanded = this.permute(part, positions, 'vec.expand');
    const mask = constantAggregate(vectorType(I1, length), isNew);
    return this.select(mask, expanded, vector, 'vecblend');
  }

  /** An integer with this byte in each of its `size` bytes. */
  repeatByte(byte: Value, size: number): Value {
    if (size === 1) return byte;
    const type = integerType(size * 8);
    const ones = constantInt(type, allOnes(type.width) / 255n);
    return this.binary('mul', this.cast('zext', byte, type, 'zext'), ones, 'isplat');
  }

  repeatLane(lane: Value, count: number): Value {
    const empty = poison(vectorType(lane.type, count));
    const one = this.insertElement(empty, lane, constantInt(I64, 0), 'vsplat.splatinsert');
    return this.permute(one, Array<number>(count).fill(0), 'vsplat.splat');
  }

  private permute(vector: Value, positions: readonly number[], name: string): Value {
    return this.shuffle(vector, poison(vector.type), positions, name);
  }
}
