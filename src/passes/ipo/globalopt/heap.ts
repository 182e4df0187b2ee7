/**
 * A small block from `malloc` that only one variable ever points to can be a variable itself.
 *
 *   %p = call ptr @malloc(i64 16)
 *   store ptr %p, ptr @state                       @state.body = internal global [16 x i8] undef
 *   ...                                       =>
 *   %s = load ptr, ptr @state
 *   store i32 1, ptr %s                            store i32 1, ptr @state.body
 */
import { foldOperation } from '../../../core/analysis/fold';
import { accessAt, callAt, liveUses } from '../../../core/analysis/global-uses';
import { declaredAlignment, isNullPointerValid } from '../../../core/analysis/pointers';
import { mayReach } from '../../../core/analysis/reachability';
import { calledLibraryFunction } from '../../../core/facts/library';
import { allocatedSize, allocatorOf } from '../../../core/facts/library/allocators';
import { comesBefore } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { constantInt, FALSE, isNullValue, TRUE, undef } from '../../../core/ir/constants';
import { createLoad, createStore, plainAccess } from '../../../core/ir/create';
import { addGlobal, erase, eraseGlobal, replaceAllUses } from '../../../core/ir/edit';
import { setGlobalProperties, setInitializer } from '../../../core/ir/edit';
import { isSimpleAccess, mayWriteMemory } from '../../../core/ir/effects';
import { GlobalVariable } from '../../../core/ir/globals';
import { is, isCallLike } from '../../../core/ir/instruction';
import type {
  CallLike,
  Instruction,
  IntegerCompare,
  Load,
  Store,
} from '../../../core/ir/instruction';
import { accessedType } from '../../../core/ir/memory-operations';
import { arrayType, I1, I64, I8 } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { callMemset } from '../../../core/transform/memory-calls';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import type { Placement } from '../shared/placement';

const MAX_BYTES = 2047n;

export function allocateStatically(
  variable: GlobalVariable,
  call: CallLike,
  placement: Placement,
  cx: PassContext<unknown>,
): boolean {
  const allocator = allocatorOf(call);
  const size = allocatedSize(call);
  if (allocator?.action !== 'alloc' || !allocator.contents || size === undefined) return false;
  const accesses = liveUses(variable).map(accessAt);
  const isPlain = (access: Load | Store | undefined): access is Load | Store =>
    !!access && isSimpleAccess(access) && accessedType(access) === call.type;
  if (!accesses.every(isPlain)) return false;
  const loads = accesses.filter((access) => is(access, 'load'));
  const obstacle = size > MAX_BYTES ? why`it is too large` : obstacleIn(variable, call, loads);
  if (obstacle) {
    cx.missed(why`The memory that ${variable} points to stays on the heap: ${obstacle}`);
    return false;
  }
  const stale = [call, ...loads].find((pointer) => mayOutliveBlock(pointer, call));
  if (stale) {
    cx.note(why`The memory that ${variable} points to stays on the heap, though opt makes it a
      variable: ${stale} may still be in use when another block is allocated`);
    return false;
  }
  cx.rewrite(
    why`Made a variable of the ${size} bytes from ${call}: only ${variable} points to them`,
    () => {
      const body = addBody(variable, size);
      alignFor(body, [call, ...loads], cx);
      if (allocator.contents === 'zeroed') {
        callMemset(new Builder(call), body, constantInt(I8, 0), constantInt(I64, size), undefined);
      }
      if (loads.some(({ users }) => users.some((user) => is(user, 'icmp')))) {
        addFlag(variable, accesses, placement);
      }
      for (const load of loads) replaceAndErase(load, body);
      for (const access of accesses) if (access.parent) erase(access);
      replaceAllUses(call, body);
      erase(call);
      eraseGlobal(variable);
      foldAddresses(body);
    },
  );
  return true;
}

/** The uses of the pointer and of those computed from it, but for the computations themselves. */
function finalUses(pointer: Instruction): Use[] {
  const found: Use[] = [];
  const pointers = new Set([pointer]);
  for (const { uses } of pointers) {
    for (const use of uses) {
      const { user } = use;
      const isDerived = is(user, 'getelementptr') || is(user, 'addrspacecast') || is(user, 'phi');
      if (isDerived) pointers.add(user);
      else found.push(use);
    }
  }
  return found;
}

function isNullTest({ user, value }: Use): boolean {
  if (!is(user, 'icmp') || !is(value, 'load') || !isNullValue(user.right)) return false;
  return !user.details.predicate.startsWith('s');
}

function obstacleIn(
  variable: GlobalVariable,
  call: CallLike,
  loads: readonly Load[],
): Reason | undefined {
  const bystander = loads.flatMap(finalUses).find((use) => {
    const traps = accessAt(use) ?? callAt(use);
    return traps ? isNullPointerValid(call.type, traps.fn) : !isNullTest(use);
  });
  if (bystander) return why`${bystander.user} may get null from it, or keep the pointer`;
  const keeper = finalUses(call).find((use) => {
    const { user, value } = use;
    const isKept = value === call && is(user, 'store') && user.pointer === variable;
    return !accessAt(use) && !is(user, 'icmp') && !isKept;
  });
  return keeper && why`${keeper.user} may keep another pointer to it`;
}

/** Each run of the call gives a new block, and the one variable can stand only for the latest. */
function mayOutliveBlock(pointer: Instruction, allocation: CallLike): boolean {
  const mayAllocate = (inst: Instruction): boolean =>
    inst === allocation ||
    (isCallLike(inst) && mayWriteMemory(inst) && !inst.intrinsic && !calledLibraryFunction(inst));
  let points: Instruction[] | undefined;
  return finalUses(pointer).some(({ user, value }) => {
    if (!isInstruction(user) || (is(user, 'icmp') && isNullValue(user.right))) return false;
    if (user.block === pointer.block && !is(value, 'phi') && comesBefore(pointer, user)) {
      for (let inst = pointer.next; inst && inst !== user; inst = inst.next) {
        if (mayAllocate(inst)) return true;
      }
      return false;
    }
    points ??= pointer.fn.instructions.filter(
      (inst) => inst !== pointer && mayAllocate(inst) && mayReach(pointer, inst),
    );
    return points.some((point) => mayReach(point, user));
  });
}

function addBody(variable: GlobalVariable, size: bigint): GlobalVariable {
  const { module, name, properties } = variable;
  const type = arrayType(I8, size);
  const body = addGlobal(module, new GlobalVariable(`${name}.body`, type));
  setGlobalProperties(body, { linkage: 'internal', threadLocal: properties.threadLocal });
  setInitializer(body, undef(type));
  return body;
}

/** The heap is aligned for any access, and an array of bytes is not. */
function alignFor(
  body: GlobalVariable,
  pointers: readonly Instruction[],
  cx: PassContext<unknown>,
): void {
  const align = pointers
    .flatMap(finalUses)
    .reduce((most, use) => Math.max(most, accessAt(use)?.details.align ?? 1), 1);
  if (align <= declaredAlignment(body.module.layout, body)) return;
  setGlobalProperties(body, { align });
  cx.note(why`${body} is aligned to ${align} bytes as its accesses need, though not in opt`);
}

/** To answer the tests for null, a flag records whether the variable has been given its pointer. */
function addFlag(
  variable: GlobalVariable,
  accesses: readonly (Load | Store)[],
  placement: Placement,
): void {
  const { threadLocal } = variable.properties;
  const flag = placement.add(variable, `${variable.name}.init`, FALSE, {
    linkage: 'internal',
    threadLocal,
  });
  const isSet = new Map<Value, Value>();
  const readFlag = (load: Load): Value => {
    const value =
      isSet.get(load) ??
      new Builder(load).add(createLoad(I1, flag, plainAccess(1)), `${flag.name}.val`);
    isSet.set(load, value);
    return value;
  };
  for (const access of accesses) {
    if (access.opcode === 'store') {
      const value = isNullValue(access.value) ? FALSE : TRUE;
      new Builder(access).add(createStore(value, flag, plainAccess(1)));
      continue;
    }
    for (const test of access.users.filter((user) => is(user, 'icmp'))) {
      replaceAndErase(test, answerTo(test, readFlag(access)));
    }
  }
}

function answerTo(test: IntegerCompare, isSet: Value): Value {
  const { predicate } = test.details;
  if (predicate === 'ult' || predicate === 'uge') return predicate === 'ult' ? FALSE : TRUE;
  return predicate === 'eq' || predicate === 'ule'
    ? new Builder(test).not(isSet, 'notinit')
    : isSet;
}

/** What was computed from the pointer and constants is now a constant itself. */
function foldAddresses(body: GlobalVariable): void {
  for (const user of new Set(body.users.filter(isInstruction))) {
    if (is(user, 'load') || is(user, 'store') || !user.operands.every(isConstant)) continue;
    const folded = foldOperation(user, body.module.layout, user.fn);
    if (folded) replaceAndErase(user, folded);
  }
}
