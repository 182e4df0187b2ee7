/** `memory(...)`: which kinds of memory the functions read and write. Their own allocas do not count. */
import { isExactDefinition } from '../../../core/analysis/global-uses';
import {
  AliasAnalysis,
  onlyLocationOf,
  underlyingObject,
  type MemoryLocation,
} from '../../../core/analysis/alias';
import { isIdentifiedObject } from '../../../core/analysis/alias/objects';
import { AttributeList, numberAttribute } from '../../../core/ir/attributes';
import { mayReadMemory, mayWriteMemory } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import { is, isCallLike, type CallLike, type Instruction } from '../../../core/ir/instruction';
import {
  Access,
  accessTo,
  ANY_EFFECTS,
  declaredEffects,
  effectsEverywhere,
  effectsOn,
  type MemoryEffects,
} from '../../../core/ir/memory-effects';
import { isVolatile } from '../../../core/ir/memory-operations';
import { scalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { choicesOf, textOf, type Group } from './group';

const ARGUMENTS = effectsOn('argmem', Access.readwrite);
const MAX_OBJECTS = 8;

export function inferMemory(group: Group): void {
  let effects: MemoryEffects = Access.none;
  let handedOn: MemoryEffects = Access.none;
  for (const fn of group.members) {
    const body = effectsOfBody(fn, group);
    effects |= body.own & declaredEffects(fn.attributes.fn);
    handedOn |= body.handedOn;
    if (effects === ANY_EFFECTS) return;
  }
  // What one member does to its arguments, it does to whatever another passes to it.
  effects |= handedOn & effectsEverywhere(accessTo(effects, 'argmem'));
  for (const fn of group.members) narrowEffects(fn, effects, group);
}

function narrowEffects(fn: IRFunction, found: MemoryEffects, group: Group): void {
  const { attributes } = fn;
  const effects = found & declaredEffects(attributes.fn);
  if (effects === declaredEffects(attributes.fn)) return;
  const memory = numberAttribute('memory', effects);
  const parameters = attributes.parameters.map((set) => {
    return accessTo(effects, 'argmem') & Access.write ? set : set.without('writable');
  });
  const because =
    effects === Access.none
      ? 'it touches no memory that its caller can see'
      : 'that covers each access and call in it';
  group.set(
    fn,
    new AttributeList(attributes.fn.with(memory), attributes.result, parameters),
    why`${fn} is ${textOf(memory)}: ${because}`,
  );
}

interface BodyEffects {
  own: MemoryEffects;
  /** The memory that it passes pointers to, in calls within the group. */
  handedOn: MemoryEffects;
}

function effectsOfBody(fn: IRFunction, group: Group): BodyEffects {
  const { fn: attributes, parameters } = fn.attributes;
  const declared = declaredEffects(attributes);
  if (!isExactDefinition(fn) || declared === Access.none) {
    return { own: declared, handedOn: Access.none };
  }
  const aliases = new AliasAnalysis(fn);
  const ownsArguments = parameters.some((set) => set.has('inalloca') || set.has('preallocated'));
  const effects: BodyEffects = { own: ownsArguments ? ARGUMENTS : 0, handedOn: 0 };
  for (const inst of fn.instructions) {
    if (!isCallLike(inst)) effects.own |= effectsOfAccess(inst, aliases);
    else if (group.callsMember(inst) && inst.details.bundles.length === 0) {
      effects.handedOn |= effectsThroughArguments(inst, Access.readwrite, aliases);
    } else if (inst.intrinsic !== 'llvm.pseudoprobe') effects.own |= effectsOfCall(inst, aliases);
    if (effects.own === ANY_EFFECTS) break;
  }
  return effects;
}

function effectsOfAccess(inst: Instruction, aliases: AliasAnalysis): MemoryEffects {
  const access =
    (mayReadMemory(inst) ? Access.read : 0) | (mayWriteMemory(inst) ? Access.write : 0);
  if (access === Access.none) return access;
  const location = onlyLocationOf(inst);
  if (!location) return effectsEverywhere(access);
  const unseen = isVolatile(inst) ? effectsOn('inaccessiblemem', access) : Access.none;
  return unseen | effectsAt(location, access, aliases);
}

function effectsOfCall(call: CallLike, aliases: AliasAnalysis): MemoryEffects {
  const effects = aliases.effectsOf(call);
  // The callee may get at the memory of our arguments by way of a captured pointer.
  const captured = effectsOn('argmem', accessTo(effects, 'other'));
  const passed = effectsThroughArguments(call, accessTo(effects, 'argmem'), aliases);
  return (effects & ~ARGUMENTS) | captured | passed;
}

function effectsThroughArguments(
  call: CallLike,
  access: number,
  aliases: AliasAnalysis,
): MemoryEffects {
  let effects: MemoryEffects = Access.none;
  for (const pointer of access === Access.none ? [] : call.args) {
    if (scalarType(pointer.type).kind !== 'pointer') continue;
    effects |= effectsAt({ pointer, size: 'anywhere', tagged: call }, access, aliases);
  }
  return effects;
}

/** Looks through phis and selects, unless that takes too many steps. */
function objectsBehind(pointer: Value): Value[] {
  const seen = new Set([underlyingObject(pointer)]);
  const objects: Value[] = [];
  for (const value of seen) {
    if (seen.size >= MAX_OBJECTS) return [underlyingObject(pointer)];
    const choices = choicesOf(value);
    if (choices) for (const choice of choices) seen.add(underlyingObject(choice));
    else objects.push(value);
  }
  return objects;
}

function effectsAt(
  location: MemoryLocation,
  wanted: number,
  aliases: AliasAnalysis,
): MemoryEffects {
  const { pointer } = location;
  const objects = objectsBehind(pointer);
  const masks = objects.map((object) => {
    return is(object, 'alloca')
      ? Access.none
      : aliases.accessMask({ ...location, pointer: object });
  });
  const access = wanted & masks.reduce((all, mask) => all | mask, Access.none);
  const object = objects.length === 1 ? objects[0] : underlyingObject(pointer);
  if (object.kind === 'argument') return effectsOn('argmem', access);
  const elsewhere = effectsOn('other', access) | effectsOn('errnomem', access);
  return isIdentifiedObject(object) ? elsewhere : elsewhere | effectsOn('argmem', access);
}
