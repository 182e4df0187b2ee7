/** Passes the parts in place of the pointers: callers load them, and the callee keeps them in slots. */
import { baseAndOffset } from '../../../core/analysis/pointers';
import { POISON_METADATA } from '../../../core/analysis/poison';
import {
  AttributeList,
  AttributeSet,
  stringAttribute,
  type Attribute,
} from '../../../core/ir/attributes';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, poison } from '../../../core/ir/constants';
import {
  createAlloca,
  createGetElementPtr,
  createLoad,
  createStore,
  plainAccess,
} from '../../../core/ir/create';
import {
  replaceAllUses,
  setFunctionAttributes,
  setName,
  setOperand,
  setSignature,
  takeName,
} from '../../../core/ir/edit';
import type { Argument, IRFunction } from '../../../core/ir/function';
import { is, type Alloca, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { indexType, sizeInBits } from '../../../core/ir/type-layout';
import { functionType, I8, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { ALIAS_METADATA } from '../../../core/transform/access-metadata';
import { callWith } from '../../../core/transform/calls';
import { eraseDeadChains, replaceAndErase } from '../../../core/transform/dead-code';
import { eraseUnreached } from '../../../core/transform/dead-blocks';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { markUncallable } from '../shared/subprograms';
import type { Part } from './parts';

export type Plan = ReadonlyMap<Argument, readonly Part[]>;

/** Gives the new slots, each of which can be promoted to a value. */
export function passByValue(fn: IRFunction, plan: Plan, calls: readonly CallLike[]): Alloca[] {
  const old = fn.args;
  const parameters = old.flatMap<Argument | Type>(
    (argument) => plan.get(argument)?.map(({ type }) => type) ?? argument,
  );
  const types = parameters.map((each) => (each.kind === 'argument' ? each.type : each));
  const newType = functionType(fn.functionType.result, types);
  const unused = old.filter((argument) => plan.get(argument)?.length === 0);
  const dropped = calls.flatMap((call) => unused.map(({ index }) => call.operand(index)));
  for (const call of calls) {
    const args = old.flatMap((argument) => {
      const passed = call.operand(argument.index);
      return plan.get(argument)?.map((part) => loadPart(passed, part, call)) ?? passed;
    });
    const details = {
      functionType: newType,
      attributes: rearranged(call.details.attributes, old, plan),
    };
    const replacement = new Builder(call).add(callWith(call, { args, details }));
    copyMetadata(replacement, call, 'prof');
    if (call.hasUses) takeName(replacement, call);
    replaceAndErase(call, replacement);
    allowVectors(replacement.fn, plan);
  }

  eraseDeadChains(dropped);

  const builder = new Builder({ above: fn.entry.firstNonPhi });
  builder.debugLocation = undefined;
  const slots = [...plan]
    .map(([argument, parts]) => [argument, slotsFor(argument, parts, builder)] as const)
    .flatMap(([argument, own]) => moveToSlots(argument, own));
  const attributes = rearranged(fn.attributes, old, plan);
  setSignature(fn, fn.functionType.result, parameters);
  setFunctionAttributes(fn, attributes);
  allowVectors(fn, plan);
  markUncallable(fn);
  const incoming = fn.args.filter((argument) => !old.includes(argument));
  return slots.map((slot, index) => {
    setName(incoming[index], slot.name.replace(/allc\d*$/, 'val'));
    const store = createStore(incoming[index], slot, plainAccess(slot.details.align));
    new Builder({ above: present(slot.next, 'what follows a slot') }).add(store);
    return slot;
  });
}

function loadPart(base: Value, { offset, type, align, certain }: Part, call: CallLike): Value {
  const builder = new Builder(call);
  const index = integerOfType(indexType(call.fn.module.layout, base.type), offset);
  const address = offset === 0n ? base : builder.add(createGetElementPtr(I8, base, [index]));
  const load = builder.add(createLoad(type, address, plainAccess(align)), `${base.name}.val`);
  if (!certain) return load;
  const kinds = ['dereferenceable', 'dereferenceable_or_null', 'noundef', 'nontemporal'];
  // Other loads of the part may not have had these, and must not see poison because of them.
  const poisoning = certain.metadata('noundef') ? POISON_METADATA : [];
  copyMetadata(load, certain, ...ALIAS_METADATA, ...kinds, ...poisoning);
  return load;
}

function rearranged(list: AttributeList, old: readonly Argument[], plan: Plan): AttributeList {
  const origins = old.flatMap((argument, index) => plan.get(argument)?.map(() => -1) ?? index);
  const parameters = origins.map((at) => (at < 0 ? AttributeSet.EMPTY : list.parameter(at)));
  const sizes = list.fn.get('allocsize');
  const renumbered: Attribute[] = sizes
    ? [{ ...sizes, numbers: sizes.numbers?.map((at) => BigInt(origins.indexOf(Number(at)))) }]
    : [];
  return new AttributeList(list.fn.with(...renumbered), list.result, parameters);
}

const VECTOR_WIDTH = 'min-legal-vector-width';

/** Both sides must agree on the registers in which a vector is passed. */
function allowVectors(fn: IRFunction, plan: Plan): void {
  const vectors = [...plan.values()].flat().filter(({ type }) => type.kind === 'vector');
  const width = Math.max(
    0,
    ...vectors.map(({ type }) => Number(sizeInBits(fn.module.layout, type))),
  );
  const { attributes } = fn;
  if (width <= Number(attributes.fn.string(VECTOR_WIDTH) ?? Infinity)) return;
  const widened = attributes.fn.with(stringAttribute(VECTOR_WIDTH, String(width)));
  setFunctionAttributes(fn, attributes.withFunction(widened));
}

/** By their offsets. */
function slotsFor(
  { name }: Argument,
  parts: readonly Part[],
  builder: Builder,
): Map<bigint, Alloca> {
  const { allocaSpace } = builder.fn.module.layout;
  return new Map(
    parts.map(({ offset, type, align }) => {
      return [
        offset,
        builder.add(createAlloca(type, align, allocaSpace), `${name}.${offset}.allc`),
      ];
    }),
  );
}

function moveToSlots(argument: Argument, slots: ReadonlyMap<bigint, Alloca>): Alloca[] {
  const { layout } = argument.fn.module;
  const steps: Instruction[] = [];
  const { users } = argument;
  for (let user = users.pop(); user; user = users.pop()) {
    if (is(user, 'load') || is(user, 'store')) {
      const slot = slots.get(baseAndOffset(layout, user.pointer).offset);
      setOperand(user, user.operandCount - 1, present(slot, 'the slot of a part'));
    } else if (user.kind === 'instruction') {
      steps.push(user);
      for (const next of user.users) users.push(next);
    }
  }
  eraseUnreached(steps);
  replaceAllUses(argument, poison(argument.type));
  return [...slots.values()];
}
