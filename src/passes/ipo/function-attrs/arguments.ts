/**
 * What a function does with a pointer that it is given. A pointer that is only handed round the
 * group is judged together with the arguments that receive it.
 */
import { isExactDefinition } from '../../../core/analysis/global-uses';
import { Captured, findCaptures } from '../../../core/analysis/captures';
import { isNullPointerValid } from '../../../core/analysis/pointers';
import { alwaysContinues } from '../../../core/ir/effects';
import type { Argument, IRFunction } from '../../../core/ir/function';
import { isCallLike } from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { VOID } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { stronglyConnectedComponents } from '../../../core/support/components';
import { why } from '../../reason';
import { accessThrough } from './access';
import { onlyReadsMemory, type Group } from './group';
import { inferInitializes } from './initializes';

/** Bits of `Captured`: what gets out in any other way, and what by being returned. */
type Captures = readonly [elsewhere: number, byReturning: number];

/** An argument whose fate depends on others of the group. */
interface Dependent {
  readonly own: number;
  readonly receivers: readonly Argument[];
}

export function inferArguments(group: Group, wantsInitializes: boolean): void {
  const dependents = new Map<Argument, Dependent>();
  for (const fn of group.exactMembers) {
    inferNonNullArguments(fn, group);
    const pointers = fn.args.filter(({ type }) => type.kind === 'pointer');
    for (const pointer of pointers) {
      if (hasNoWayOut(fn)) {
        narrowCaptures(pointer, [Captured.nothing, Captured.nothing], group);
        continue;
      }
      const dependent = examineCaptures(pointer, group);
      if (dependent) dependents.set(pointer, dependent);
      const isHandedOn = dependent?.receivers.some((receiver) => receiver !== pointer);
      if (!isHandedOn && !isOnlyRead(pointer)) markAccess([pointer], group);
      if (wantsInitializes && !isOnlyRead(pointer)) inferInitializes(pointer, group);
    }
  }
  const receiversOf = (pointer: Argument): Argument[] =>
    dependents.get(pointer)?.receivers.filter((receiver) => dependents.has(receiver)) ?? [];
  for (const cycle of stronglyConnectedComponents(dependents.keys(), receiversOf)) {
    // Like LLVM, it gives up on a lone argument that is handed on more than once, or to another.
    const [receiver, second] = dependents.get(cycle[0])?.receivers ?? [];
    if (cycle.length > 1 || (receiver === cycle[0] && !second))
      settleCycle(cycle, dependents, group);
  }
}

/** It can neither store a pointer, nor return or throw it, nor tell of it by running for ever. */
function hasNoWayOut(fn: IRFunction): boolean {
  const { fn: attributes } = fn.attributes;
  const onlyReturns = attributes.has('nounwind') && attributes.has('willreturn');
  return onlyReturns && fn.functionType.result === VOID && onlyReadsMemory(fn);
}

function isOnlyRead({ attributes }: Argument): boolean {
  return attributes.has('readonly') || attributes.has('readnone');
}

function declaredCaptures({ attributes }: Argument): Captures {
  const masks = attributes.get('captures')?.numbers;
  return masks ? [Number(masks[0]), Number(masks[1])] : [Captured.all, Captured.all];
}

/** What is left of the declared captures, if these say more. */
function narrowed(pointer: Argument, found: Captures): Captures | undefined {
  const old = declaredCaptures(pointer);
  const both = [old[0] & found[0], old[1] & found[1]] as const;
  return both[0] === old[0] && both[1] === old[1] ? undefined : both;
}

function narrowCaptures(pointer: Argument, found: Captures, group: Group): void {
  const captures = narrowed(pointer, found);
  if (!captures) return;
  const [elsewhere, byReturning] = captures;
  let because = 'no copy of it outlives the call';
  if (elsewhere & Captured.provenance) because = 'whoever gets a copy of it cannot do more';
  else if (elsewhere) because = 'its address is looked at, but no copy of it is stored';
  else if (byReturning) because = 'it gets out only by being returned';
  group.markArgument(pointer, { name: 'captures', numbers: captures.map(BigInt) }, because);
}

/** Marks the pointer at once, unless that must wait for others. */
function examineCaptures(pointer: Argument, group: Group): Dependent | undefined {
  if (declaredCaptures(pointer).every((mask) => mask === Captured.nothing)) return undefined;
  const receiverOf = ({ user, index }: Use): Argument | undefined => {
    const isOurs = isCallLike(user) && group.callsMember(user) && index < user.argumentCount;
    const callee = isOurs ? user.calledFunction : undefined;
    return callee && isExactDefinition(callee) ? callee.args.at(index) : undefined;
  };
  const captures = findCaptures(pointer, (use) => receiverOf(use) !== undefined);
  if (!captures) return undefined;
  let [elsewhere, byReturning]: number[] = [Captured.nothing, Captured.nothing];
  const receivers: Argument[] = [];
  for (const { inst, use, components } of captures) {
    const receiver = receiverOf(use);
    if (receiver) receivers.push(receiver);
    else {
      byReturning |= components;
      if (inst.opcode !== 'ret') elsewhere |= components;
      if (elsewhere === Captured.all && components === Captured.all && inst.opcode !== 'ret') {
        group.cx.missed(why`${pointer} may be captured by ${inst}`);
        return undefined;
      }
    }
  }
  const left = narrowed(pointer, [elsewhere, byReturning]);
  if (left && receivers.length > 0) return { own: left[0] | left[1], receivers };
  narrowCaptures(pointer, [elsewhere, byReturning], group);
  return undefined;
}

function settleCycle(
  cycle: readonly Argument[],
  dependents: ReadonlyMap<Argument, Dependent>,
  group: Group,
): void {
  const inCycle = new Set(cycle);
  const capturedBy = (receivers: readonly Argument[]): number =>
    receivers.reduce((all, receiver) => {
      const [elsewhere, byReturning] = declaredCaptures(receiver);
      const own = inCycle.has(receiver) ? dependents.get(receiver)?.own : undefined;
      return all | (own ?? elsewhere | byReturning);
    }, 0);
  const lists = cycle.map((pointer) => dependents.get(pointer)?.receivers ?? []);
  const shared = capturedBy(lists.flat());
  // LLVM looks only at the oldest use of each.
  if (capturedBy(lists.flatMap((list) => list.slice(-1))) !== shared) {
    group.cx.note(why`LLVM 22 may say that less of ${cycle} is captured: it overlooks a use`);
  }
  for (const pointer of cycle) {
    const all = shared | (dependents.get(pointer)?.own ?? 0);
    narrowCaptures(pointer, [all, all], group);
  }
  if (shared & Captured.provenance) for (const pointer of cycle) markAccess([pointer], group);
  else markAccess(cycle, group);
}

const ACCESS_ATTRIBUTES = ['readnone', 'readonly', 'writeonly'];
const ACCESS_REASONS = [
  'nothing is read or written through it',
  'nothing is written through it',
  'nothing is read through it',
];

function markAccess(pointers: readonly Argument[], group: Group): void {
  const trusted = new Set(pointers);
  const access = pointers.reduce((all, pointer) => all | accessThrough(pointer, trusted), 0);
  if (access === Access.readwrite) return;
  const name = ACCESS_ATTRIBUTES[access];
  for (const pointer of pointers) {
    if (pointer.attributes.has(name)) continue;
    let others = pointer.attributes.without(...ACCESS_ATTRIBUTES);
    if (access !== Access.write) others = others.without('writable');
    group.markArgument(pointer, { name }, ACCESS_REASONS[access], others);
  }
}

/** An argument cannot be null if it is sure to be passed where null is undefined behaviour. */
function inferNonNullArguments(fn: IRFunction, group: Group): void {
  for (let inst = fn.entry.first; inst; inst = alwaysContinues(inst) ? inst.next : undefined) {
    if (!isCallLike(inst)) continue;
    for (const parameter of inst.calledFunction?.args ?? []) {
      const passed = inst.operand(parameter.index);
      if (passed.kind !== 'argument' || passed.type.kind !== 'pointer') continue;
      const { attributes } = parameter;
      const isNeeded =
        (attributes.has('nonnull') && attributes.has('noundef')) || isDereferenceable(parameter);
      if (!isNeeded || passed.attributes.has('nonnull') || isDereferenceable(passed)) continue;
      group.markArgument(passed, { name: 'nonnull' }, why`${inst} always runs, and needs it so`);
    }
  }
}

function isDereferenceable({ attributes, type, fn }: Argument): boolean {
  return attributes.has('dereferenceable') && !isNullPointerValid(type, fn);
}
