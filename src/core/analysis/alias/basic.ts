/**
 * `basic-aa`: all that follows from the IR itself, with no help from the front end. It knows how
 * pointers were computed, which objects have been captured, and what attributes say of calls.
 */
import { calledLibraryFunction, intTypeOf } from '../../facts/library';
import { libraryAllocator } from '../../facts/library/allocators';
import { argumentAttribute, bundleTagAt, callEffects, callHas } from '../../ir/effects';
import { is, type CallLike } from '../../ir/instruction';
import { Access, accessTo, effectsEverywhere, effectsOn } from '../../ir/memory-effects';
import { isStaticAlloca, isVolatile } from '../../ir/memory-operations';
import { scalarType, scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { Captured, provenanceCaptured, provenanceCapturedBefore } from '../captures';
import { cachedAnalysis } from '../manager';
import { argumentLocation, wholeObject, type MemoryLocation } from './location';
import { isLocalObject, underlyingObject, underlyingObjects } from './objects';
import { keyOf, PointerComparison } from './pointer-comparison';
import { NO_ALIAS, type AliasProvider, type AliasResult, type AliasStack } from './provider';

/** How many phis, selects and objects are looked at to see whether memory is constant. */
const MAX_SOURCES = 8;

/** A batch of questions lasts until the next edit. */
const knownAnswers = cachedAnalysis('function', () => new Map<Value, Map<string, AliasResult>>());

function alias(a: MemoryLocation, b: MemoryLocation, stack: AliasStack): AliasResult {
  const isAcrossIterations = !!(a.isOfAnyIteration || b.isOfAnyIteration);
  const key = (): string =>
    `${keyOf(a)} ${keyOf(b)} ${isAcrossIterations} ${stack.asksCapturedBefore}`;
  const batch = knownAnswers(stack.fn);
  const known = batch.get(b.pointer)?.get(key());
  if (known) return known;
  const comparison = new PointerComparison(stack, isAcrossIterations);
  const result = comparison.alias(a, b);
  if (comparison.wasCostly) {
    batch.set(b.pointer, (batch.get(b.pointer) ?? new Map()).set(key(), result));
  }
  return result;
}

function maskOfObject(object: Value): number {
  if (object.kind === 'variable' && object.properties.isConstant) return Access.none;
  if (object.kind !== 'argument') return Access.readwrite;
  // It is constant only while the function runs, so a read must still stay inside the function.
  const { attributes } = object;
  const isReadOnly = attributes.has('readonly') || attributes.has('readnone');
  return isReadOnly && attributes.has('noalias') ? Access.read : Access.readwrite;
}

function accessMask({ pointer }: MemoryLocation): number {
  const object = underlyingObject(pointer);
  if (!is(object, 'phi') && !is(object, 'select')) return maskOfObject(object);
  const masks = underlyingObjects(object, MAX_SOURCES)?.map(maskOfObject);
  return masks?.reduce((a, b) => a | b, Access.none) ?? Access.readwrite;
}

function isGuard({ intrinsic }: CallLike): boolean {
  return intrinsic === 'llvm.experimental.guard';
}

/** Leaving compiled code may read anything. It claims to write only so that it keeps its place. */
const DEOPTIMIZING = effectsEverywhere(Access.read) | effectsOn('inaccessiblemem', Access.write);

function accessThrough(call: CallLike, index: number): number {
  if (index >= call.argumentCount) {
    return bundleTagAt(call, index) === 'deopt' ? Access.read : Access.readwrite;
  }
  const has = (name: string): boolean => argumentAttribute(call, index, name) !== undefined;
  if (has('byval')) return Access.read;
  if (has('readnone')) return Access.none;
  if (has('readonly')) return Access.read;
  return has('writeonly') ? Access.write : Access.readwrite;
}

/** `tail` says that the callee touches none of the caller's allocas, but to copy one for `byval`. */
function avoidsFrame(call: CallLike): boolean {
  const { tail } = call.details;
  if (tail !== 'tail' && tail !== 'musttail') return false;
  return !call.args.some((_, index) => argumentAttribute(call, index, 'byval'));
}

/** What a callee can do to the object without being handed a pointer to it. */
function accessFromOutside(call: CallLike, object: Value, stack: AliasStack): number {
  // When `setjmp` returns again, what follows it may have run already.
  if (object === call || (!is(object, 'alloca') && callHas(call, 'returns_twice'))) {
    return Access.readwrite;
  }
  const captured = stack.asksCapturedBefore
    ? provenanceCapturedBefore(object, call, false)
    : provenanceCaptured(object);
  if (captured === Captured.nothing) return Access.none;
  return captured === Captured.readProvenance ? Access.read : Access.readwrite;
}

function accessByCall(call: CallLike, location: MemoryLocation, stack: AliasStack): number {
  const object = underlyingObject(location.pointer);
  if (is(object, 'alloca')) {
    if (avoidsFrame(call)) return Access.none;
    if (call.intrinsic === 'llvm.stackrestore' && !isStaticAlloca(object)) return Access.write;
  }
  const effects = stack.effectsOf(call);
  let access = accessTo(effects, 'other');
  if (access !== Access.none) access &= accessFromOutside(call, object, stack);
  const toArguments = accessTo(effects, 'argmem');
  for (let index = 0; index < call.operandCount - 1 && toArguments & ~access; index++) {
    if (scalarType(call.operand(index).type).kind !== 'pointer') continue;
    const added = toArguments & accessThrough(call, index) & ~access;
    if (added && stack.alias(argumentLocation(call, index), location) !== NO_ALIAS) access |= added;
  }
  const toErrno = accessTo(effects, 'errnomem');
  if (toErrno & ~access && stack.mayBeErrno(location)) access |= toErrno;
  if (access !== Access.readwrite) return access;

  // It claims to write only so that stores stay above it.
  if (call.intrinsic === 'llvm.invariant.start') return Access.read;
  const isApartFromNew = isNew(call) && stack.alias(wholeObject(call), location) === NO_ALIAS;
  return isApartFromNew ? Access.none : access;
}

/** A `new` expression touches no memory that the program can see, but for what it returns. */
function isNew(call: CallLike): boolean {
  const allocator = libraryAllocator(calledLibraryFunction(call));
  return allocator?.action === 'alloc' && allocator.contents !== undefined;
}

export const BASIC: AliasProvider = {
  alias,
  accessMask,
  accessThrough,
  accessByCall,
  effectsOf(call) {
    const isDeoptimizing = isGuard(call) || call.intrinsic === 'llvm.experimental.deoptimize';
    if (isDeoptimizing) return DEOPTIMIZING;
    // A volatile access may do things that the program cannot see.
    const unseen = isVolatile(call) ? effectsOn('inaccessiblemem', Access.readwrite) : Access.none;
    return callEffects(call) | unseen;
  },
  mayBeErrno({ pointer, size, isUpperBound }, { fn }) {
    const bytes = scalarWidth(intTypeOf(fn.module)) / 8;
    if (typeof size === 'bigint' && size > bytes && !isUpperBound) return false;
    return !isLocalObject(underlyingObject(pointer));
  },
  accessBetweenCalls(call, other, stack) {
    const writes = (each: CallLike): boolean =>
      (stack.effectsOf(each) & effectsEverywhere(Access.write)) !== 0;
    if (isGuard(call)) return writes(other) ? Access.read : Access.none;
    if (isGuard(other)) return writes(call) ? Access.write : Access.none;
    return Access.readwrite;
  },
};
