/**
 * Catchpads, cleanuppads and catchswitches nest in a tree. An exception may leave several of them
 * at once but enters only one, and all that leave one pad must go to the same place.
 */
import { parentPad, unwindDestination } from '../ir/exception-pads';
import { is, type Instruction } from '../ir/instruction';
import type { Value } from '../ir/values';
import type { Complaint, Report } from './report';
import { findBundle } from '../ir/bundles';

/** For each pad, the pad that exceptions go to when they leave it. */
type Exits = Map<Instruction, Instruction | 'the caller'>;

export function verifyFuncletNesting(involved: readonly Instruction[], report: Report): void {
  const pads = involved.filter((inst) => inst.info.pad && inst.opcode !== 'landingpad');
  if (pads.length === 0) return;
  const nestedInItself = findCycle(pads, (pad) => asPad(parentPad(pad)));
  if (nestedInItself) return report.add(nestedInItself, 'this pad is within itself');

  const exits: Exits = new Map();
  for (const inst of involved) report.add(inst, unwindComplaint(inst, exits));
  const looping = findCycle(pads, (pad) => {
    const exit = exits.get(pad);
    return exit === 'the caller' ? undefined : exit;
  });
  if (looping) report.add(looping, 'these pads unwind to one another in a circle');
}

function asPad(value: Value | undefined): Instruction | undefined {
  return value?.kind === 'instruction' ? value : undefined;
}

function findCycle(
  pads: readonly Instruction[],
  next: (pad: Instruction) => Instruction | undefined,
): Instruction | undefined {
  const reachedFrom = new Map<Instruction, Instruction>();
  for (const start of pads) {
    let pad: Instruction | undefined = start;
    for (; pad && !reachedFrom.has(pad); pad = next(pad)) reachedFrom.set(pad, start);
    if (pad && reachedFrom.get(pad) === start) return pad;
  }
  return undefined;
}

function unwindComplaint(inst: Instruction, exits: Exits): Complaint {
  const entered = unwindDestination(inst)?.firstNonPhi;
  if (is(entered, 'landingpad')) return undefined;
  if (inst.opcode === 'cleanupret') {
    const pad = asPad(inst.operand(0));
    if (entered && parentPad(entered) === pad) return 'a cleanupret must leave its cleanuppad';
    return leave(pad, entered, exits);
  }
  if (inst.opcode === 'catchswitch') return entered && leave(inst, entered, exits);
  if (inst.opcode !== 'invoke') return undefined;
  // An intrinsic that cannot throw needs no "funclet" bundle.
  const callee = inst.calledFunction;
  if (callee?.intrinsic && callee.attributes.fn.has('nounwind')) return undefined;
  return leave(asPad(findBundle(inst, 'funclet')?.[0]), entered, exits);
}

/** Walks out from `start` to the pad around `entered`, noting where each pad on the way exits. */
function leave(
  start: Instruction | undefined,
  entered: Instruction | undefined,
  exits: Exits,
): Complaint {
  const stop = entered && asPad(parentPad(entered));
  const exit = entered ?? 'the caller';
  for (let pad = start; pad !== stop; pad = asPad(parentPad(pad))) {
    if (!pad) return 'an exception can enter only one pad at a time, but this enters several';
    if (pad === entered) return 'a pad cannot handle an exception that is thrown inside it';
    if (pad.opcode === 'catchswitch' && pad !== start) {
      if (unwindDestination(pad)?.firstNonPhi === entered) return undefined;
      return 'an exception that leaves a catchpad must go where its catchswitch unwinds to';
    }
    if (exits.get(pad) === exit) return undefined;
    if (exits.has(pad)) return 'all exceptions that leave one pad must unwind to the same place';
    exits.set(pad, exit);
  }
  return undefined;
}
