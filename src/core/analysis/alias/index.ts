/**
 * Alias analysis: whether two locations may overlap, and what an instruction may do to one.
 *
 *   %a = alloca i32
 *   store i32 1, ptr %p     ; cannot touch %a: an argument is older than the alloca
 *   call void @g()          ; nor can this, as long as the address of %a has not escaped
 *
 * Answers are for one turn of any loop: a value that both pointers use is taken to be the same.
 */
import { argumentAttribute, callEffects, mayReadMemory, mayWriteMemory } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { is, isCallLike, type CallLike, type Instruction } from '../../ir/instruction';
import { Access, accessTo } from '../../ir/memory-effects';
import { isStaticAlloca } from '../../ir/memory-operations';
import { scalarType } from '../../ir/types';
import type { Value } from '../../ir/values';
import { mayHaveEscaped } from './escape';
import { argumentLocation, onlyLocationOf, type MemoryLocation, type Overlap } from './location';
import { isLocalObject, underlyingObject } from './objects';
import { PointerComparison } from './pointer-comparison';
import { areTaggedApart, isTaggedConstant } from './tags';

export { mayHaveEscaped } from './escape';
export { locationOf, type MemoryLocation } from './location';
export { isLocalObject, underlyingObject } from './objects';

/** The size of `errno`, an `int`. */
const ERRNO_BYTES = 4n;

/** What the instruction may do to memory at all, as bits of `Access`. */
function anyAccess(inst: Instruction): number {
  return (mayReadMemory(inst) ? Access.read : 0) | (mayWriteMemory(inst) ? Access.write : 0);
}

/** Whether nothing writes the location while the function runs. */
export function isConstantMemory({ pointer, tagged }: MemoryLocation): boolean {
  const object = underlyingObject(pointer);
  if (object.kind === 'variable' && object.properties.isConstant) return true;
  const isReadOnly = object.kind === 'argument' && object.attributes.has('readonly');
  return (isReadOnly && object.attributes.has('noalias')) || isTaggedConstant(tagged);
}

function accessThrough(call: CallLike, index: number): number {
  const has = (name: string): boolean =>
    index < call.argumentCount && argumentAttribute(call, index, name) !== undefined;
  if (has('byval')) return Access.read;
  if (has('readnone')) return Access.none;
  if (has('readonly')) return Access.read;
  return has('writeonly') ? Access.write : Access.readwrite;
}

function pointerOperands(call: CallLike): number[] {
  const handedOver = call.operandUses.slice(0, -1);
  return handedOver.filter(({ value }) => holdsPointers(value)).map(({ index }) => index);
}

function holdsPointers({ type }: Value): boolean {
  return scalarType(type).kind === 'pointer';
}

export class AliasAnalysis {
  /** With `asksCapturedBefore`, an object counts as private until it escapes, even if it does so later. */
  constructor(
    private readonly fn: IRFunction,
    private readonly asksCapturedBefore = false,
  ) {}

  overlap(a: MemoryLocation, b: MemoryLocation): Overlap {
    const overlap = new PointerComparison(this.fn, this.asksCapturedBefore).overlap(a, b);
    return overlap === 'may' && areTaggedApart(a.tagged, b.tagged) ? 'no' : overlap;
  }

  /** What the instruction may do to the location, as bits of `Access`. */
  access(inst: Instruction, location: MemoryLocation): number {
    const possible = anyAccess(inst);
    if (possible === Access.none) return possible;
    const allowed = isConstantMemory(location) ? possible & Access.read : possible;
    if (isCallLike(inst)) return allowed & this.accessByCall(inst, location);
    const own = onlyLocationOf(inst);
    // An ordered access lets the writes of other threads be seen, wherever they were made.
    const ordering = 'ordering' in inst.details ? inst.details.ordering : undefined;
    if (!own || (ordering ?? 'unordered') !== 'unordered') return allowed;
    if (this.overlap(own, location) === 'no') return Access.none;
    return allowed & (inst.opcode === 'load' ? Access.read : Access.write);
  }

  mayWrite(inst: Instruction, location: MemoryLocation): boolean {
    return mayWriteMemory(inst) && (this.access(inst, location) & Access.write) !== 0;
  }

  /** Whether `writer` may change anything that the call reads or writes. */
  mayClobber(writer: Instruction, call: CallLike): boolean {
    if (!mayWriteMemory(writer) || areTaggedApart(writer, call)) return false;
    if (is(writer, 'store') && !writer.details.ordering) {
      const written = onlyLocationOf(writer);
      return !written || this.access(call, written) !== Access.none;
    }
    if (isCallLike(writer) && writer.intrinsic === 'llvm.assume') return false;
    if (touchesOnlyArguments(call)) {
      return pointerOperands(call).some((at) => this.mayWrite(writer, argumentLocation(call, at)));
    }
    if (!isCallLike(writer) || !touchesOnlyArguments(writer)) return true;
    return pointerOperands(writer).some(
      (at) =>
        accessThrough(writer, at) & Access.write && this.access(call, argumentLocation(writer, at)),
    );
  }

  private accessByCall(call: CallLike, location: MemoryLocation): number {
    if (areTaggedApart(call, location.tagged)) return Access.none;
    const object = underlyingObject(location.pointer);
    const { intrinsic } = call;
    if (intrinsic === 'llvm.stackrestore' && is(object, 'alloca') && !isStaticAlloca(object)) {
      return Access.write;
    }
    // These claim to write only so that they keep their place.
    if (intrinsic === 'llvm.experimental.guard' || intrinsic === 'llvm.invariant.start') {
      return Access.read;
    }
    const effects = callEffects(call);
    const isHidden =
      accessTo(effects, 'other') !== Access.none &&
      object !== call &&
      !mayHaveEscaped(object, this.asksCapturedBefore ? call : undefined);
    const isTooWide = typeof location.size === 'bigint' && location.size > ERRNO_BYTES;
    let access: number = isHidden ? Access.none : accessTo(effects, 'other');
    if (!isLocalObject(object) && !isTooWide) access |= accessTo(effects, 'errnomem');
    for (const index of pointerOperands(call)) {
      // What a call lets escape, it may then reach by any route.
      const reach = accessTo(effects, 'argmem') | (isHidden ? accessTo(effects, 'other') : 0);
      const added = reach & accessThrough(call, index) & ~access;
      if (added && this.overlap(argumentLocation(call, index), location) !== 'no') access |= added;
    }
    return access;
  }
}

function touchesOnlyArguments(call: CallLike): boolean {
  // `argmem` has the lowest two bits.
  return callEffects(call) <= Access.readwrite;
}
