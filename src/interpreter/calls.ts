/** Calls and returns, with what the attributes of both the call and the callee promise. */
import { AttributeList, type AttributeSet } from '../core/ir/attributes';
import type { IRFunction } from '../core/ir/function';
import type { CallLike, Return } from '../core/ir/instruction';
import { Access, ANY_EFFECTS } from '../core/ir/memory-effects';
import { abiAlignment, allocationSize } from '../core/ir/type-layout';
import { VOID, type Type } from '../core/ir/types';
import { pointerReader } from './accesses';
import { builtinOf } from './builtins';
import { layOutVariadic } from './builtins/varargs';
import { copyBytes } from './bytes';
import type { Code, Frame, Resume, Step } from './frame';
import type { Machine } from './machine';
import { jumpAlong, listReader, readerOf } from './operands';
import { resultFlags } from './operations/floats';
import { keepAssumptions, promisesOf } from './promises';
import { isRoutine } from './routine';
import { undefinedBehaviour, unsupported } from './stop';
import { Pointer, Undef, type RuntimeValue } from './values';

type Guard = (machine: Machine, args: RuntimeValue[]) => RuntimeValue[];

const nameOf = (fn: IRFunction | undefined): string => (fn?.name ? `@${fn.name}` : 'the callee');

/** The attributes of one argument, at the call and on the callee. */
export function attributesOfArgument(
  callee: IRFunction | undefined,
  call: CallLike | undefined,
  index: number,
): AttributeSet[] {
  const lists = [callee?.attributes, call?.details.attributes];
  return lists.map((list = AttributeList.EMPTY) => list.parameter(index));
}

/** What `readnone`, `readonly` and `writeonly` leave of the right to use a pointer. */
export function allowedAccess(sets: readonly AttributeSet[]): number {
  const has = (name: string): boolean => sets.some((set) => set.has(name));
  if (has('readnone')) return Access.none;
  return (has('writeonly') ? 0 : Access.read) | (has('readonly') ? 0 : Access.write);
}

export function promisesOfParameters(callee: IRFunction | undefined, call?: CallLike): Guard {
  const types = call?.args.map(({ type }) => type) ?? callee?.functionType.parameters ?? [];
  const promised = types.flatMap((type, index) => {
    const promises = promisesOf(attributesOfArgument(callee, call, index));
    return promises
      ? { promises, type, index, what: `argument ${index + 1} of ${nameOf(callee)}` }
      : [];
  });
  const isTailCall = call?.details.tail === 'tail' || call?.details.tail === 'musttail';
  return (machine, args) => {
    if (isTailCall && args.some((arg) => isInFrame(arg, machine.frame))) {
      machine.approximate('the promise of a tail call');
    }
    for (const { promises, type, index, what } of promised) {
      args[index] = keepAssumptions(machine, promises, args[index], type, what);
    }
    return args;
  };
}

function isInFrame(value: RuntimeValue, frame: Frame): boolean {
  const object = value instanceof Pointer ? value.object : undefined;
  return object?.kind === 'stack' && object.id >= frame.firstObjectId;
}

export function compileCall(call: CallLike, code: Code): Step {
  const { callee } = call;
  if (callee.kind === 'function') return compileCallOf(callee, call, code);
  const readCallee = pointerReader(callee, code, 'the callee');
  const steps = new Map<IRFunction | undefined, Step>();
  return (machine, frame) => {
    const pointer = readCallee(machine, frame);
    const object = machine.memory.objectOf(pointer);
    const origin = object?.address === pointer.address ? object.origin : undefined;
    const target = typeof origin === 'object' && origin.kind === 'function' ? origin : undefined;
    // A pointer from the outside may be to a function that the module has never heard of.
    if (!target && object?.kind !== 'input') undefinedBehaviour('the callee is not a function');
    if (call.metadata('callees')) machine.approximate('the promise of !callees');
    let step = steps.get(target);
    if (!step) steps.set(target, (step = compileCallOf(target, call, code)));
    return step(machine, frame);
  };
}

function compileCallOf(callee: IRFunction | undefined, call: CallLike, code: Code): Step {
  const readArguments = listReader(call.args, code);
  const guard = promisesOfParameters(callee, call);
  if (call.details.bundles.length > 0 && call.intrinsic !== 'llvm.assume') {
    unsupported(`the operand bundle "${call.details.bundles[0].tag}"`);
  }
  if (callee && !callee.isDeclaration) {
    requireAgreement(callee, call);
    const resume = resumption(callee, call, code);
    return (machine, frame) => {
      const args = guard(machine, readArguments(machine, frame));
      const inner = machine.newFrame(callee, frame, call);
      inner.resume = resume;
      machine.push(inner);
      bindArguments(machine, inner, args, call);
    };
  }
  const builtin = callee && builtinOf(callee, call, code);
  const resume = resumption(callee, call, code);
  const readCallee = readerOf(call.callee, code);
  return (machine, frame) => {
    const args = guard(machine, readArguments(machine, frame));
    const result = builtin
      ? builtin(machine, args, call)
      : machine.outside.call(call, callee ?? (readCallee(machine, frame) as Pointer), args);
    if (isRoutine(result)) machine.perform(result, (value) => resume(machine, frame, value));
    else resume(machine, frame, result ?? undefined);
  };
}

function requireAgreement(callee: IRFunction, call: CallLike): void {
  const [defined, called] = [callee.functionType, call.details.functionType];
  // C without prototypes calls `i32 (i32)` as `i32 (i32, ...)`.
  const fits =
    defined.result === called.result &&
    defined.parameters.every((type, index) => call.args[index]?.type === type);
  if (!fits) unsupported(`a call of ${nameOf(callee)} with a type that is not its own`);
  if (callee.properties.callingConvention !== call.details.callingConvention) {
    undefinedBehaviour(`the call does not use the calling convention of ${nameOf(callee)}`);
  }
}

function resumption(callee: IRFunction | undefined, call: CallLike, code: Code): Resume {
  const lists = [call.details.attributes, callee?.attributes ?? AttributeList.EMPTY];
  const promises = promisesOf(
    lists.map(({ result }) => result),
    call,
  );
  const neverReturns = lists.some(({ fn }) => fn.has('noreturn'));
  const flagged = callee?.intrinsic ? undefined : resultFlags(call.type, call.flags);
  const jump = call.opcode === 'invoke' && jumpAlong(call.block, call.successors[0], code);
  const [slot, what] = [code.slotOf(call), `the result of ${nameOf(callee)}`];
  return (machine, frame, result) => {
    if (neverReturns) undefinedBehaviour(`${nameOf(callee)} returns, against noreturn`);
    if (result !== undefined && call.type !== VOID) {
      const value = flagged ? flagged(machine, [result]) : result;
      frame.values[slot] = promises
        ? keepAssumptions(machine, promises, value, call.type, what)
        : value;
    }
    if (jump) jump(machine, frame);
  };
}

/** Gives a new frame its arguments. */
export function bindArguments(
  machine: Machine,
  frame: Frame,
  args: readonly RuntimeValue[],
  call: CallLike | undefined,
): void {
  const { fn, instructions } = frame.code;
  for (const { index, type } of fn.args) {
    const value = args[index];
    frame.values[instructions.length + index] =
      type.kind === 'pointer' ? lend(machine, frame, args, index, call) : value;
  }
  if (fn.functionType.variadic) frame.variadic = layOutVariadic(machine, frame, args, call);
}

function lend(
  machine: Machine,
  frame: Frame,
  args: readonly RuntimeValue[],
  index: number,
  call: CallLike | undefined,
): RuntimeValue {
  const { fn } = frame.code;
  const sets = attributesOfArgument(fn, call, index);
  const copied = byValueType(sets);
  const pointer = copied ? copyByValue(machine, frame, args[index], index, copied) : args[index];
  const mayBeCaptured = !sets.some((set) => set.has('captures'));
  if (pointer instanceof Undef && !mayBeCaptured) machine.approximate('a promise of captures');
  if (!(pointer instanceof Pointer)) return pointer;
  if (pointer.object && sets.some((set) => set.has('noalias'))) {
    const shares = (other: RuntimeValue, at: number): boolean =>
      at !== index && other instanceof Pointer && other.object === pointer.object;
    if (pointer.object.kind === 'global' || args.some(shares)) {
      machine.approximate('the promise of noalias');
    }
  }
  const allowed = allowedAccess(sets);
  if (allowed === Access.readwrite && mayBeCaptured && frame.effects === ANY_EFFECTS) {
    return pointer;
  }
  let outer = pointer.loan;
  while (outer && !outer.frame.isActive) outer = outer.outer;
  return new Pointer(pointer.address, pointer.object, { frame, allowed, mayBeCaptured, outer });
}

export function byValueType(sets: readonly AttributeSet[]): Type | undefined {
  return sets.map((set) => set.get('byval')?.type).find(Boolean);
}

function copyByValue(
  machine: Machine,
  frame: Frame,
  original: RuntimeValue,
  index: number,
  type: Type,
): Pointer {
  const parameter = frame.code.fn.args[index];
  const size = allocationSize(machine.layout, type);
  const align = Number(parameter.attributes.number('align') ?? abiAlignment(machine.layout, type));
  const from = machine.memory.locateByValue(original, Number(size), Access.none);
  const copy = machine.memory.allocate('stack', parameter, size, align);
  copyBytes(copy, 0, from.object, from.offset, copy.size);
  frame.objects.push(copy);
  return copy.start;
}

export function compileReturn(inst: Return, code: Code): Step {
  const { fn } = code;
  const read = inst.returnValue && readerOf(inst.returnValue, code);
  const promises = promisesOf([fn.attributes.result]);
  const neverReturns = fn.attributes.fn.has('noreturn');
  const promisesArgument = fn.args.some(({ attributes }) => attributes.has('returned'));
  return (machine, frame) => {
    if (neverReturns) undefinedBehaviour(`${nameOf(fn)} returns, against noreturn`);
    if (promisesArgument) machine.approximate('the promise of returned');
    let value = read?.(machine, frame);
    if (value !== undefined && promises) {
      value = keepAssumptions(machine, promises, value, fn.functionType.result, 'the result');
    }
    if (value instanceof Pointer && value.loan?.frame === frame && !value.loan.mayBeCaptured) {
      machine.approximate('a promise of captures');
    }
    machine.pop(value);
    frame.resume?.(machine, machine.frame, value);
  };
}
