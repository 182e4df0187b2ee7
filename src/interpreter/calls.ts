/** Calls, with what the attributes of both the call and the callee promise. */
import { AttributeList, type AttributeSet } from '../core/ir/attributes';
import type { IRFunction } from '../core/ir/function';
import type { CallLike } from '../core/ir/instruction';
import { VOID } from '../core/ir/types';
import { isPowerOfTwo } from '../core/numeric/integer';
import { pointerReader } from './accesses';
import { builtinOf } from './builtins';
import type { Builtin } from './builtins/builtin';
import type { Code, Resume, Step } from './frame';
import { unwind } from './leaving';
import type { Machine } from './machine';
import { jumpAlong, listReader, readerOf } from './operands';
import { poisonUnderFlags, resultFlags } from './operations/floats';
import { argumentBinder, argumentGuard, attributesOfArgument, nameOf } from './parameters';
import { keepAssumptions, promisesOf } from './promises';
import { isRoutine } from './routine';
import { undefinedBehaviour, unsupported, Unwinding } from './stop';
import { filled, isList, Pointer, Poison, type RuntimeValue } from './values';

export function compileCall(call: CallLike, code: Code): Step {
  const { callee } = call;
  if (callee.kind === 'function') return compileCallOf(callee, call, code);
  const readCallee = pointerReader(callee, code, 'the callee');
  const listed = call.metadata('callees');
  const steps = new Map<IRFunction | undefined, Step>();
  return (machine, frame) => {
    const pointer = readCallee(machine, frame);
    const object = machine.memory.objectOf(pointer);
    // The address alone picks the function, which lets a pass test it and call that one directly.
    const found = object?.kind === 'function' ? object : machine.memory.exposedAt(pointer.address);
    const origin = found?.address === pointer.address ? found.origin : undefined;
    const target = typeof origin === 'object' && origin.kind === 'function' ? origin : undefined;
    // A pointer from the outside may be to a function that the module has never heard of.
    if (!target && object?.kind !== 'input') undefinedBehaviour('the callee is not a function');
    if (listed && !listed.operands.some((_, index) => listed.valueAt(index) === target)) {
      undefinedBehaviour('the callee is not among those of !callees');
    }
    let step = steps.get(target);
    if (!step) steps.set(target, (step = compileCallOf(target, call, code)));
    return step(machine, frame);
  };
}

function compileCallOf(callee: IRFunction | undefined, call: CallLike, code: Code): Step {
  const readArguments = listReader(call.args, code);
  const guard = argumentGuard(callee, call);
  if (call.details.bundles.length > 0 && call.intrinsic !== 'llvm.assume') {
    unsupported(`the operand bundle "${call.details.bundles[0].tag}"`);
  }
  const isTail = call.details.tail === 'tail' || call.details.tail === 'musttail';
  const resume = resumption(callee, call, code);
  if (callee && !callee.isDeclaration) {
    requireAgreement(callee, call);
    const bind = argumentBinder(callee, call);
    return (machine, frame) => {
      const args = guard(machine, readArguments(machine, frame));
      const inner = machine.newFrame(callee, frame, call);
      inner.resume = resume;
      machine.push(inner);
      bind(machine, inner, args);
      frame.isInTailCall = isTail;
    };
  }
  const builtin = builtinOf(callee, call, code);
  const readCallee = readerOf(call.callee, code);
  return (machine, frame) => {
    const args = guard(machine, readArguments(machine, frame));
    frame.isInTailCall = isTail;
    let result: ReturnType<Builtin>;
    try {
      result = builtin
        ? builtin(machine, args, call)
        : machine.outside.call(call, callee ?? (readCallee(machine, frame) as Pointer), args);
    } catch (thrown) {
      if (thrown instanceof Unwinding) return unwind(machine);
      throw thrown;
    }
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
  const results = lists.map(({ result }) => result);
  const promises = promisesOf(results, call);
  const neverReturns = lists.some(({ fn }) => fn.has('noreturn'));
  const flagged = callee?.intrinsic ? undefined : resultFlags(call.type, call.flags);
  const readArguments = listReader(call.args, code);
  const aligned = call.args.findIndex((_, index) => {
    return attributesOfArgument(callee, call, index).some(isAlignment);
  });
  const jump = call.opcode === 'invoke' && jumpAlong(call.block, call.successors[0], code);
  const [slot, what] = [code.slotOf(call), `the result of ${nameOf(callee)}`];
  return (machine, frame, result) => {
    frame.isInTailCall = false;
    if (neverReturns) undefinedBehaviour(`${nameOf(callee)} returns, against noreturn`);
    if (result !== undefined && call.type !== VOID) {
      let value = result;
      if (flagged) {
        const poison = poisonUnderFlags(machine, call, readArguments(machine, frame));
        value = poison ? filled(call.type, () => poison) : flagged(machine, [value]);
      }
      if (aligned >= 0)
        value = heldToAlignment(machine, value, readArguments(machine, frame)[aligned]);
      frame.values[slot] = promises
        ? keepAssumptions(machine, promises, value, call.type, what)
        : value;
    }
    if (jump) jump(machine, frame);
  };
}

const isAlignment = (set: AttributeSet): boolean => set.has('allocalign');

function heldToAlignment(machine: Machine, value: RuntimeValue, align: RuntimeValue): RuntimeValue {
  if (value instanceof Poison || isList(value)) return value;
  if (value instanceof Pointer && value.address === 0n) return value;
  const isValid = value instanceof Pointer && typeof align === 'bigint' && isPowerOfTwo(align);
  const isAligned = isValid && value.address % align === 0n;
  return isAligned ? value : machine.poison('the result breaks its promise of allocalign');
}
