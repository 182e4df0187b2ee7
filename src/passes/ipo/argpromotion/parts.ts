/** The parts of an argument's memory that a function reads, if its callers can read them instead. */
import { AliasAnalysis, locationOf } from '../../../core/analysis/alias';
import { wholeObject } from '../../../core/analysis/alias/location';
import { asAddress, baseAndOffset, isDereferenceable } from '../../../core/analysis/pointers';
import { alwaysContinues, isSimpleAccess } from '../../../core/ir/effects';
import type { Argument } from '../../../core/ir/function';
import {
  is,
  isCallLike,
  type CallLike,
  type Instruction,
  type Load,
  type Store,
} from '../../../core/ir/instruction';
import { accessedType } from '../../../core/ir/memory-operations';
import { isScalable, storeSize } from '../../../core/ir/type-layout';
import { arrayType, I8, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { why, type Reason } from '../../reason';

export interface Part {
  readonly offset: bigint;
  readonly type: Type;
  align: number;
  /** An access that runs in every call, so that what it promises holds in the caller too. */
  readonly certain: Instruction | undefined;
}

/** More would take more registers than the loads are worth. */
const MAX_PARTS = 2;

type Access = Load | Store;

/** Gives the parts in their order, or else what stands in the way. */
export function partsOf(
  pointer: Argument,
  calls: readonly CallLike[],
  isRecursive: boolean,
): Part[] | Reason {
  // The callee owns a `byval` copy, so its stores can stay inside it.
  const ownsCopy = pointer.attributes.has('byval') && pointer.attributes.has('align');
  const accesses = accessesThrough(pointer, ownsCopy);
  if (!Array.isArray(accesses)) return why`${accesses} does more with it than load`;
  const survey = new Survey(pointer, isRecursive);
  const obstacle = survey.addAll(accesses);
  if (obstacle) return obstacle;
  const parts = [...survey.parts.values()].toSorted((a, b) => Number(a.offset - b.offset));
  const { layout } = pointer.fn.module;
  const [first, second] = parts;
  if (second && first.offset + storeSize(layout, first.type) > second.offset) {
    return why`two of its loads overlap`;
  }
  if (!survey.isReadableAt(calls)) {
    return why`it is not loaded on every path, and a caller might not be allowed to load it`;
  }
  const loads = ownsCopy ? [] : accesses.filter((access) => is(access, 'load'));
  const writer = isLeftAlone(pointer, calls) ? undefined : writerBefore(loads);
  return writer ? why`${writer} may change its memory before that is loaded` : parts;
}

/** Or the first use that is something else. */
function accessesThrough(argument: Argument, mayStore: boolean): Access[] | Value {
  const accesses: Access[] = [];
  const pointers = new Set<Value>([argument]);
  for (const pointer of pointers) {
    for (let use = pointer.firstUse; use; use = use.next) {
      const { user, index } = use;
      const isHandedOn =
        isCallLike(user) && user.callee === argument.fn && index === argument.index;
      const isFixedStep = asAddress(user)?.indices.every(({ kind }) => kind === 'int');
      if (is(user, 'load') || (mayStore && is(user, 'store') && index === 1)) accesses.push(user);
      else if (is(user, 'bitcast') || isFixedStep) pointers.add(user);
      else if (!isHandedOn || pointer !== argument) return user;
    }
  }
  return accesses;
}

class Survey {
  readonly parts = new Map<bigint, Part>();
  /** What the pointer must be good for, to load the parts that the callee might not have loaded. */
  private neededBytes = 0n;
  private neededAlign = 1;

  constructor(
    private readonly pointer: Argument,
    private readonly isRecursive: boolean,
  ) {}

  addAll(accesses: readonly Access[]): Reason | undefined {
    const waiting = new Set<Instruction>(accesses);
    const certain: Access[] = [];
    let inst = this.pointer.fn.entry.first;
    for (; inst; inst = alwaysContinues(inst) ? inst.next : undefined) {
      if ((is(inst, 'load') || is(inst, 'store')) && waiting.delete(inst)) certain.push(inst);
    }
    for (const access of [...certain, ...accesses.filter((each) => waiting.has(each))]) {
      const obstacle = this.add(access, !waiting.has(access));
      if (obstacle) return obstacle;
    }
    return undefined;
  }

  private add(access: Access, isCertain: boolean): Reason | undefined {
    const { layout } = access.fn.module;
    const type = accessedType(access);
    const { align } = access.details;
    const { base, offset } = baseAndOffset(layout, access.pointer);
    if (!isSimpleAccess(access)) return why`${access} is volatile or atomic`;
    if (base !== this.pointer || isScalable(type)) return why`${access} has no fixed extent`;
    // The loaded pointer would be promoted in its turn, and so on for ever.
    if (this.isRecursive && type.kind === 'pointer') return why`it may be walking a linked list`;
    const known = this.parts.get(offset);
    const part = known ?? { offset, type, align, certain: isCertain ? access : undefined };
    this.parts.set(offset, part);
    if (this.parts.size > MAX_PARTS) return why`more than ${MAX_PARTS} parts of it are loaded`;
    if (part.type !== type) return why`one part of it is loaded as two types`;
    if (!isCertain && (!known || known.align < align)) {
      if (offset < 0n || offset % BigInt(align) !== 0n) return why`${access} may not run`;
      const end = offset + storeSize(layout, type);
      if (end > this.neededBytes) this.neededBytes = end;
      this.neededAlign = Math.max(this.neededAlign, align);
    }
    part.align = Math.max(part.align, align);
    return undefined;
  }

  isReadableAt(calls: readonly CallLike[]): boolean {
    const { pointer, neededBytes, neededAlign } = this;
    const isReadable = (value: Value): boolean =>
      isDereferenceable(pointer.fn.module.layout, value, arrayType(I8, neededBytes), neededAlign);
    if (neededBytes === 0n || isReadable(pointer)) return true;
    const passed = calls.map((call) => call.operand(pointer.index));
    return passed.every((value) => value === pointer || isReadable(value));
  }
}

/** Whether each caller can tell that the call does not write the memory. */
function isLeftAlone({ index }: Argument, calls: readonly CallLike[]): boolean {
  return calls.every((call) => {
    return !new AliasAnalysis(call.fn).mayWrite(call, wholeObject(call.operand(index)));
  });
}

/** What may write the memory of one of these loads, between the entry and that load. */
function writerBefore(loads: readonly Load[]): Instruction | undefined {
  for (const load of loads) {
    const aliases = new AliasAnalysis(load.fn);
    const writes = (inst: Instruction): boolean => aliases.mayWrite(inst, locationOf(load));
    for (let inst = load.previous; inst; inst = inst.previous) if (writes(inst)) return inst;
    const above = new Set(load.block.predecessors);
    for (const block of above) {
      const writer = block.instructions.find(writes);
      if (writer) return writer;
      for (const source of block.predecessors) above.add(source);
    }
  }
  return undefined;
}
