/** The contents of the variables, as the constructors that have been run so far leave them. */
import { foldCastUnder } from '../../../core/analysis/fold/casts';
import { readConstant } from '../../../core/analysis/fold/loads';
import { isExactDefinition } from '../../../core/analysis/global-uses';
import { baseAndOffset } from '../../../core/analysis/pointers';
import { basePointer } from '../../../core/ir/base-pointer';
import { isValidCast } from '../../../core/ir/casts';
import {
  constantAggregate,
  integerValue,
  isComposite,
  isNullValue,
} from '../../../core/ir/constants';
import { memberOf, nullValue, undef, type Constant } from '../../../core/ir/constants';
import { replaceConstants, setGlobalProperties, setInitializer } from '../../../core/ir/edit';
import { GlobalVariable } from '../../../core/ir/globals';
import type { Alloca } from '../../../core/ir/instruction';
import {
  allocationSize,
  isScalable,
  sizeInBits,
  storeSize,
  structLayout,
} from '../../../core/ir/type-layout';
import {
  addressSpaceOf,
  I8,
  isAggregate,
  memberCount,
  memberType,
  type Type,
} from '../../../core/ir/types';
import { isGlobal } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import type { DataLayout } from '../../../core/target/data-layout';

/** An aggregate that is written to has to be spelled out, member by member. */
const MAX_MEMBERS = 1 << 20;
const MAX_BYTES_COMPARED = 1n << 16n;

/** A constant, but for the members that have been written since. */
interface Cell {
  constant: Constant;
  readonly members: Map<number, Cell>;
}

interface Place {
  readonly variable: GlobalVariable;
  readonly offset: bigint;
}

export class StaticMemory {
  private readonly cells = new Map<GlobalVariable, Cell>();
  /** The variables that stand for the constructors' allocas. They are in no module. */
  private readonly locals = new Set<GlobalVariable>();
  private readonly frozen = new Set<GlobalVariable>();
  private undoLog: (() => void)[] = [];

  constructor(private readonly layout: DataLayout) {}

  get written(): GlobalVariable[] {
    return [...this.cells.keys()].filter((variable) => !this.locals.has(variable));
  }

  begin(): void {
    this.undoLog = [];
  }

  /** Undoes all that was done since `begin`. */
  rollBack(): void {
    for (const undo of this.undoLog.toReversed()) undo();
  }

  /** Within a rewrite: makes the contents the initializers. */
  commit(): void {
    for (const [variable, cell] of this.cells) {
      if (!this.locals.has(variable)) setInitializer(variable, spelledOut(cell));
    }
    for (const variable of this.frozen) setGlobalProperties(variable, { isConstant: true });
    // A pointer to a local that is left in a variable dangles, and may as well be null.
    replaceConstants(new Map([...this.locals].map((local) => [local, nullValue(local.type)])));
  }

  allocate({ name, type, details }: Alloca): Constant {
    const local = new GlobalVariable(name, details.elementType, addressSpaceOf(type));
    setGlobalProperties(local, { linkage: 'internal' });
    setInitializer(local, undef(details.elementType));
    this.locals.add(local);
    return local;
  }

  /** So many bytes from the pointer on will never be written again. */
  freeze(pointer: Constant, size: bigint): void {
    const variable = basePointer(pointer);
    if (variable.kind !== 'variable' || this.frozen.has(variable) || !isWritable(variable)) return;
    if (BigInt.asIntN(64, size) < storeSize(this.layout, variable.valueType)) return;
    this.frozen.add(variable);
    this.undoLog.push(() => this.frozen.delete(variable));
  }

  read(pointer: Constant, type: Type): Constant | undefined {
    const place = this.placeOf(pointer);
    return place && this.readAt(place, type);
  }

  /** Whether the bytes hold this value already, so that a `memset` would change nothing. */
  isFilled(pointer: Constant, byte: Constant, count: Constant): boolean {
    const [place, length] = [this.placeOf(pointer), integerValue(count)];
    if (!place || length === undefined) return false;
    const { variable, offset } = place;
    const contents = this.cells.has(variable) ? undefined : variable.definitiveInitializer;
    if (contents && isNullValue(contents) && isNullValue(byte)) return true;
    if (length > MAX_BYTES_COMPARED) return false;
    for (let at = 0n; at < length; at++) {
      if (this.readAt({ variable, offset: offset + at }, I8) !== byte) return false;
    }
    return true;
  }

  /** Tells whether it could. The value has to take the place of exactly one member. */
  write(pointer: Constant, value: Constant): boolean {
    const place = this.placeOf(pointer);
    if (!place || !isWritable(place.variable) || !this.canBeLinked(value)) return false;
    let cell = this.cellIn(this.cells, place.variable, place.variable.initializer);
    for (let { offset } = place; ;) {
      const fitted = offset === 0n && this.castTo(cell.constant.type, value);
      if (fitted) return this.overwrite(cell, fitted);
      const member = this.memberAt(cell.constant.type, offset, value.type);
      const old = member && memberOf(cell.constant, member.index);
      if (!old || memberCount(cell.constant.type) > MAX_MEMBERS) return false;
      cell = this.cellIn(cell.members, member.index, old);
      ({ offset } = member);
    }
  }

  private placeOf(pointer: Constant): Place | undefined {
    const { base, offset } = baseAndOffset(this.layout, pointer);
    const variable = basePointer(base);
    return variable.kind === 'variable' ? { variable, offset } : undefined;
  }

  private readAt({ variable, offset: start }: Place, type: Type): Constant | undefined {
    let cell = this.cells.get(variable);
    let [contents, offset] = [cell?.constant ?? variable.definitiveInitializer, start];
    while (cell && cell.members.size > 0) {
      const member = this.memberAt(cell.constant.type, offset, type);
      if (!member) return readConstant(this.layout, spelledOut(cell), offset, type);
      contents = memberOf(cell.constant, member.index);
      cell = cell.members.get(member.index);
      contents = cell?.constant ?? contents;
      ({ offset } = member);
    }
    return contents && readConstant(this.layout, contents, offset, type);
  }

  /** The member that holds all of an access at this offset, and the offset within that member. */
  private memberAt(
    whole: Type,
    offset: bigint,
    accessed: Type,
  ): { index: number; offset: bigint } | undefined {
    const { layout } = this;
    if (!isAggregate(whole) || offset < 0n || isScalable(whole) || isScalable(accessed))
      return undefined;
    const offsets = whole.kind === 'struct' ? structLayout(layout, whole).offsets : undefined;
    const stride = whole.kind === 'array' ? allocationSize(layout, whole.element) || 1n : 1n;
    const index = offsets?.findLastIndex((field) => field <= offset) ?? Number(offset / stride);
    const type = index >= 0 && index < memberCount(whole) && memberType(whole, index);
    const inner = offset - (offsets?.[index] ?? BigInt(index) * stride);
    const fits = type && inner + storeSize(layout, accessed) <= storeSize(layout, type);
    return fits ? { index, offset: inner } : undefined;
  }

  private cellIn<Key>(cells: Map<Key, Cell>, key: Key, constant: Constant | undefined): Cell {
    const known = cells.get(key);
    if (known) return known;
    const cell = { constant: present(constant, 'the contents of a variable'), members: new Map() };
    cells.set(key, cell);
    this.undoLog.push(() => cells.delete(key));
    return cell;
  }

  private overwrite(cell: Cell, constant: Constant): true {
    const old = { ...cell };
    Object.assign(cell, { constant, members: new Map() });
    this.undoLog.push(() => Object.assign(cell, old));
    return true;
  }

  private castTo(type: Type, value: Constant): Constant | undefined {
    if (value.type === type) return value;
    const casts = ['bitcast', 'ptrtoint', 'inttoptr'] as const;
    const cast = casts.find((opcode) => isValidCast(opcode, value.type, type));
    if (!cast || sizeInBits(this.layout, type) !== sizeInBits(this.layout, value.type))
      return undefined;
    const isOpaque = ({ kind }: Type, space: number): boolean =>
      kind === 'pointer' && this.layout.nonIntegralSpaces.includes(space);
    if ([type, value.type].some((side) => isOpaque(side, addressSpaceOf(side)))) return undefined;
    return foldCastUnder(this.layout, cast, value, type);
  }

  /** A linker can fill in the address of a global plus a number, and little else. */
  private canBeLinked(value: Constant): boolean {
    if (isGlobal(value)) {
      return value.properties.dllStorage !== 'dllimport' && value.properties.threadLocal === '';
    }
    if (!isComposite(value)) return true;
    if (value.kind === 'wrapper') return false;
    if (value.kind !== 'expression') return value.operands.every((part) => this.canBeLinked(part));
    const [first, ...others] = value.operands;
    const isSimple = ['bitcast', 'ptrtoint', 'inttoptr'].includes(value.opcode)
      ? sizeInBits(this.layout, first.type) === sizeInBits(this.layout, value.type)
      : ['getelementptr', 'add'].includes(value.opcode) &&
        others.every(({ kind }) => kind === 'int');
    return isSimple && this.canBeLinked(first);
  }
}

/** Each thread has its own copy of a thread-local variable, and a constructor writes only one. */
function isWritable(variable: GlobalVariable): boolean {
  const { externallyInitialized, threadLocal } = variable.properties;
  return isExactDefinition(variable) && !externallyInitialized && threadLocal === '';
}

function spelledOut({ constant, members }: Cell): Constant {
  if (members.size === 0) return constant;
  const all = Array.from({ length: memberCount(constant.type) }, (_, index) => {
    const cell = members.get(index);
    return cell ? spelledOut(cell) : present(memberOf(constant, index), 'a member');
  });
  return constantAggregate(constant.type, all);
}
