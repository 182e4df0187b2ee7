/** Replaces a call by a copy of its callee. `obstacles.ts` says where that cannot be done. */
import { deoptimizes } from '../../analysis/block-shape';
import type { BasicBlock } from '../../ir/block';
import { poison } from '../../ir/constants';
import { createJump } from '../../ir/create';
import {
  addDebugRecords,
  addIncoming,
  erase,
  eraseBlock,
  insert,
  move,
  moveBlock,
  moveWithRecords,
  replaceAllUses,
  setDebugLocation,
  setGlobalOperand,
  setGlobalProperties,
  setName,
  setOperand,
  takeDebugRecords,
} from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import { GlobalOperand } from '../../ir/globals';
import { is, type CallLike, type Return } from '../../ir/instruction';
import { VOID } from '../../ir/types';
import type { Value } from '../../ir/values';
import { eraseDeadBlocks } from '../dead-blocks';
import { replaceAndErase } from '../dead-code';
import { replaceTerminator } from '../edges';
import { mergeIntoPredecessor } from '../merge-blocks';
import { addPhi, onlyIncomingValue } from '../phis';
import { splitMovingLess } from '../split-blocks';
import { keepAliasFacts } from './alias-scopes';
import { trackAssignments } from './assignments';
import { mergeFunctionAttributes, passOnAttributes } from './attributes';
import {
  callsIn,
  deoptimizeCaller,
  forwardVariableArguments,
  passConvergenceToken,
  prependDeoptState,
} from './bundles';
import { blocksOf, copyBody, type CopiedBody } from './copy-body';
import { addFrequencies, shareCounts, type Frequencies } from './counts';
import { routeExceptions } from './exceptions';
import { fillCopy, hoistAllocas, markLifetimes, restoreStack, slotsForCopies } from './frame';
import { nestInFunclet } from './funclets';
import { markAsInlined } from './locations';
import { passOnMetadata } from './metadata';
import { takeOverResult } from './reference-counts';
import { constrainFloats } from './strict-floats';
import { earnFuel } from '../../support/fuel';
import { MAX_INLINED_INSTRUCTIONS, OverLimit } from '../../support/limits';
import { counted } from '../../support/words';

export interface InlineSettings {
  /** Whether to say where the callee's allocas are in use, so that they can share stack space. */
  readonly marksLifetimes: boolean;
  readonly frequencies?: Frequencies;
  /** How often the call ran, if there is a profile. */
  readonly count?: number;
}

const inlinedSizes = new WeakMap<IRFunction, number>();

/** The copy is work that the size of the input does not foretell, so it brings its own fuel. */
function accountFor(callee: IRFunction, caller: IRFunction): void {
  const { instructionCount } = callee;
  const total = (inlinedSizes.get(caller) ?? 0) + instructionCount;
  if (total > MAX_INLINED_INSTRUCTIONS) {
    const most = counted(MAX_INLINED_INSTRUCTIONS, 'instruction');
    throw new OverLimit(
      `irlab inlines at most ${most} into one function, and @${caller.name} would take more`,
    );
  }
  inlinedSizes.set(caller, total);
  earnFuel(FUEL_PER_INSTRUCTION * instructionCount);
}

const FUEL_PER_INSTRUCTION = 50;

/** Gives the calls that it added. */
export function inlineCall(
  call: CallLike,
  callee: IRFunction,
  settings: InlineSettings,
): CallLike[] {
  const { fn } = call;
  accountFor(callee, fn);
  fn.module.lastInlining = {
    callerId: fn.id,
    calleeId: callee.id,
    earlier: fn.module.lastInlining,
  };
  adoptRuntime(fn, callee);
  const argumentCopies = slotsForCopies(call, callee);
  const { args } = call;
  for (const { argument, slot } of argumentCopies) args[argument.index] = slot;

  const { block: site } = call;
  const body = copyBody(callee, args, site);
  const { frequencies, count = 0 } = settings;
  if (frequencies) addFrequencies(frequencies, site, body);
  shareCounts(callee, count, body);
  for (const copy of argumentCopies) fillCopy(copy, call, body);
  markAsInlined(call, callee, body);
  trackAssignments(call, body);
  keepAliasFacts(call, callee, body);
  passOnMetadata(call, body);
  passOnAttributes(call, body);
  forwardVariableArguments(call, body);
  prependDeoptState(call, body);
  passConvergenceToken(call, body);
  if (isStrict(fn) && !isStrict(callee)) constrainFloats(body);
  mergeFunctionAttributes(fn, callee);

  // Where a musttail call replaces a musttail call, its `ret` now returns from the caller.
  const exits = blocksOf(body)
    .map(({ terminator }) => terminator)
    .filter((exit) => is(exit, 'ret'))
    .filter(({ previous }) => previous?.details.tail !== 'musttail');
  const returns = exits.filter((exit) => !deoptimizes(exit.block));
  for (const exit of returns) takeOverResult(call, exit);
  exits.filter((exit) => deoptimizes(exit.block)).forEach(deoptimizeCaller);
  const slots = [...argumentCopies.map(({ slot }) => slot), ...hoistAllocas(body)];
  if (settings.marksLifetimes) markLifetimes(slots, body, returns);
  restoreStack(body, returns);
  if (is(call, 'invoke')) routeExceptions(call, body);
  nestInFunclet(call, body);

  const added = callsIn(body);
  if (blocksOf(body).length === 1 && returns.length === 1) spliceIn(call, returns[0]);
  else {
    const frequency = frequencies?.ofCaller.get(site) ?? 0;
    for (const half of branchIn(call, callee, body, returns))
      frequencies?.ofCaller.set(half, frequency);
  }
  return added;
}

function isStrict({ attributes }: IRFunction): boolean {
  return attributes.fn.has('strictfp');
}

/** The copy's landing pads and pointers need what the callee had. */
function adoptRuntime(caller: IRFunction, callee: IRFunction): void {
  const { personality } = callee;
  const { garbageCollector } = callee.properties;
  if (personality && !caller.personality) {
    setGlobalOperand(caller, GlobalOperand.personality, personality);
  }
  if (garbageCollector) setGlobalProperties(caller, { garbageCollector });
}

/** In code that never runs, a call can be its own argument, and so its own result. */
function replaceCall(call: CallLike, result: Value | undefined): void {
  if (call.type === VOID) erase(call);
  else replaceAndErase(call, result && result !== call ? result : poison(call.type));
}

/** A body of one block just takes the place of the call. */
function spliceIn(call: CallLike, exit: Return): void {
  const { block } = exit;
  moveWithRecords(block.instructions, call);
  if (is(call, 'invoke')) {
    setDebugLocation(insert(createJump(call.successors[0]), call), exit.debugLocation);
  }
  const { returnValue } = exit;
  erase(exit);
  replaceCall(call, returnValue);
  eraseBlock(block);
}

/**
 * Splits the caller's block at the call, and leads its first half through the copy to the second.
 * It gives the two halves.
 */
function branchIn(
  call: CallLike,
  callee: IRFunction,
  { entry, end }: CopiedBody,
  returns: readonly Return[],
): BasicBlock[] {
  const records = takeDebugRecords(call);
  const onward = is(call, 'invoke') ? insert(createJump(call.successors[0]), call) : undefined;
  if (onward) move(call, onward);
  const [head, tail] = splitMovingLess(onward ?? call, `${callee.name}.exit`);
  addDebugRecords(head.terminator, records);
  moveBlock(tail, end);
  setOperand(head.terminator, 0, entry);
  if (onward) setDebugLocation(onward, returns.at(-1)?.debugLocation);

  if (returns.length === 1) {
    const [{ block, returnValue }] = returns;
    const top = tail.firstNonPhi;
    moveWithRecords(block.instructions, top);
    erase(returns[0]);
    replaceAllUses(block, tail);
    replaceCall(call, returnValue);
    eraseBlock(block);
  } else {
    joinReturns(call, returns, tail);
  }
  if (head.name === '') setName(entry, '');
  mergeIntoPredecessor(entry, head);
  return [head, tail];
}

/** Each `ret` of the copy jumps to `tail`, where a phi gathers what they return. */
function joinReturns(call: CallLike, returns: readonly Return[], tail: BasicBlock): void {
  const needsPhi = call.hasUses && returns.length > 0;
  const phi = needsPhi ? addPhi(tail, call.type, [], call.name) : undefined;
  for (const exit of returns) {
    if (phi) addIncoming(phi, exit.operand(0), exit.block);
    replaceTerminator(exit.block, createJump(tail));
  }
  replaceCall(call, phi);
  const only = phi && onlyIncomingValue(phi);
  if (phi && only) replaceAndErase(phi, only);
  if (call.details.tail === 'musttail' && returns.length === 0) eraseDeadBlocks([tail]);
}
