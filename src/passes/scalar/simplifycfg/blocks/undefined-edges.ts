/**
 * Removes an edge that hands a phi a value whose first use is sure to be undefined behaviour.
 *
 *   a:    br i1 %c, label %join, label %b                 a: %0 = xor i1 %c, true
 *   join: %p = phi ptr [ null, %a ], [ %q, %b ]     =>       call void @llvm.assume(i1 %0)
 *         store i32 1, ptr %p                                br label %b
 */
import { isNullPointerValid } from '../../../../core/analysis/pointers';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { isNullValue, isUndefOrPoison } from '../../../../core/ir/constants';
import { createJump, createUnreachable } from '../../../../core/ir/create';
import { alwaysContinues, argumentAttribute } from '../../../../core/ir/effects';
import { Flag } from '../../../../core/ir/flags';
import {
  is,
  isBinary,
  isCallLike,
  type Branch,
  type Instruction,
  type Phi,
  type Switch,
} from '../../../../core/ir/instruction';
import type { Use } from '../../../../core/ir/use';
import { isInstruction, type Value } from '../../../../core/ir/values';
import { declareIntrinsic } from '../../../../core/syntax/intrinsic-declarations';
import { replaceTerminator } from '../../../../core/transform/edges';
import { removeEdges, removePredecessor } from '../../../../core/transform/phis';
import { addBlock, setSuccessor } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import type { Context } from '../options';

export function removeEdgesIntoUndefinedBehaviour(block: BasicBlock, cx: Context): boolean {
  return block.phis.some((phi) => removeEdgesFor(phi, cx));
}

function removeEdgesFor(phi: Phi, cx: Context): boolean {
  const { block } = phi;
  const victims = new Map<Value, Instruction | undefined>();
  let changed = false;
  // When an entry goes, the last takes its place. The phi itself goes once one value is left.
  for (let index = 0; phi.parent && index < phi.operandCount; index++) {
    const value = phi.operand(index);
    if (!isSuspect(value)) continue;
    if (!victims.has(value)) victims.set(value, faultCausedBy(value, phi));
    const [victim, source] = [victims.get(value), phi.incomingBlocks[index]];
    const { terminator } = source;
    if (!victim || (!is(terminator, 'br') && !is(terminator, 'switch'))) continue;
    const reason = why`${source} never goes to ${block}: ${phi} would be ${value},
      which makes ${victim} undefined behaviour`;
    cx.rewrite(reason, () => cutEdges(terminator, block));
    changed = true;
    index--;
  }
  return changed;
}

function cutEdges(terminator: Branch | Switch, target: BasicBlock): void {
  if (is(terminator, 'br')) return assumeNotTaken(terminator, target);
  const { block, fn, successors } = terminator;
  const nowhere = addBlock('unreachable', fn, target, createUnreachable());
  // The default, which is the first edge, goes last.
  for (const edge of [...successors.keys()].map((at) => (at + 1) % successors.length)) {
    if (successors[edge] !== target) continue;
    removePredecessor(target, block);
    setSuccessor(terminator, edge, nowhere);
  }
}

/** Takes `target` out of the branch, and keeps what that says about the condition. */
export function assumeNotTaken(branch: Branch, target: BasicBlock): void {
  const { block, condition, successors, fn } = branch;
  const other = successors.find((successor) => successor !== target);
  if (other && condition) {
    const builder = new Builder(branch);
    const claim = successors[0] === target ? builder.not(condition) : condition;
    builder.call(declareIntrinsic(fn.module, 'llvm.assume', []), [claim]);
  }
  removeEdges(
    block,
    successors.filter((successor) => successor === target),
  );
  replaceTerminator(block, other ? createJump(other) : createUnreachable());
}

function isSuspect(value: Value): boolean {
  return isNullValue(value) || isUndefOrPoison(value);
}

const SENSITIVE = /^(getelementptr|ret|bitcast|load|store|call|callbr|invoke|[us](div|rem))$/;

/** How far below the phi its use is looked for. */
const FARTHEST_USE = 1000;

/** The instruction that is sure to be undefined behaviour if `phi` is `value`, if there is one. */
export function faultCausedBy(value: Value, phi: Phi): Instruction | undefined {
  if (!isSuspect(value)) return undefined;
  let isMoved = false;
  for (let carrier: Instruction = phi; ;) {
    let use: Use | undefined = carrier.firstUse;
    while (use && !(isInstruction(use.user) && SENSITIVE.test(use.user.opcode))) use = use.next;
    if (!use || !isInstruction(use.user) || !isSureToReach(carrier, use.user)) return undefined;
    const user: Instruction = use.user;
    if (!is(user, 'getelementptr')) {
      return isFault(user, use.index, carrier, value, isMoved) ? user : undefined;
    }
    if (user.pointer !== carrier || user.type.kind === 'vector') return undefined;
    // A step from null that stays in bounds gives null or poison. Any other step leaves null.
    const staysNull = user.has(Flag.inbounds) && !isNullPointerValid(user.type, user.fn);
    isMoved ||= !staysNull && !user.indices.every(isNullValue);
    carrier = user;
  }
}

function isSureToReach(from: Instruction, to: Instruction): boolean {
  if (from.block !== to.block) return false;
  let inst = from.next;
  for (let steps = 0; inst && steps < FARTHEST_USE; steps++, inst = inst.next) {
    if (inst === to) return true;
    if (!alwaysContinues(inst)) return false;
  }
  return false;
}

function isFault(
  user: Instruction,
  index: number,
  carrier: Value,
  value: Value,
  isMoved: boolean,
): boolean {
  const isUndefined = isUndefOrPoison(value);
  const nullIsValid = carrier.type.kind === 'pointer' && isNullPointerValid(carrier.type, user.fn);
  const breaks = (has: (attribute: string) => boolean): boolean => {
    if (isUndefined) return ['noundef', 'dereferenceable', 'dereferenceable_or_null'].some(has);
    return (
      !isMoved && ((has('nonnull') && has('noundef')) || (!nullIsValid && has('dereferenceable')))
    );
  };
  if (is(user, 'load') || is(user, 'store')) {
    return user.pointer === carrier && !user.has(Flag.volatile) && !nullIsValid;
  }
  if (is(user, 'ret')) {
    const { result } = user.fn.attributes;
    return result.has('noundef') && breaks((name) => result.has(name));
  }
  if (!isCallLike(user)) return isBinary(user) && user.right === carrier;
  if (user.intrinsic === 'llvm.assume') return user.operand(0) === carrier;
  if (!isUndefined && nullIsValid) return false;
  if (user.callee === carrier) return true;
  return index < user.argumentCount && breaks((name) => !!argumentAttribute(user, index, name));
}
