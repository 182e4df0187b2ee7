/** Finding and erasing instructions that nothing needs. */
import { hasUnobservableEffect } from '../analysis/removable-calls';
import { callsIntrinsic } from '../facts/intrinsics';
import { isUndefOrPoison, TRUE } from '../ir/constants';
import { erase, replaceAllUses } from '../ir/edit';
import { mayHaveSideEffects } from '../ir/effects';
import { Flag } from '../ir/flags';
import { type CallLike, type Instruction } from '../ir/instruction';
import { isInstruction, type Value } from '../ir/values';
import { Worklist } from '../support/worklist';
import { salvageDebugInfo } from './debug-info';

/** Whether its result is unused and running it cannot be observed. */
export function isTriviallyDead(inst: Instruction): boolean {
  return !inst.hasUses && wouldBeDeadIfUnused(inst);
}

export function wouldBeDeadIfUnused(inst: Instruction): boolean {
  if (inst.isTerminator || inst.info.pad) return false;
  if (!mayHaveSideEffects(inst)) return true;
  if (inst.opcode === 'call') return isRemovableCall(inst);
  // Nothing writes a constant, so even an atomic load of one orders nothing.
  const isPlainLoad = inst.opcode === 'load' && !inst.has(Flag.volatile);
  return isPlainLoad && inst.pointer.kind === 'variable' && inst.pointer.properties.isConstant;
}

export function isLifetimeMarker(value: Value): boolean {
  return callsIntrinsic(value, 'lifetimeMarker');
}

function hasOnlyMarkers(object: Value): boolean {
  for (let use = object.firstUse; use; use = use.next)
    if (!isLifetimeMarker(use.user)) return false;
  return object.hasUses;
}

function isRemovableCall(call: CallLike): boolean {
  const { intrinsic, args } = call;
  if (callsIntrinsic(call, 'removableIfUnused')) return true;
  if (intrinsic === 'llvm.assume' || intrinsic === 'llvm.experimental.guard') {
    return (
      args[0] === TRUE &&
      call.details.bundles.every(({ tag }) => tag === 'ignore' || tag === 'deopt')
    );
  }
  if (isLifetimeMarker(call)) {
    const [object] = args;
    return isUndefOrPoison(object) || hasOnlyMarkers(object);
  }
  return hasUnobservableEffect(call);
}

/**
 * Erases an unused instruction. Debug records that name it are kept meaningful where they can be.
 */
export function eraseKeepingDebugInfo(inst: Instruction): void {
  salvageDebugInfo(inst);
  erase(inst);
}

export function replaceAndErase(inst: Instruction, replacement: Value): void {
  replaceAllUses(inst, replacement);
  erase(inst);
}

/** Erases those of the values that are dead instructions, then whatever only they needed. */
export function eraseDeadChains(values: readonly Value[]): void {
  const worklist = new Worklist(values.filter(isInstruction));
  for (const inst of worklist) {
    if (!inst.parent || !isTriviallyDead(inst)) continue;
    worklist.addAll(inst.operands.filter(isInstruction));
    eraseKeepingDebugInfo(inst);
  }
}
