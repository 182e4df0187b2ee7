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
import { enclosingPad, findLocalUnwinding, unwindsToCaller, unwindTo } from './funclets';

export function routeExceptions(invoke: CallLike, body: CopiedBody): void {
  const [, handler] = invoke.successors;
  const pad = handler.firstNonPhi;
  const { phis } = handler;
  const values = phis.map((phi) => phi.valueFrom(invoke.block));
  const addEdgeFrom = (source: BasicBlock): void =>
    phis.forEach((phi, index) => addIncoming(phi, values[index], source));
  // A funclet that unwinds to a pad of the callee's must not get a second destination.
  const unwindsLocally = findLocalUnwinding(blocksOf(body));
  const isCaught = (inst: Instruction): boolean => unwindsLocally(enclosingPad(inst));
  const leaving: Instruction[] = [];
  let shared: Phi[] | undefined;

  for (const block of blocksOf(body)) {
    if (is(block.firstNonPhi, 'landingpad')) addClauses(block.firstNonPhi, pad);
    const { terminator } = block;
    const calls = block.instructions.filter((inst) => is(inst, 'call'));
    const throwing = calls.filter((call) => mayUnwind(call) && !isCaught(call));
    const cuts = throwing.map((call) => {
      return { call, records: takeDebugRecords(call), onward: new BasicBlock() };
    });
    // Cut from the bottom up, each instruction moves only once.
    for (const { call, onward } of cuts.toReversed()) splitBlockInto(call, onward);
    let source = block;
    for (const { call, records, onward } of cuts) {
      setName(onward, `${call.name}.noexc`);
      addDebugRecords(turnIntoInvoke(call, source, handler), records);
      addEdgeFrom(source);
      source = onward;
    }
    if (unwindsToCaller(terminator) && !isCaught(terminator)) leaving.push(terminator);
    if (!is(terminator, 'resume')) continue;
    shared ??= splitBelowPad(pad, phis);
    const { value: exception } = terminator;
    shared.forEach((phi, index) => addIncoming(phi, values.at(index) ?? exception, source));
    replaceTerminator(source, createJump(shared[0].block));
  }
  for (const exit of leaving) addEdgeFrom(unwindTo(exit, handler).block);
  removePredecessor(handler, invoke.block);
}

/** The runtime that takes over also does the caller's handling of exceptions. */
const DEOPTIMIZING = intrinsicSet('llvm.experimental.deoptimize', 'llvm.experimental.guard');

function mayUnwind(call: CallLike): boolean {
  if (call.callee.kind === 'asm') return call.callee.keywords.includes('unwind');
  return !callHas(call, 'nounwind') && !DEOPTIMIZING.has(call.intrinsic);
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
