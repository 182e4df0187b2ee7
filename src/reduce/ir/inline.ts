/** Replaces a call by a copy of its callee, which often lets that function go. */
import { BasicBlock } from '../../core/ir/block';
import { copyInstruction, createJump, createPhi } from '../../core/ir/create';
import {
  erase,
  insert,
  insertBlock,
  setDebugLocation,
  setIncomingBlock,
  setMetadata,
  setName,
  setOperand,
} from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import {
  is,
  isCallLike,
  type CallLike,
  type Incoming,
  type Instruction,
} from '../../core/ir/instruction';
import { VOID } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { splitBlock } from '../../core/transform/blocks';
import { replaceAndErase } from '../../core/transform/dead-code';
import { mergeUp } from './blocks';
import { instructionDelta, type IRDelta } from './delta';
import { isInTailCall } from './limits';

const USUAL_THRESHOLD = 5;

export function inlineCalls(threshold = USUAL_THRESHOLD): IRDelta {
  const isWorthIt = (callee: IRFunction): boolean =>
    threshold < 0 || callee.hasOneUse || hasAtMost(callee, threshold);
  return instructionDelta(
    'inline-call-sites',
    'Inline functions that are small, or called only once',
    function* (inst) {
      if (!is(inst, 'call') || inst.details.bundles.length > 0) return;
      const callee = inst.calledFunction;
      if (!callee || !isWorthIt(callee) || !canInline(callee, inst.fn)) return;
      // In a cycle of calls, an earlier inlining may have made the callee call itself.
      yield () => {
        if (canInline(callee, inst.fn)) inline(inst, callee);
      };
    },
  );
}

function hasAtMost(fn: IRFunction, limit: number): boolean {
  let count = 0;
  for (let block = fn.firstBlock; block && count <= limit; block = block.next) {
    for (let inst = block.first; inst && count <= limit; inst = inst.next) count++;
  }
  return count <= limit;
}

/** Intrinsics that speak of the function they are in. */
const ABOUT_THEIR_FUNCTION =
  /^llvm\.(va_start|localescape|gcroot|experimental\.(convergence|noalias)|coro|icall)/;

function canInline(callee: IRFunction, caller: IRFunction): boolean {
  if (callee.isDeclaration || callee === caller || isInTailCall(callee)) return false;
  if (callee.properties.garbageCollector !== caller.properties.garbageCollector) return false;
  if (callee.args.some(({ attributes: a }) => a.has('swifterror') || a.has('inalloca')))
    return false;
  if (callee.blocks.some((block) => block.isPad || block.hasAddressTaken)) return false;
  return callee.instructions.every((inst) => {
    if (!isCallLike(inst)) return inst.opcode !== 'resume';
    const namesLocal = inst.args.some(
      (arg) => arg.kind === 'metadata' && arg.metadata.kind === 'value',
    );
    return inst.callee !== callee && !namesLocal && !ABOUT_THEIR_FUNCTION.test(inst.callee.name);
  });
}

function inline(call: CallLike, callee: IRFunction): void {
  const { block: head, fn } = call;
  const tail = splitBlock(call, callee.name && `${callee.name}.exit`);
  const copies = new Map<Value, Value>(callee.args.map((arg) => [arg, call.operand(arg.index)]));
  const copyOf = <V extends Value>(value: V): V => (copies.get(value) ?? value) as V;
  const { blocks } = callee;
  for (const block of blocks) copies.set(block, insertBlock(new BasicBlock(block.name), fn, tail));

  const copied: Instruction[] = [];
  const results: Incoming[] = [];
  for (const inst of callee.instructions) {
    const block = copyOf(inst.block);
    const copy = insert(is(inst, 'ret') ? createJump(tail) : copyInstruction(inst), block);
    if (is(inst, 'ret') && inst.returnValue) results.push({ value: inst.returnValue, block });
    // The callee's debug info describes the callee, so all of the copy counts as the call.
    setDebugLocation(copy, call.debugLocation);
    for (const kind of ['DIAssignID', 'llvm.loop']) setMetadata(copy, kind, undefined);
    setName(copy, inst.name);
    copies.set(inst, copy);
    copied.push(copy);
  }
  for (const copy of copied) {
    copy.operands.forEach((operand, index) => setOperand(copy, index, copyOf(operand)));
    if (!is(copy, 'phi')) continue;
    copy.incomingBlocks.forEach((block, index) => setIncomingBlock(copy, index, copyOf(block)));
  }

  const entry = copyOf(callee.entry);
  setOperand(head.terminator, 0, entry);
  if (call.type === VOID) erase(call);
  else {
    const incoming = results.map(({ value, block }) => ({ value: copyOf(value), block }));
    replaceAndErase(call, insert(createPhi(call.type, incoming), call));
  }
  mergeUp(entry);
  mergeUp(tail);
}
