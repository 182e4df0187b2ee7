/**
 * Makes one invoke of several that call the same function and go on to the same places.
 *
 *   a: invoke void @f(i32 1) to label %ok unwind label %pad
 *   b: invoke void @f(i32 2) to label %ok unwind label %pad
 *   =>
 *   a.invoke: %0 = phi i32 [ 1, %a ], [ 2, %b ]
 *             invoke void @f(i32 %0) to label %ok unwind label %pad
 */
import { isDeadEnd } from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import {
  copyInstruction,
  createJump,
  createPhi,
  createUnreachable,
} from '../../../../core/ir/create';
import { insert, setOperand } from '../../../../core/ir/edit';
import { is, type CallLike, type Phi } from '../../../../core/ir/instruction';
import { isConstant } from '../../../../core/ir/values';
import { replaceAndErase } from '../../../../core/transform/dead-code';
import { canOperandVary } from '../../../../core/transform/fixed-operands';
import {
  isCompatibleOperation,
  keepCommonPromises,
  mayBeMerged,
  mergeLocations,
} from '../../../../core/transform/merge-instructions';
import { copyMetadata } from '../../../../core/transform/merge-metadata';
import { addPredecessorLike, removeEdges } from '../../../../core/transform/phis';
import { addBlock, setSuccessor } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import type { Context } from '../options';

export function mergeInvokes(pad: BasicBlock, cx: Context): boolean {
  const { sinkCommon, allowSinking, mergeInvokes: isAllowed } = cx.options;
  if (!sinkCommon || !allowSinking || !isAllowed || !is(pad.firstNonPhi, 'landingpad')) {
    return false;
  }
  const groups: CallLike[][] = [];
  for (const { terminator: invoke } of pad.predecessors) {
    if (!is(invoke, 'invoke') || !mayBeMerged(invoke) || invoke.callee.kind === 'asm') continue;
    const group = groups.find(([first]) => canMerge(first, invoke));
    if (group) group.push(invoke);
    else groups.push([invoke]);
  }
  const mergeable = groups.filter((group) => group.length > 1);
  for (const group of mergeable) {
    const blocks = group.map((invoke) => invoke.block);
    cx.rewrite(why`${blocks} now share one invoke: theirs differed only in operands`, () =>
      merge(group),
    );
  }
  return mergeable.length > 0;
}

function returnsTo(invoke: CallLike): BasicBlock | undefined {
  const [normal] = invoke.successors;
  return isDeadEnd(normal) ? undefined : normal;
}

function canMerge(a: CallLike, b: CallLike): boolean {
  if (a.callee !== b.callee && (isConstant(a.callee) || isConstant(b.callee))) return false;
  if (returnsTo(a) !== returnsTo(b) || !isCompatibleOperation(a, b)) return false;
  const agrees = (phi: Phi): boolean => {
    const [x, y] = [phi.valueFrom(a.block), phi.valueFrom(b.block)];
    return x === y || (x === a && y === b);
  };
  if (![...(returnsTo(a)?.phis ?? []), ...a.successors[1].phis].every(agrees)) return false;
  return a.operands.slice(0, -3).every((operand, index) => {
    return operand === b.operand(index) || (canOperandVary(a, index) && canOperandVary(b, index));
  });
}

function merge(invokes: readonly CallLike[]): void {
  const [first] = invokes;
  const { name, next, fn } = first.block;
  const merged = copyInstruction(first);
  const shared = addBlock(`${name}.invoke`, fn, next, merged);
  if (!returnsTo(first)) {
    setSuccessor(merged, 0, addBlock(`${name}.cont`, fn, next, createUnreachable()));
  }
  first.operands.forEach((operand, index) => {
    if (operand.kind === 'block' || invokes.every((other) => other.operand(index) === operand)) {
      return;
    }
    const incoming = invokes.map((other) => ({ value: other.operand(index), block: other.block }));
    setOperand(merged, index, insert(createPhi(operand.type, incoming), merged));
  });
  for (const successor of merged.successors) addPredecessorLike(successor, shared, first.block);
  for (const invoke of invokes) {
    mergeLocations(merged, invoke);
    if (invoke !== first) keepCommonPromises(merged, invoke, true);
    removeEdges(invoke.block, invoke.successors);
    new Builder(invoke).add(createJump(shared));
    replaceAndErase(invoke, merged);
  }
  copyMetadata(merged, first, 'llvm.loop');
}
