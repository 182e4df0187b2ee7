/**
 * A local object escapes when its address is stored, or handed to a call that may keep it. Until
 * then no callee can touch it, and no pointer that is loaded or returned can point into it.
 */
import { comesBefore, type BasicBlock } from '../../ir/block';
import { argumentAttribute, callHas, mayWriteMemory } from '../../ir/effects';
import { Flag } from '../../ir/flags';
import type { Argument } from '../../ir/function';
import { isCallLike, type CallLike, type Instruction } from '../../ir/instruction';
import { VOID } from '../../ir/types';
import type { Value } from '../../ir/values';
import { cachedAnalysis } from '../manager';
import { isLocalObject, underlyingObject } from './objects';

/** An object with more uses than this is taken to have escaped from the start. */
const MAX_USES = 100;
/** A search for a path gives up, and assumes one, after this many blocks. */
const MAX_BLOCKS = 256;
/** The bits of `captures(...)` that allow an access. */
const PROVENANCE = 0b1100n;

type Fate = 'harmless' | 'derives' | 'escapes';

function fateInCall(call: CallLike, index: number): Fate {
  if (index === call.operandCount - 1 || call.intrinsic === 'llvm.assume') return 'harmless';
  if (index >= call.argumentCount) return 'escapes';
  if (underlyingObject(call) !== call && call.intrinsic) return 'derives';
  const isMute = call.type === VOID && callHas(call, 'nounwind') && callHas(call, 'willreturn');
  if (isMute && !mayWriteMemory(call)) return 'harmless';
  if (argumentAttribute(call, index, 'byval')) return 'harmless';
  const [elsewhere, byReturning] = argumentAttribute(call, index, 'captures')?.numbers ?? [];
  if (elsewhere === undefined || elsewhere & PROVENANCE) return 'escapes';
  const isReturned = byReturning & PROVENANCE || argumentAttribute(call, index, 'returned');
  return isReturned ? 'escapes' : 'harmless';
}

function fateOf(user: Instruction, index: number): Fate {
  if (isCallLike(user)) return fateInCall(user, index);
  switch (user.opcode) {
    case 'load':
    case 'store':
    case 'cmpxchg':
    case 'atomicrmw': {
      const isAddress = index === (user.opcode === 'store' ? 1 : 0);
      return isAddress && !user.has(Flag.volatile) ? 'harmless' : 'escapes';
    }
    case 'getelementptr':
    case 'bitcast':
    case 'addrspacecast':
    case 'phi':
    case 'select':
      return user.type.kind === 'pointer' ? 'derives' : 'escapes';
    case 'icmp':
    case 'ret':
    case 'va_arg':
      return 'harmless';
    default:
      return 'escapes';
  }
}

/** The instructions that let a local object escape, unless it has too many uses to tell. */
function findEscapes(object: Value): Instruction[] | undefined {
  const escapes: Instruction[] = [];
  const pointers = new Set([object]);
  let count = 0;
  for (const pointer of pointers) {
    for (let use = pointer.firstUse; use; use = use.next) {
      const { user } = use;
      if (++count > MAX_USES || user.kind !== 'instruction') return undefined;
      const fate = fateOf(user, use.index);
      if (fate === 'derives') pointers.add(user);
      else if (fate === 'escapes') escapes.push(user);
    }
  }
  return escapes;
}

const knownEscapes = cachedAnalysis('function', () => new Map<Value, Instruction[] | undefined>());

/** A search for one load asks about the same object at every call that it passes. */
function escapesOf(object: Argument | Instruction): readonly Instruction[] | undefined {
  const known = knownEscapes(object.fn);
  if (!known.has(object)) known.set(object, findEscapes(object));
  return known.get(object);
}

const laterBlocks = cachedAnalysis('cfg', () => new Map<BasicBlock, Set<BasicBlock>>());

/** Whether a path of at least one edge may lead from one block to the other. */
export function mayLeadTo(from: BasicBlock, to: BasicBlock): boolean {
  if (to.isEntry) return false;
  const known = laterBlocks(from.fn);
  const later = known.get(from) ?? new Set(from.successors);
  if (!known.has(from)) {
    known.set(from, later);
    for (const block of later) {
      if (later.size > MAX_BLOCKS) break;
      for (const successor of block.successors) later.add(successor);
    }
  }
  return later.size > MAX_BLOCKS || later.has(to);
}

/** Whether others may hold a pointer to the object: by the time `before` starts, or else ever. */
export function mayHaveEscaped(object: Value, before?: Instruction): boolean {
  const isInFunction = object.kind === 'argument' || object.kind === 'instruction';
  const escapes = isInFunction && isLocalObject(object) ? escapesOf(object) : undefined;
  if (!escapes || !before) return escapes?.length !== 0;
  return escapes.some(
    (escape) =>
      (escape.block === before.block && comesBefore(escape, before)) ||
      mayLeadTo(escape.block, before.block),
  );
}
