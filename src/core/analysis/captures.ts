/**
 * Capture tracking. A pointer is captured, or escapes, when it is stored or handed to a call that
 * may keep it. Until a local object's address is captured, no callee can touch the object, and no
 * pointer that is loaded or returned can point into it.
 */
import { comesBefore } from '../ir/block';
import { CAPTURE_COMPONENTS } from '../ir/attribute-table';
import { isNullValue } from '../ir/constants';
import { argumentAttribute, bundleTagAt, mayWriteMemory } from '../ir/effects';
import type { Argument } from '../ir/function';
import { isCallLike, type CallLike, type Instruction } from '../ir/instruction';
import { isVolatile } from '../ir/memory-operations';
import { isEqualityPredicate } from '../ir/predicates';
import { VOID } from '../ir/types';
import type { Use } from '../ir/use';
import type { Value } from '../ir/values';
import { isLocalObject, returnsPointerIntoArgument } from './alias/objects';
import { dominatorTree } from './dominators';
import { cachedAnalysis } from './manager';
import { mayBeInCycle, mayReach } from './reachability';

/** What of a pointer gets out, as in `captures(...)`. Only provenance allows an access. */
export const Captured = {
  nothing: 0,
  isNull: 0b0001,
  address: 0b0011,
  readProvenance: 0b0100,
  provenance: 0b1100,
  all: 0b1111,
} as const;

/** What one use gives away, and what it passes on in the user's result. Both are `Captured` bits. */
type UseEffect = readonly [captured: number, passedOn: number];

const HARMLESS: UseEffect = [Captured.nothing, Captured.nothing];
const DERIVES: UseEffect = [Captured.nothing, Captured.all];
const ESCAPES: UseEffect = [Captured.all, Captured.nothing];

/** A pointer with more uses than this is taken to be captured from the start. */
const MAX_USES = 100;

/** What the attributes of a call and its callee together allow for an argument. */
export function capturesByArgument(call: CallLike, index: number): UseEffect {
  if (argumentAttribute(call, index, 'byval')) return HARMLESS;
  let [captured, passedOn]: number[] = [Captured.all, Captured.all];
  for (const list of [call.details.attributes, call.calledFunction?.attributes]) {
    const masks = list?.parameter(index).get('captures')?.numbers;
    if (!masks) continue;
    captured &= Number(masks[0]);
    passedOn &= Number(masks[1]);
  }
  return [captured, passedOn];
}

function effectInCall(call: CallLike, index: number): UseEffect {
  if (index === call.operandCount - 1 || call.intrinsic === 'llvm.assume') return HARMLESS;
  if (returnsPointerIntoArgument(call)) return DERIVES;
  if (isVolatile(call)) return ESCAPES;
  if (index >= call.argumentCount) return bundleTagAt(call, index) === 'deopt' ? HARMLESS : ESCAPES;
  const effect = capturesByArgument(call, index);
  if (call.type !== VOID || mayWriteMemory(call)) return effect;
  // It has nowhere to put the pointer, but may tell of the address by throwing or by never ending.
  return [effect[0] & Captured.address, Captured.nothing];
}

/** `!captures` on a store limits what those who load the pointer may do with it. */
function capturedByStoring(store: Instruction): number {
  const words = store.metadata('captures');
  if (!words) return Captured.all;
  const masks = words.operands.map((_, at) => CAPTURE_COMPONENTS.get(words.stringAt(at) ?? ''));
  return masks.reduce<number>((all, mask) => all | (mask ?? Captured.all), Captured.nothing);
}

function effectOfUse(user: Instruction, index: number, base: Value): UseEffect {
  if (isCallLike(user)) return effectInCall(user, index);
  switch (user.opcode) {
    case 'store':
      if (index === 0) return [capturedByStoring(user), Captured.nothing];
      return isVolatile(user) ? ESCAPES : HARMLESS;
    case 'load':
    case 'cmpxchg':
    case 'atomicrmw':
    case 'va_arg':
      return index === 0 && !isVolatile(user) ? HARMLESS : ESCAPES;
    case 'getelementptr':
    case 'bitcast':
    case 'addrspacecast':
    case 'phi':
    case 'select':
      return user.type.kind === 'pointer' ? DERIVES : ESCAPES;
    case 'icmp': {
      const isAgainstNull =
        isNullValue(user.operand(1 - index)) && isEqualityPredicate(user.details.predicate);
      const isNullTest = isAgainstNull && user.operand(index) === base;
      return [isNullTest ? Captured.isNull : Captured.address, Captured.nothing];
    }
    case 'ptrtoaddr':
      return [Captured.address, Captured.nothing];
    default:
      return ESCAPES;
  }
}

interface Capture {
  readonly inst: Instruction;
  readonly use: Use;
  /** Bits of `Captured`. */
  readonly components: number;
}

/**
 * All that captures the pointer or one computed from it, or nothing if it has too many uses. It
 * does not follow the result of a capturing use for which `endsAt` holds.
 */
export function findCaptures(
  pointer: Argument | Instruction,
  endsAt?: (use: Use) => boolean,
): Capture[] | undefined {
  const captures: Capture[] = [];
  const pointers = new Set<Value>([pointer]);
  let count = 0;
  for (const each of pointers) {
    for (let use = each.firstUse; use; use = use.next) {
      const { user } = use;
      if (++count > MAX_USES || user.kind !== 'instruction') return undefined;
      const [components, passedOn] = effectOfUse(user, use.index, pointer);
      if (components !== Captured.nothing) captures.push({ inst: user, use, components });
      if (passedOn & ~components && !(components && endsAt?.(use))) pointers.add(user);
    }
  }
  return captures;
}

/** How a local object comes to be known outside, while its function runs. */
interface Escapes {
  readonly instructions: readonly Instruction[];
  /** The bits of `Captured.provenance` that they give away. */
  readonly provenance: number;
  /** An instruction that runs no later than any of them. It is found when first needed. */
  earliest?: Instruction;
}

const knownEscapes = cachedAnalysis('function', () => new Map<Value, Escapes | undefined>());

/** Nothing if the object may be known outside from the start. */
function escapesOf(object: Value): Escapes | undefined {
  if (object.kind !== 'argument' && object.kind !== 'instruction') return undefined;
  const known = knownEscapes(object.fn);
  if (known.has(object)) return known.get(object);
  const captures = (isLocalObject(object) ? findCaptures(object) : undefined)?.filter(
    ({ inst, components }) =>
      components & Captured.provenance && inst.parent && inst.opcode !== 'ret',
  );
  const escapes = captures && {
    instructions: captures.map(({ inst }) => inst),
    provenance: captures.reduce((all, each) => all | each.components, 0) & Captured.provenance,
  };
  known.set(object, escapes);
  return escapes;
}

/** Whether others may hold a pointer to the object: by the time `before` starts, or else ever. */
export function mayBeCaptured(object: Value, before?: Instruction): boolean {
  const escapes = escapesOf(object)?.instructions;
  if (!escapes || !before) return escapes?.length !== 0;
  return escapes.some((escape) => mayReach(escape, before));
}

/** The right to read, or to read and write, that others may ever have: bits of `Captured`. */
export function provenanceCaptured(object: Value): number {
  return escapesOf(object)?.provenance ?? Captured.provenance;
}

/**
 * The same, by the time `inst` starts, or with `orAt` by the time it ends. It takes all captures to
 * happen at the earliest, and so needs one search where `mayBeCaptured` needs one for each.
 */
export function provenanceCapturedBefore(object: Value, inst: Instruction, orAt: boolean): number {
  const escapes = escapesOf(object);
  if (!escapes?.provenance) return provenanceCaptured(object);
  const earliest = (escapes.earliest ??= escapes.instructions.reduce(commonDominator));
  const isTooLate =
    earliest === inst ? !orAt && !mayBeInCycle(inst.block) : !mayReach(earliest, inst);
  return isTooLate ? Captured.nothing : escapes.provenance;
}

function commonDominator(a: Instruction, b: Instruction): Instruction {
  if (a.block === b.block) return comesBefore(a, b) ? a : b;
  const block = dominatorTree(a.fn).nearestCommonDominator(a.block, b.block);
  if (block === a.block) return a;
  return block === b.block ? b : block.terminator;
}
