/** Takes from an `invoke` the edges that it never follows. */
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { createCall, createJump, createUnreachable } from '../../../../core/ir/create';
import { erase, replaceAllUses, setAttachments, takeName } from '../../../../core/ir/edit';
import { callHas, mayHaveSideEffects } from '../../../../core/ir/effects';
import type { IRFunction } from '../../../../core/ir/function';
import {
  is,
  newInstruction,
  type CallLike,
  type Instruction,
  type InstructionOf,
} from '../../../../core/ir/instruction';
import { moduleFlag } from '../../../../core/ir/module-flags';
import { fitsUnsigned } from '../../../../core/numeric/integer';
import { setWeights, totalWeight, weightsOf } from '../../../../core/transform/branch-weights';
import { replaceAndErase } from '../../../../core/transform/dead-code';
import { replaceTerminator } from '../../../../core/transform/edges';
import { removePredecessor } from '../../../../core/transform/phis';
import { addBlock, setSuccessor } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import type { PassContext } from '../../../pass';

/** These catch hardware faults, which even a `nounwind` callee can raise. */
const ASYNCHRONOUS_PERSONALITIES = ['_except_handler3', '_except_handler4', '__C_specific_handler'];

export function simplifyInvoke(block: BasicBlock, cx: PassContext<unknown>): void {
  const { terminator: invoke, fn } = block;
  if (!is(invoke, 'invoke')) return;
  const [normal] = invoke.successors;
  if (callHas(invoke, 'noreturn') && !is(normal.first, 'unreachable')) {
    cx.rewrite(why`${block} no longer leads to ${normal}: ${invoke} never returns`, () => {
      removePredecessor(normal, block);
      setSuccessor(
        invoke,
        0,
        addBlock(`${normal.name}.unreachable`, fn, normal, createUnreachable()),
      );
    });
  }
  if (!callHas(invoke, 'nounwind') || catchesFaults(fn)) return;
  if (invoke.hasUses || mayHaveSideEffects(invoke)) {
    cx.rewrite(why`Turned ${invoke} into a call: it never throws`, () => turnIntoCall(invoke));
  } else {
    cx.rewrite(why`Removed ${invoke}: it never throws, and has no effect`, () =>
      erase(turnIntoCall(invoke)),
    );
  }
}

function catchesFaults(fn: IRFunction): boolean {
  if (moduleFlag(fn.module, 'eh-asynch')) return true;
  return ASYNCHRONOUS_PERSONALITIES.includes(fn.personality?.name ?? '');
}

/** Replaces the invoke by a call and a jump to its normal destination. */
export function turnIntoCall(invoke: CallLike): InstructionOf<'call'> {
  const { block, callee, details, flags, operands } = invoke;
  const [normal, unwind] = invoke.successors;
  const call = createCall(
    callee,
    operands.slice(0, -3),
    { ...details, destinationCount: 0 },
    flags,
  );
  new Builder(invoke).add(call);
  setAttachments(call, invoke.attachments);
  const weights = weightsOf(invoke);
  if (weights) {
    setWeights(call, fitsUnsigned(totalWeight(weights), 32) ? [totalWeight(weights)] : undefined);
  }
  takeName(call, invoke);
  replaceAllUses(invoke, call);
  removePredecessor(unwind, block);
  replaceTerminator(block, createJump(normal));
  return call;
}

/** Makes an exception that would leave the block by its unwind edge leave the function instead. */
export function unwindToCaller(block: BasicBlock): void {
  const { terminator: old } = block;
  if (is(old, 'invoke')) {
    turnIntoCall(old);
    return;
  }
  const [unwind] = old.successors;
  const operands = old.operands.toSpliced(1, 1);
  const details = is(old, 'catchswitch') ? { hasUnwindDestination: false } : {};
  const replacement: Instruction = newInstruction(old.opcode, old.type, operands, 0, details);
  removePredecessor(unwind, block);
  new Builder(old).add(replacement);
  takeName(replacement, old);
  replaceAndErase(old, replacement);
}
