/**
 * On Windows an exception is handled in a funclet: a region that starts at a `cleanuppad` or a
 * `catchpad`. Funclets nest, each call names the one that it is in, and all that leaves a funclet by
 * unwinding must go to the same place.
 */
import { callsIntrinsic } from '../../facts/intrinsics';
import type { BasicBlock } from '../../ir/block';
import { Builder } from '../../ir/builder';
import { bundlesOf, findBundle } from '../../ir/bundles';
import { createUnreachable } from '../../ir/create';
import { setOperand, takeName } from '../../ir/edit';
import { callHas } from '../../ir/effects';
import { parentPadIndex, unwindDestination } from '../../ir/exception-pads';
import {
  is,
  isCallLike,
  newInstruction,
  type CallLike,
  type Instruction,
} from '../../ir/instruction';
import type { Value } from '../../ir/values';
import { replaceAndErase } from '../dead-code';
import { replaceTerminator } from '../edges';
import { callsIn, rebuildCall } from './bundles';
import { blocksOf, type CopiedBody } from './copy-body';

/** The pad around a call or another pad, or the one that a `cleanupret` ends. */
export function enclosingPad(inst: Instruction): Instruction | undefined {
  let pad: Value | undefined;
  if (isCallLike(inst)) pad = findBundle(inst, 'funclet')?.[0];
  else pad = inst.operand(inst.opcode === 'cleanupret' ? 0 : parentPadIndex(inst));
  return pad?.kind === 'instruction' ? pad : undefined;
}

/** Tells whether a pad's exceptions are known to go to another pad among these blocks. */
export function findLocalUnwinding(
  blocks: readonly BasicBlock[],
): (pad: Instruction | undefined) => boolean {
  const staysInside = new Map<Instruction, boolean>();
  for (const { terminator: exit } of blocks) {
    const target = unwindDestination(exit);
    // A catchswitch "to caller" may only mean that it never unwinds.
    if (!target && exit.opcode !== 'cleanupret') continue;
    const landing = target?.firstNonPhi;
    if (landing?.opcode === 'landingpad') continue;
    const common = landing && enclosingPad(landing);
    let pad = exit.opcode === 'catchswitch' ? exit : enclosingPad(exit);
    for (; pad && pad !== common; pad = enclosingPad(pad)) staysInside.set(pad, !!target);
  }
  return (start) => {
    let pad = start;
    while (pad && !staysInside.has(pad)) pad = enclosingPad(pad);
    return pad !== undefined && staysInside.get(pad) === true;
  };
}

/** Gives a `cleanupret` or `catchswitch` that unwinds to the caller this destination instead. */
export function unwindTo(exit: Instruction, handler: BasicBlock): Instruction {
  const details = exit.opcode === 'catchswitch' ? { hasUnwindDestination: true } : {};
  const operands = exit.operands.toSpliced(1, 0, handler);
  const replacement = newInstruction(exit.opcode, exit.type, operands, 0, details);
  takeName(new Builder(exit).add(replacement), exit);
  replaceAndErase(exit, replacement);
  return replacement;
}

export function unwindsToCaller(exit: Instruction): boolean {
  return (is(exit, 'cleanupret') || is(exit, 'catchswitch')) && !unwindDestination(exit);
}

/** A copy of a call in a funclet is in that funclet too. */
export function nestInFunclet(call: CallLike, body: CopiedBody): void {
  const outer = enclosingPad(call);
  if (!outer) return;
  const copied = new Set(blocksOf(body));
  const own = call.fn.blocks.filter((block) => !copied.has(block));
  // Such a call cannot throw, or it would have had to be an invoke.
  const cannotThrow = call.opcode === 'call' && findLocalUnwinding(own)(outer);
  for (const inner of callsIn(body)) {
    const isInline =
      inner.intrinsic && callHas(inner, 'nounwind') && !callsIntrinsic(inner, 'staysCall');
    if (isInline || enclosingPad(inner)) continue;
    rebuildCall(inner, { bundles: [...bundlesOf(inner), { tag: 'funclet', values: [outer] }] });
  }
  for (const block of copied) {
    const { terminator, firstNonPhi: pad } = block;
    if (cannotThrow && is(terminator, 'cleanupret') && unwindsToCaller(terminator)) {
      replaceTerminator(block, createUnreachable());
    }
    const isFunclet = pad.info.pad && pad.opcode !== 'landingpad';
    if (isFunclet && !enclosingPad(pad)) setOperand(pad, parentPadIndex(pad), outer);
  }
}
