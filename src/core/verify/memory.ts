/** Stack slots and atomic operations. */
import { integerValue } from '../ir/constants';
import { argumentAttribute } from '../ir/effects';
import { Flag } from '../ir/flags';
import { is, isCallLike, type Alloca, type Instruction } from '../ir/instruction';
import { accessedType } from '../ir/memory-operations';
import type { AtomicOperation } from '../ir/opcodes';
import { sizeInBits } from '../ir/type-layout';
import { addressSpaceOf, scalarType, type Type } from '../ir/types';
import type { Value } from '../ir/values';
import { isPowerOfTwo } from '../numeric/integer';
import { typeText } from '../syntax/print/types';
import { unless, type Complaint, type Report } from './report';
import { misfitIn } from './special-types';

export function verifyMemoryAccess(inst: Instruction, report: Report): void {
  report.add(inst, complaintAbout(inst, report));
}

function complaintAbout(inst: Instruction, report: Report): Complaint {
  switch (inst.opcode) {
    case 'alloca':
      return allocaComplaint(inst, report);
    case 'load':
    case 'store': {
      if (!inst.details.ordering) return undefined;
      const type = accessedType(inst);
      const fits = ['integer', 'float', 'pointer'].includes(scalarType(type).kind);
      const kinds = 'an integer, a float, a pointer or a vector of them';
      return atomicComplaint(`an atomic ${inst.opcode}`, type, fits ? '' : kinds, report);
    }
    case 'cmpxchg': {
      const { type } = inst.operand(1);
      const fits = type.kind === 'integer' || type.kind === 'pointer';
      return atomicComplaint('cmpxchg', type, fits ? '' : 'an integer or a pointer', report);
    }
    case 'atomicrmw': {
      const { operation } = inst.details;
      const missed = missedKinds(operation, inst.type);
      return atomicComplaint(`atomicrmw ${operation}`, inst.type, missed, report);
    }
    default:
      return undefined;
  }
}

/** What the operation works on, if `type` is not that. */
function missedKinds(operation: AtomicOperation, type: Type): string {
  if (operation === 'xchg') {
    const fits = ['integer', 'float', 'pointer'].includes(type.kind);
    return fits ? '' : 'an integer, a float or a pointer';
  }
  if (!operation.startsWith('f')) return type.kind === 'integer' ? '' : 'an integer';
  const fits = scalarType(type).kind === 'float' && !(type.kind === 'vector' && type.scalable);
  return fits ? '' : 'a float or a fixed vector of floats';
}

function atomicComplaint(what: string, type: Type, missed: string, report: Report): Complaint {
  if (missed) return `${what} works on ${missed}, not on ${typeText(type)}`;
  const bits = sizeInBits(report.module.layout, type);
  if (bits >= 8n && isPowerOfTwo(bits)) return undefined;
  return `${what} needs a size of 8, 16, 32… bits, but ${typeText(type)} has ${bits}`;
}

function allocaComplaint(alloca: Alloca, { module }: Report): Complaint {
  const { elementType } = alloca.details;
  const misfit = misfitIn(elementType, 'local');
  if (misfit) return `${typeText(misfit)} cannot be kept on the stack`;
  if (/^(amdgcn|r600)\b/.test(module.triple) && addressSpaceOf(alloca.type) !== 5) {
    return "on AMD GPUs the stack is in address space 5: add ', addrspace(5)'";
  }
  if (!alloca.has(Flag.swifterror)) return undefined;
  if (elementType.kind !== 'pointer' || integerValue(alloca.operand(0)) !== 1n) {
    return 'a swifterror alloca must hold exactly one pointer';
  }
  return swiftErrorComplaint(alloca);
}

/** A `swifterror` slot lives in a register, so its address must never get away. */
export function swiftErrorComplaint(slot: Value): Complaint {
  const isProper = slot.uses.every(({ user, index }) => {
    if (is(user, 'load') || (is(user, 'store') && index === 1)) return true;
    if (!isCallLike(user)) return false;
    return index >= user.argumentCount || argumentAttribute(user, index, 'swifterror');
  });
  return unless(
    isProper,
    'a swifterror slot can only be loaded from, stored to, or passed on as swifterror',
  );
}
