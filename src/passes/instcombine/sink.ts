/**
 * Moves an instruction down into the one block that uses it, so that other paths do not pay for it.
 *
 *   entry: %t = mul i32 %a, %b            entry: br i1 %c, label %yes, label %no
 *          br i1 %c, label %yes, …   =>   yes:   %t = mul i32 %a, %b
 *   yes:   ret i32 %t                            ret i32 %t
 */
import { underlyingObject } from '../../core/analysis/alias/objects';
import { dominatorTree } from '../../core/analysis/dominators';
import { comesBefore, type BasicBlock } from '../../core/ir/block';
import { DebugRecord, debugUsers } from '../../core/ir/debug-record';
import { addDebugRecords, move } from '../../core/ir/edit';
import {
  callHas,
  mayReadMemory,
  mayThrow,
  mayWriteMemory,
  onlyWrittenPointer,
  willReturn,
} from '../../core/ir/effects';
import { intrinsicOf, is, isCallLike, type Instruction } from '../../core/ir/instruction';
import type { Use } from '../../core/ir/use';
import { dropAssumption } from '../../core/transform/calls';
import { salvageDebugInfo, variableKey } from '../../core/transform/debug-info';
import { blockOfUse } from '../../core/transform/ssa-updater';
import { why } from '../reason';
import type { Combiner } from './combiner';

const MAX_USES = 32;

export function sink(inst: Instruction, cx: Combiner): void {
  const target = soleUsingBlock(inst);
  const first = target?.firstInsertionPoint;
  if (!target || !first || !mayMoveTo(inst, target)) return;
  const leftBehind = inst.uses.filter((use) => isAssumption(use) && blockOfUse(use) !== target);
  if (leftBehind.some(isAboutReadability)) return;
  cx.rewrite(why`Moved ${inst} down into ${target}, the only block that uses it`, () => {
    for (const use of leftBehind) dropAssumption(use);
    const source = inst.block;
    move(inst, { above: first });
    sinkRecords(inst, source, first);
    // Its operands may now be able to follow it.
    for (const operand of inst.operands) cx.worklist.push(operand);
  });
}

/** An assumption is only a hint, and does not hold a value in its place. */
function isAssumption({ user }: Use): boolean {
  return intrinsicOf(user) === 'llvm.assume';
}

/** That hint cannot be found again, and is worth more than the move. */
function isAboutReadability({ user }: Use): boolean {
  return isCallLike(user) && user.details.bundles.some(({ tag }) => tag === 'dereferenceable');
}

/** The block must not run more often than the instruction's own: it follows that, or ends the function. */
function soleUsingBlock(inst: Instruction): BasicBlock | undefined {
  let target: BasicBlock | undefined;
  let count = 0;
  for (let use = inst.firstUse; use; use = use.next) {
    if (isAssumption(use)) continue;
    const block = blockOfUse(use);
    if (block === inst.parent || block !== (target ??= block) || count++ > MAX_USES)
      return undefined;
  }
  if (!target || (target.uniquePredecessor !== inst.parent && target.successors.length > 0))
    return undefined;
  return dominatorTree(inst.fn).isReachable(target) ? target : undefined;
}

function mayMoveTo(inst: Instruction, target: BasicBlock): boolean {
  if (inst.opcode === 'phi' || inst.opcode === 'alloca' || inst.info.pad || inst.isTerminator)
    return false;
  if (mayThrow(inst) || !willReturn(inst)) return false;
  if (mayWriteMemory(inst) && !writesOnlyUnreadSlot(inst)) return false;
  if (isCallLike(inst) && callHas(inst, 'convergent')) return false;
  if (!mayReadMemory(inst) || inst.metadata('invariant.load')) return true;
  if (target.uniquePredecessor !== inst.parent) return false;
  for (let later = inst.next; later; later = later.next) if (mayWriteMemory(later)) return false;
  return true;
}

/** As when a call has an out-parameter that its caller has no use for. */
function writesOnlyUnreadSlot(inst: Instruction): boolean {
  const written = isCallLike(inst) ? onlyWrittenPointer(inst) : undefined;
  const slot = written && underlyingObject(written);
  if (!is(slot, 'alloca')) return false;
  const users = new Set(slot.users);
  for (const user of users) {
    if (user === inst) continue;
    if (!is(user, 'getelementptr') && !is(user, 'addrspacecast')) return false;
    for (const next of user.users) users.add(next);
  }
  return true;
}

/** The last word of the old block on each variable is said again below the moved instruction. */
function sinkRecords(inst: Instruction, source: BasicBlock, below: Instruction): void {
  const records = debugUsers(inst);
  const owners = new Set(records.flatMap(({ owner }) => (owner?.block === source ? owner : [])));
  const latest = new Map<string, DebugRecord>();
  for (const owner of [...owners].sort((a, b) => (comesBefore(a, b) ? -1 : 1))) {
    for (const record of owner.debugRecords) {
      if (record.kind === 'declare' || !record.values.includes(inst)) continue;
      const key = variableKey(record);
      latest.delete(key);
      latest.set(key, record);
    }
  }
  const copies = [...latest.values()]
    .filter(({ kind }) => kind !== 'assign')
    .map(({ kind, contents }) => new DebugRecord(kind, contents));
  if (copies.length === 0) return;
  salvageDebugInfo(
    inst,
    records.filter(({ owner }) => owner?.block !== below.block),
  );
  addDebugRecords(below, copies, 'first');
}
