/**
 * Calls and memory, with no model of what is out there. A call that may write, and a store, is an
 * *effect*: both sides must make the same ones in the same order. A load, and a call that only
 * reads, is an unknown function of its operands and of how many effects came before. That is more
 * general than any real memory, so what is proved here holds for the real one.
 */
import { AttributeList } from '../../core/ir/attributes';
import { Flag } from '../../core/ir/flags';
import type { CallLike, Load, Store } from '../../core/ir/instruction';
import { Access, accessAnywhere, declaredEffects } from '../../core/ir/memory-effects';
import { storeSize } from '../../core/ir/type-layout';
import { PTR, VOID, type Type } from '../../core/ir/types';
import { present } from '../../core/support/invariant';
import { promisesOf } from '../../interpreter/promises';
import { COUNT_BITS, type Arguments, type Context, type Effect } from './context';
import {
  isMisaligned,
  isNull,
  keepAssumptions,
  lacksRoom,
  otherAttributes,
  otherMetadata,
} from './promises';
import {
  and,
  apply,
  bitSort,
  differ,
  equal,
  FALSE,
  ite,
  not,
  notCovered,
  number,
  TRUE,
  type Lane,
  type Lanes,
  type Term,
} from './terms';

const COUNT_SORT = bitSort(COUNT_BITS);

/** Records an effect, and gives the argument for the unknown functions that tell how it went. */
function record(cx: Context, effect: Omit<Effect, 'reached' | 'index'>): Arguments {
  const index = cx.count;
  cx.effects.push({ ...effect, reached: cx.reached, index });
  cx.count = cx.script.bits(apply('bvadd', index, number(1, COUNT_BITS)), COUNT_BITS);
  return [[index, COUNT_SORT]];
}

/** The function ends here, without returning, if the condition holds. */
export function stopIf(cx: Context, condition: Term, how: Term): void {
  if (condition === FALSE) return;
  cx.endings.push({ reached: cx.script.truth(and(cx.reached, condition)), count: cx.count, how });
  cx.reached = cx.script.truth(and(cx.reached, not(condition)));
}

/** What effect number `index` returns, for reading out of a model. */
export function resultOfEffect(cx: Context, type: Type, index: number): Lanes {
  return cx.input(`result ${type.id}`, type, [[number(index, COUNT_BITS), COUNT_SORT]]);
}

/** `operands` are the arguments, then the callee. */
export function encodeCall(cx: Context, call: CallLike, operands: readonly Lanes[]): Lanes {
  const { script } = cx;
  const { attributes, functionType, callingConvention, tail } = call.details;
  const declared = call.calledFunction?.attributes ?? AttributeList.EMPTY;
  const [own, its] = [otherAttributes(attributes), otherAttributes(declared)];
  const types = call.operands.map(({ type }) => type);
  const identity = [
    functionType.id,
    types.map(({ id }) => id),
    callingConvention,
    own.fixed,
  ].join();
  const promises = [
    ...own.droppable,
    ...otherMetadata(call),
    ...(tail.endsWith('tail') ? [tail] : []),
  ];
  promises.push(...[...its.fixed, ...its.droppable].map((key) => `${call.callee.name} ${key}`));
  const has = (name: string): boolean => attributes.fn.has(name) || declared.fn.has(name);
  if (has('returns_twice') || has('convergent')) notCovered('returns_twice and convergent calls');

  const callee = cx.wellDefined(present(operands.at(-1), 'a callee')[0]);
  const lanes = [...operands.slice(0, -1).flat(), { bits: callee, poison: FALSE }];
  const access = accessAnywhere(declaredEffects(declared.fn) & declaredEffects(attributes.fn));
  const isSureToReturn = has('willreturn') && has('nounwind');
  let [key, args]: [string, Arguments] = [`result ${call.type.id}`, []];
  if (access & Access.write) {
    args = record(cx, { identity, promises, operands: lanes });
    const stops = equal(args[0][0], script.unknown('last effect', COUNT_SORT));
    // Where only the call says that it returns, the callee is still free not to.
    const isDeclaredSure = declared.fn.has('willreturn') && declared.fn.has('nounwind');
    const mayStop = isDeclaredSure ? FALSE : stops;
    const never = declared.fn.has('noreturn') ? TRUE : mayStop;
    if (isSureToReturn) cx.undefinedIf(never);
    stopIf(cx, never, number(1, COUNT_BITS));
  } else {
    key = `${identity} ${promises.join()}`;
    const scalars = types.flatMap((type) => cx.scalarsOf(type));
    args = lanes.flatMap((lane, index) => asArguments(cx, lane, cx.widthOf(scalars[index])));
    if (access & Access.read) args = [...args, [cx.count, COUNT_SORT]];
    if (!declared.fn.has('speculatable')) {
      cx.undefinedIf(script.unknown(`${key} fails`, 'Bool', args));
    }
    const how = script.settled(script.unknown(`${key} stops`, COUNT_SORT, args));
    stopIf(cx, isSureToReturn ? FALSE : differ(how, number(0, COUNT_BITS)), how);
  }
  if (has('noreturn')) cx.undefinedIf(TRUE);
  return call.type === VOID ? [] : cx.input(key, call.type, args);
}

/** A function can tell poison and undef from any plain value, so those are arguments too. */
function asArguments(cx: Context, { bits, poison }: Lane, width: number): Arguments {
  return [
    [ite(poison, number(0, width), bits), bitSort(width)],
    [poison, 'Bool'],
    [and(not(poison), differ(bits, cx.script.settled(bits))), 'Bool'],
  ];
}

function accessedPointer(cx: Context, inst: Load | Store, lane: Lane): Term {
  const { type } = inst.pointer;
  if (inst.details.ordering) notCovered('atomic accesses');
  const pointer = cx.wellDefined(lane);
  cx.undefinedIf(isMisaligned(cx, pointer, type, inst.details.align));
  return pointer;
}

export function encodeStore(cx: Context, store: Store, [value, [address]]: readonly Lanes[]): void {
  if (value.length === 0) return;
  const pointer = accessedPointer(cx, store, address);
  const isVolatile = store.has(Flag.volatile);
  if (!cx.isNullValid && !isVolatile) cx.undefinedIf(isNull(cx, pointer, PTR));
  const operands = [...value, { bits: pointer, poison: FALSE }];
  const identity = `store ${store.value.type.id} ${store.flags}`;
  record(cx, { identity, promises: otherMetadata(store), operands });
}

export function encodeLoad(cx: Context, load: Load, [address]: Lanes): Lanes {
  const { type } = load;
  if (cx.scalarsOf(type).length === 0) return [];
  const pointer = accessedPointer(cx, load, address);
  let value: Lanes;
  if (load.has(Flag.volatile)) {
    const operands = [{ bits: pointer, poison: FALSE }];
    const args = record(cx, {
      identity: `load ${type.id}`,
      promises: otherMetadata(load),
      operands,
    });
    value = cx.input(`result ${type.id}`, type, args);
  } else {
    const args: Arguments = [
      [cx.count, COUNT_SORT],
      [pointer, bitSort(cx.widthOf(PTR))],
    ];
    const size = storeSize(cx.layout, type);
    cx.undefinedIf(lacksRoom(cx, pointer, PTR, size));
    // What else may forbid a load is unknown too, so only the same load in the source excuses it.
    const restrictions = [...otherMetadata(load), ...(restrictsReading(cx) ? ['permission'] : [])];
    for (const key of restrictions) cx.undefinedIf(lacksRoom(cx, pointer, PTR, size, key));
    value = cx.input(`load ${type.id}`, type, args);
  }
  return keepAssumptions(cx, promisesOf([], load), value, type);
}

function restrictsReading({ fn }: Context): boolean {
  const names = ['writeonly', 'readnone', 'noalias'];
  return (
    fn.attributes.fn.has('memory') ||
    fn.args.some((arg) => names.some((n) => arg.attributes.has(n)))
  );
}
