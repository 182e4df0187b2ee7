/** Exception handling: landing pads, and the nested pads that Windows and WebAssembly use. */
import type { BasicBlock } from '../ir/block';
import { parentPad, unwindDestination } from '../ir/exception-pads';
import { Flag } from '../ir/flags';
import { is, type Instruction } from '../ir/instruction';
import type { Type } from '../ir/types';
import type { Value } from '../ir/values';
import { typeText } from '../syntax/print/types';
import { isFunclet } from './bundles';
import { verifyFuncletNesting } from './funclets';
import { firstComplaint, unless, type Complaint, type Report } from './report';

const INVOLVED = new Set(['invoke', 'resume', 'catchret', 'cleanupret']);

export function verifyExceptionHandling(blocks: readonly BasicBlock[], report: Report): void {
  const involved: Instruction[] = [];
  for (const block of blocks) {
    for (let inst = block.first; inst; inst = inst.next) {
      if (inst.info.pad || (inst.isTerminator && INVOLVED.has(inst.opcode))) involved.push(inst);
    }
  }
  const earlier = report.count;
  let exception: Type | undefined;
  for (const inst of involved) {
    report.add(inst, personalityComplaint(inst) ?? complaintAbout(inst, report));
    if (inst.opcode !== 'landingpad' && inst.opcode !== 'resume') continue;
    const { type } = inst.opcode === 'resume' ? inst.value : inst;
    exception ??= type;
    if (type === exception) continue;
    report.add(inst, `exceptions in this function are ${typeText(exception)}, so this must be too`);
  }
  if (report.count === earlier) verifyFuncletNesting(involved, report);
}

function personalityComplaint(inst: Instruction): Complaint {
  if (inst.fn.personality || (!inst.info.pad && inst.opcode !== 'resume')) return undefined;
  return `${inst.opcode} needs its function to name a handler: add 'personality ptr @...'`;
}

function complaintAbout(inst: Instruction, report: Report): Complaint {
  if (inst.info.pad) {
    if (inst.block.isEntry) return `${inst.opcode} cannot be in the entry block`;
    if (inst.block.firstNonPhi !== inst) return `only phis may stand above a ${inst.opcode}`;
    const complaint = entranceComplaint(inst, report);
    if (complaint) return complaint;
  }
  return operandsComplaint(inst) ?? destinationComplaint(inst, report);
}

function entranceComplaint(pad: Instruction, report: Report): Complaint {
  const { block } = pad;
  const stranger = block.uses.find(({ user, index }) => {
    if (user.kind !== 'instruction' || !user.isTerminator) return false;
    const isUnwinding = user.opcode === 'invoke' ? index === user.operandCount - 2 : index === 1;
    if (pad.opcode === 'catchpad') return user !== parentPad(pad);
    return !isUnwinding || unwindDestination(user) !== block;
  })?.user;
  if (stranger?.kind !== 'instruction') return undefined;
  const way = pad.opcode === 'catchpad' ? 'its own catchswitch' : 'unwinding';
  const from = report.label(stranger.block);
  return `a ${pad.opcode} can only be reached by ${way}, but ${from} branches to it`;
}

function operandsComplaint(inst: Instruction): Complaint {
  switch (inst.opcode) {
    case 'landingpad':
      if (inst.operandCount > 0) return firstComplaint(inst.operands, clauseComplaint);
      return unless(inst.has(Flag.cleanup), "a landingpad needs a clause, or the word 'cleanup'");
    case 'catchpad':
      return unless(is(parentPad(inst), 'catchswitch'), 'a catchpad must be within a catchswitch');
    case 'cleanuppad':
    case 'catchswitch': {
      const parent = parentPad(inst);
      if (parent.kind !== 'zero' && !isFunclet(parent)) {
        return `a ${inst.opcode} must be within none, a catchpad or a cleanuppad`;
      }
      const handlers = inst.successors.slice(unwindDestination(inst) ? 1 : 0);
      const fits = handlers.every(({ firstNonPhi }) => firstNonPhi.opcode === 'catchpad');
      return unless(fits, 'each handler of a catchswitch must start with a catchpad');
    }
    case 'catchret':
      return unless(is(inst.operand(0), 'catchpad'), 'catchret must leave a catchpad');
    case 'cleanupret':
      return unless(is(inst.operand(0), 'cleanuppad'), 'cleanupret must leave a cleanuppad');
    default:
      return undefined;
  }
}

function clauseComplaint({ type, kind }: Value): Complaint {
  if (type.kind !== 'array') return unless(type.kind === 'pointer', 'catch takes a pointer');
  return unless(kind === 'aggregate' || kind === 'zero', 'filter takes an array of constants');
}

function destinationComplaint(inst: Instruction, report: Report): Complaint {
  const destination = unwindDestination(inst);
  if (!destination) return undefined;
  const { opcode } = destination.firstNonPhi;
  const allowed = ['cleanuppad', 'catchswitch'];
  if (inst.opcode === 'invoke') allowed.unshift('landingpad');
  if (allowed.includes(opcode)) return undefined;
  const name = report.label(destination);
  return `${inst.opcode} unwinds to ${name}, so that must start with a ${allowed.join(' or ')}`;
}
