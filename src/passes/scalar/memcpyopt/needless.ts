/** Copies that do nothing, and a `memmove` that is more careful than it need be. */
import { AliasAnalysis } from '../../../core/analysis/alias';
import { wholeObject } from '../../../core/analysis/alias/location';
import { underlyingObject } from '../../../core/analysis/alias/objects';
import type { MemoryVersion } from '../../../core/analysis/memory-ssa';
import { distanceBetween } from '../../../core/analysis/pointers';
import { isNeverPoison } from '../../../core/analysis/poison';
import { simplifyInstruction } from '../../../core/analysis/simplify';
import { integerValue, isNullValue, isUndefOrPoison } from '../../../core/ir/constants';
import { erase } from '../../../core/ir/edit';
import { intrinsicOf, is, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { isMemset, isVolatile } from '../../../core/ir/memory-operations';
import { isInstruction, type Value } from '../../../core/ir/values';
import { redeclare } from '../../../core/transform/memory-calls';
import { why } from '../../reason';
import { accessWords } from '../../shared/access-words';
import { copyOf, copyWords, eraseCopy, type CopyCall } from './copy';
import type { State } from './state';

export function removeEmptyCopy(copy: CopyCall, state: State): boolean {
  const length = (isInstruction(copy.length) && simplifyInstruction(copy.length)) || copy.length;
  const isEmpty = isNullValue(length) || isUndefOrPoison(length);
  if (!isEmpty && copy.source !== copy.target) return false;
  return state.change(
    why`Deleted ${copyWords(copy)}: it copies ${isEmpty ? 'no bytes' : 'memory onto itself'}`,
    () => eraseCopy(copy),
  );
}

/** Whether the pointer is into an alloca that nothing has written, given the last write there. */
function isUninitialized(pointer: Value, lastWrite: MemoryVersion): boolean {
  const object = underlyingObject(pointer);
  if (!is(object, 'alloca') || lastWrite.kind === 'block') return false;
  if (lastWrite.kind === 'liveOnEntry') return true;
  return intrinsicOf(lastWrite) === 'llvm.lifetime.start' && lastWrite.operand(0) === object;
}

function mayLeavePoison(write: MemoryVersion): boolean {
  if (write.kind !== 'instruction') return write.kind === 'block';
  return is(write, 'store')
    ? !isNeverPoison(write.value)
    : intrinsicOf(write) !== 'llvm.lifetime.start';
}

export function removeUndefinedCopy(
  copy: CopyCall,
  lastWrite: MemoryVersion,
  state: State,
): boolean {
  if (!isUninitialized(copy.source, lastWrite)) return false;
  if (mayLeavePoison(state.lastWrite(copy.writer, copy.written))) {
    state.cx.missed(
      why`${copyWords(copy)} copies only undef, but stays: ${copy.target} may hold poison, which is worse`,
    );
    return false;
  }
  const reason = why`Deleted ${copyWords(copy)}: nothing has written its source, so whatever ${copy.target} holds will do`;
  return state.change(reason, () => eraseCopy(copy));
}

/** Whether the copy reads only undefined bytes, but for those that `writer` wrote. */
export function readsOnlyWhatWasWritten(
  copy: CopyCall,
  writer: Instruction,
  state: State,
): boolean {
  return isUninitialized(copy.source, state.lastWrite(writer, copy.read));
}

export function improveMove(call: CallLike, state: State): boolean {
  const move = copyOf(call);
  if (!new AliasAnalysis(state.fn).mayWrite(call, move.read)) {
    return state.change(
      why`${move.source} and ${move.target} cannot overlap, so ${call} becomes a memcpy`,
      () => redeclare(call, 'llvm.memcpy'),
    );
  }
  const fill = isVolatile(call) ? undefined : fillAround(move, state);
  if (!fill)
    return state.miss(call, why`Kept ${copyWords(move)} as a memmove: the two may overlap`);
  return state.change(
    why`Deleted ${copyWords(move)}: it only moves bytes that ${accessWords(fill)} has made all alike`,
    () => erase(call),
  );
}

/** A `memset` that covers both sides of a move towards the start of its object. */
function fillAround(
  { writer, source, target, size }: CopyCall,
  state: State,
): Instruction | undefined {
  const offset = distanceBetween(state.layout, target, source);
  if (size === undefined || offset === undefined || offset <= 0n) return undefined;
  const both = { pointer: target, size: offset + size };
  const fill = state.lastWrite(writer, both);
  if (
    fill.kind !== 'instruction' ||
    !isMemset(fill) ||
    (integerValue(fill.operand(2)) ?? 0n) < both.size
  )
    return undefined;
  return state.aliases.overlap(wholeObject(fill.operand(0)), wholeObject(target)) === 'must'
    ? fill
    : undefined;
}
