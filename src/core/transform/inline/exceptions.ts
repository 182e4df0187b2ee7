/**
 * An exception that left the callee went to the landing pad of the `invoke`. In the copy, each call
 * that may throw becomes an `invoke` to that pad, and each `resume` jumps to just below it.
 */
import { intrinsicSet } from '../../facts/intrinsics';
import { BasicBlock } from '../../ir/block';
import { Builder } from '../../ir/builder';
import { createJump, createPhi } from '../../ir/create';
import {
  addDebugRecords,
  addIncoming,
  erase,
  insert,
  replaceAllUses,
  setDebugLocation,
  setName,
  takeDebugRecords,
  takeName,
} from '../../ir/edit';
import { callHas } from '../../ir/effects';
import {
  is,
  newInstruction,
  type CallLike,
  type Instruction,
  type Phi,
} from '../../ir/instruction';
import { present } from '../../support/invariant';
import { replaceAndErase } from '../dead-code';
import { replaceTerminator } from '../edges';
import { copyMetadata } from '../merge-metadata';
import { removePredecessor } from '../phis';
import { splitBlock, splitBlockInto } from '../split-blocks';
import { blocksOf, type CopiedBody } from './copy-body';

export function routeExceptions(invoke: CallLike, body: CopiedBody): void {
  const [, handler] = invoke.successors;
  const pad = handler.firstNonPhi;
  const { phis } = handler;
  const values = phis.map((phi) => phi.valueFrom(invoke.block));
  let shared: Phi[] | undefined;

  for (const block of blocksOf(body)) {
    if (is(block.firstNonPhi, 'landingpad')) addClauses(block.firstNonPhi, pad);
    const { terminator } = block;
    const throwing = block.instructions.filter((inst) => is(inst, 'call')).filter(mayUnwind);
    const cuts = throwing.map((call) => {
      return { call, records: takeDebugRecords(call), onward: new BasicBlock() };
    });
    // Cut from the bottom up, each instruction moves only once.
    for (const { call, onward } of cuts.toReversed()) splitBlockInto(call, onward);
    let source = block;
    for (const { call, records, onward } of cuts) {
      setName(onward, `${call.name}.noexc`);
      addDebugRecords(turnIntoInvoke(call, source, handler), records);
      for (const [index, phi] of phis.entries()) addIncoming(phi, values[index], source);
      source = onward;
    }
    if (!is(terminator, 'resume')) continue;
    shared ??= splitBelowPad(pad, phis);
    const { value: exception } = terminator;
    shared.forEach((phi, index) => addIncoming(phi, values.at(index) ?? exception, source));
    replaceTerminator(source, createJump(shared[0].block));
  }
  removePredecessor(handler, invoke.block);
}

const EXPERIMENTAL = intrinsicSet('llvm.experimental.*');

function mayUnwind(call: CallLike): boolean {
  if (call.callee.kind === 'asm') return call.callee.keywords.includes('unwind');
  return !callHas(call, 'nounwind') && !EXPERIMENTAL.has(call.intrinsic);
}

/** The unwinder must stop at an inner pad for all that the outer one wants. */
function addClauses(inner: Instruction, outer: Instruction): void {
  const clauses = [...inner.operands, ...outer.operands];
  const pad = newInstruction('landingpad', inner.type, clauses, inner.flags | outer.flags);
  takeName(new Builder(inner).add(pad), inner);
  replaceAndErase(inner, pad);
}

/** The call starts its block. The invoke takes the place of the jump there from `block`. */
function turnIntoInvoke(call: CallLike, block: BasicBlock, handler: BasicBlock): Instruction {
  const { block: onward, type, flags, operands, callee } = call;
  const details = { ...call.details, tail: '' as const, destinationCount: 2 };
  erase(block.terminator);
  const all = [...operands.slice(0, -1), onward, handler, callee];
  const invoke = insert(newInstruction('invoke', type, all, flags, details), block);
  setName(invoke, call.name);
  setDebugLocation(invoke, call.debugLocation);
  copyMetadata(invoke, call, 'prof');
  replaceAndErase(call, invoke);
  return invoke;
}

/** Gives the new block's phis: one for each phi above, then one for the exception. */
function splitBelowPad(pad: Instruction, phis: readonly Phi[]): Phi[] {
  const { block } = pad;
  const below = present(pad.next, 'what follows a landing pad');
  splitBlock(below, `${block.name}.body`);
  return [...phis, pad].map((outer) => {
    const phi = insert(createPhi(outer.type), below);
    setName(phi, `${outer === pad ? 'eh' : outer.name}.lpad-body`);
    replaceAllUses(outer, phi);
    addIncoming(phi, outer, block);
    return phi;
  });
}
