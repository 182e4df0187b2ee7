/** The two ways out of a call, returning and unwinding, with what attributes promise of each. */
import type { InstructionOf, Return } from '../core/ir/instruction';
import { addressSpaceOf, type Type } from '../core/ir/types';
import { Extent } from './doubts';
import type { Code, Frame, Step } from './frame';
import { endLoans, withoutLoans } from './loans';
import type { Machine } from './machine';
import { jumpAlong, readerOf } from './operands';
import { reinterpret } from './operations/casts';
import { ignoresSignOfZero, noteZeros } from './operations/floats';
import { attributesOfArgument, nameOf } from './parameters';
import { keepAssumptions, promisesOf } from './promises';
import { ABORTED, undefinedBehaviour, unsupported } from './stop';
import {
  bitsOf,
  filled,
  isConcrete,
  isList,
  Pointer,
  Poison,
  scalarsOf,
  type RuntimeValue,
} from './values';
import { Vow, vowsOf } from './vows';

export function compileReturn(inst: Return, code: Code): Step {
  const { fn } = code;
  const type = fn.functionType.result;
  const read = inst.returnValue && readerOf(inst.returnValue, code);
  const promises = promisesOf([fn.attributes.result]);
  const hasLooseZeros = ignoresSignOfZero(fn);
  return (machine, frame) => {
    if (frame.vows & Vow.noreturn) undefinedBehaviour(`${nameOf(fn)} returns, against noreturn`);
    let value = read?.(machine, frame);
    if (value !== undefined) {
      if (hasLooseZeros) noteZeros(machine, value, type);
      if (machine.isChecking) value = heldToFunction(machine, frame, value, type);
      if (frame.loans) value = withoutLoans(machine, frame, value);
      if (promises) value = keepAssumptions(machine, promises, value, type, 'the result');
    }
    if (frame.loans) endLoans(machine, frame, 'returns');
    machine.pop(value);
    frame.resume?.(machine, machine.frame, value);
  };
}

/** Holds a result to `nocreateundeforpoison`, `noalias` and `returned`. */
function heldToFunction(
  machine: Machine,
  frame: Frame,
  value: RuntimeValue,
  type: Type,
): RuntimeValue {
  const { code, call, values } = frame;
  const { fn } = code;
  const argument = (index: number): RuntimeValue => values[code.instructions.length + index] ?? 0n;
  if (frame.vows & Vow.nocreateundeforpoison && !scalarsOf(value).every(isConcrete)) {
    if (fn.args.every(({ index }) => scalarsOf(argument(index)).every(isConcrete))) {
      undefinedBehaviour(`${nameOf(fn)} makes undef or poison, against nocreateundeforpoison`);
    }
  }
  const isFresh =
    fn.attributes.result.has('noalias') || call?.details.attributes.result.has('noalias');
  if (isFresh && value instanceof Pointer && value.object) {
    if (!value.object.isLocal || value.object.id < frame.firstObjectId) {
      const name = machine.nameOf(value.object);
      undefinedBehaviour(`${nameOf(fn)} returns a pointer to ${name}, against noalias`);
    }
  }
  const returned = fn.args.find(({ index }) => {
    return attributesOfArgument(fn, call, index).some((set) => set.has('returned'));
  });
  if (!returned) return value;
  const promised = reinterpret(machine, argument(returned.index), returned.type, type);
  return asReturned(machine, value, promised);
}

/** A result that is promised to be an argument: poison, wherever it is not. */
export function asReturned(
  machine: Machine,
  value: RuntimeValue,
  promised: RuntimeValue,
): RuntimeValue {
  if (isList(value) && isList(promised)) {
    return value.map((member, index) => asReturned(machine, member, promised[index]));
  }
  if (value instanceof Poison) return value;
  if (!isConcrete(promised)) return promised;
  machine.doubts.require(Extent.nanBits);
  const isSame = isConcrete(value) && bitsOf(value) === bitsOf(promised);
  return isSame ? value : machine.poison('the result breaks its promise of returned');
}

/**
 * Raises an exception from the instruction under way, and goes on at the nearest `invoke`. Every
 * landing pad is entered, whatever its clauses, since a personality function may choose so.
 */
export function unwind(machine: Machine): void {
  for (;;) {
    const { frame } = machine;
    const inst = frame.instruction;
    frame.isInTailCall = false;
    if (inst.opcode === 'call' || inst.opcode === 'invoke') {
      if (vowsOf(inst.details.attributes.fn) & Vow.nounwind) {
        undefinedBehaviour('the call unwinds, against nounwind');
      }
      if (inst.opcode === 'invoke') {
        return jumpAlong(inst.block, inst.successors[1], frame.code)(machine, frame);
      }
    }
    if (frame.vows & Vow.nounwind) {
      undefinedBehaviour(`${nameOf(frame.code.fn)} unwinds, against nounwind`);
    }
    if (frame.caller && !frame.call) unsupported('an exception that passes through library code');
    endLoans(machine, frame, 'unwinds');
    machine.pop(undefined);
    if (frame.caller) continue;
    const message = 'an exception unwinds to the caller';
    machine.outcome = {
      kind: 'exited',
      status: ABORTED,
      message,
      isAbort: true,
      isUnwinding: true,
    };
    return;
  }
}

export function compileLandingPad(inst: InstructionOf<'landingpad'>): Step {
  return (machine) => {
    const { object, selector } = machine.outside.exception();
    return filled(inst.type, (type) => {
      if (type.kind === 'pointer' && addressSpaceOf(type) === 0) return object.start;
      return type.kind === 'integer' && type.width > 1 ? selector : 0n;
    });
  };
}
