/** Following a slot's address to each instruction that touches it, to find which bytes it does. */
import { constantOffsetOf } from '../../../core/analysis/pointers';
import { integerValue } from '../../../core/ir/constants';
import { argumentAttribute } from '../../../core/ir/effects';
import { isCallLike } from '../../../core/ir/instruction';
import type { Alloca, CallLike, Instruction, Load } from '../../../core/ir/instruction';
import type { Phi, Select, Store } from '../../../core/ir/instruction';
import { accessedType, isMemoryIntrinsic, isVolatile } from '../../../core/ir/memory-operations';
import { indexType, isScalable } from '../../../core/ir/type-layout';
import { scalarWidth } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isInstruction } from '../../../core/ir/values';
import { wrap } from '../../../core/numeric/integer';
import type { DataLayout } from '../../../core/target/data-layout';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { why, type Reason } from '../../reason';
import { howAddressEscapes } from '../../shared/promotion/promotable';
import { onlyChoice, storesNoAddress, usersThrough } from './choices';
import { bytesAllocated, bytesStored, fillsItsBytes, type Span } from './sizes';

export interface Slice extends Span {
  readonly use: Use;
  readonly user: Instruction;
  /** Whether the instruction can be done in parts, as a `memcpy` or an integer load can. */
  isSplittable: boolean;
}

export interface SlotUses {
  /** In the order of {@link byStart}. */
  readonly slices: Slice[];
  /** Why the slot may be changed in ways that cannot be followed. Nothing else here then counts. */
  readonly escape: Reason | undefined;
  /** Why it may be read in ways that cannot be followed. */
  readonly unknownReader: Reason | undefined;
  /** Instructions that do nothing, or lie outside the slot. */
  readonly deadUsers: ReadonlySet<Instruction>;
  /** Operands of phis and selects that are never chosen, or lie outside the slot. */
  readonly deadOperands: readonly Use[];
  readonly assumptions: readonly Use[];
}

/** The bytes in a slot, if it is of a kind that can be split. */
export function slotSize(alloca: Alloca): number | undefined {
  const { elementType } = alloca.details;
  if (integerValue(alloca.operand(0)) !== 1n || isScalable(elementType)) return undefined;
  const size = bytesAllocated(alloca.fn.module.layout, elementType);
  return size > 0 && Number.isSafeInteger(size * 8) ? size : undefined;
}

/** Of those that start together, what cannot be split comes first, and then the longest. */
export function byStart(a: Slice, b: Slice): number {
  return a.begin - b.begin || Number(a.isSplittable) - Number(b.isSplittable) || b.end - a.end;
}

/** The accesses in `whole` are not to be split any further. */
export function sliceSlot(alloca: Alloca, whole?: ReadonlySet<Instruction>): SlotUses {
  return new Slicer(alloca, whole);
}

class Slicer implements SlotUses {
  slices: Slice[] = [];
  escape: Reason | undefined;
  unknownReader: Reason | undefined;
  readonly deadUsers = new Set<Instruction>();
  readonly deadOperands: Use[] = [];
  readonly assumptions: Use[] = [];

  private readonly layout: DataLayout;
  private readonly size: number;
  /** The offset is unsigned, or else it is the instruction that made it unknown. */
  private readonly stack: { use: Use; offset: bigint | Instruction }[] = [];
  private readonly followed = new Set<Instruction>();
  /** A copy within the slot is met twice. This is its first slice. */
  private readonly copies = new Map<Instruction, Slice | undefined>();

  constructor(
    alloca: Alloca,
    private readonly whole: ReadonlySet<Instruction> | undefined,
  ) {
    this.layout = alloca.fn.module.layout;
    this.size = bytesAllocated(this.layout, alloca.details.elementType);
    this.follow(alloca, 0n);
    for (let next = this.stack.pop(); next && !this.escape; next = this.stack.pop()) {
      const { use, offset } = next;
      if (isInstruction(use.user)) this.escape = this.visit(use, use.user, offset);
    }
    this.slices = this.slices.filter(({ user }) => !this.deadUsers.has(user)).sort(byStart);
  }

  private follow(pointer: Instruction, offset: bigint | Instruction): undefined {
    if (this.followed.has(pointer)) return;
    this.followed.add(pointer);
    if (!pointer.hasUses) this.deadUsers.add(pointer);
    for (let use = pointer.firstUse; use; use = use.next) this.stack.push({ use, offset });
  }

  /** Gives the reason to give up, if this use is one. */
  private visit(use: Use, user: Instruction, offset: bigint | Instruction): Reason | undefined {
    switch (user.opcode) {
      case 'bitcast':
      case 'addrspacecast':
        return this.follow(user, offset);
      case 'getelementptr': {
        if (typeof offset !== 'bigint') return this.follow(user, offset);
        const { pointer, indices, flags, details } = user;
        const added = constantOffsetOf(this.layout, {
          elementType: details.elementType,
          pointer,
          indices,
          flags,
        });
        const width = scalarWidth(indexType(this.layout, user.type));
        return this.follow(user, added === undefined ? user : wrap(offset + added, width));
      }
      case 'load':
        if (typeof offset === 'bigint') return this.visitAccess(use, user, Number(offset));
        this.unknownReader = unknownOffset(offset);
        return undefined;
      case 'store':
        if (use.index === 0) return howAddressEscapes(user);
        if (typeof offset !== 'bigint') return unknownOffset(offset);
        return this.visitAccess(use, user, Number(offset));
      case 'phi':
      case 'select':
        return this.visitChoice(use, user, offset);
      default:
        return isCallLike(user) ? this.visitCall(use, user, offset) : howAddressEscapes(user);
    }
  }

  private add(use: Use, user: Instruction, span: Span, isSplittable: boolean): undefined {
    const { begin } = span;
    const end = Math.min(span.end, this.size);
    if (begin >= end) this.deadUsers.add(user);
    else this.slices.push({ use, user, begin, end, isSplittable });
  }

  private visitAccess(use: Use, access: Load | Store, begin: number): Reason | undefined {
    const type = accessedType(access);
    if (isScalable(type)) return why`the size of ${access} is known only at run time`;
    const end = begin + bytesStored(this.layout, type);
    if (access.opcode === 'store' && end > this.size) return void this.deadUsers.add(access);
    const isBytes = type.kind === 'integer' && fillsItsBytes(this.layout, type);
    const isSplittable = isBytes && !isVolatile(access) && !this.whole?.has(access);
    return this.add(use, access, { begin, end }, isSplittable);
  }

  private visitCall(use: Use, call: CallLike, offset: bigint | Instruction): Reason | undefined {
    if (call.intrinsic === 'llvm.assume') return void this.assumptions.push(use);
    if (isLifetimeMarker(call)) return this.add(use, call, { begin: 0, end: this.size }, true);
    if (call.opcode !== 'call' || use.index > 1 || !isMemoryIntrinsic(call)) {
      if (!onlyReads(call, use.index)) return howAddressEscapes(call);
      this.unknownReader = why`${call.callee} reads it through its address`;
      return undefined;
    }
    const length = integerValue(call.operand(2));
    if (length === 0n) return void this.deadUsers.add(call);
    if (typeof offset !== 'bigint') return unknownOffset(offset);
    const begin = Number(offset);
    const earlier = this.copies.get(call);
    if (earlier?.begin === begin && !isVolatile(call)) this.deadUsers.add(call);
    if (earlier) earlier.isSplittable = false;
    const end = length === undefined ? this.size : begin + Number(length);
    this.add(use, call, { begin, end }, length !== undefined && !earlier);
    if (!this.deadUsers.has(call)) this.copies.set(call, this.slices.at(-1));
    return undefined;
  }

  private visitChoice(
    use: Use,
    choice: Phi | Select,
    offset: bigint | Instruction,
  ): Reason | undefined {
    if (!choice.hasUses) return void this.deadUsers.add(choice);
    if (!choice.block.firstInsertionPoint) return howAddressEscapes(choice);
    const only = onlyChoice(choice);
    if (only === use.value) return this.follow(choice, offset);
    if (only && use.value === choice) return undefined;
    if (only) return void this.deadOperands.push(use);
    if (typeof offset !== 'bigint') return unknownOffset(offset);

    let length = 0;
    for (const user of usersThrough(choice)) {
      const isAccess = user.opcode === 'load' || user.opcode === 'store';
      if (!isAccess || isScalable(accessedType(user))) return howAddressEscapes(choice);
      length = Math.max(length, bytesStored(this.layout, accessedType(user)));
    }
    if (!storesNoAddress(choice)) return howAddressEscapes(choice);
    const begin = Number(offset);
    if (begin >= this.size) return void this.deadOperands.push(use);
    return this.add(use, choice, { begin, end: begin + length }, false);
  }
}

function unknownOffset(address: Instruction): Reason {
  return why`${address} points into it at a place that is known only at run time`;
}

/** The bit by which `captures(provenance)` differs from `captures(read_provenance)`. */
const RIGHT_TO_WRITE = 0b1000n;

/** Whether the call neither writes through an argument, nor keeps it for anyone to write later. */
function onlyReads(call: CallLike, index: number): boolean {
  if (index >= call.argumentCount || call.intrinsic === 'llvm.fake.use') return false;
  const has = (name: string): boolean => argumentAttribute(call, index, name) !== undefined;
  if (has('byval')) return true;
  const captures = argumentAttribute(call, index, 'captures')?.numbers;
  const leaksNoRightToWrite = captures?.every((parts) => (parts & RIGHT_TO_WRITE) === 0n) ?? false;
  return (has('readonly') || has('readnone')) && leaksNoRightToWrite;
}
