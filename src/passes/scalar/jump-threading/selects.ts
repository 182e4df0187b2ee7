/** Turns a `select` back into a branch, where one of the two new paths can then be threaded. */
import { bodyOf, isConditional, jumpTarget } from '../../../core/analysis/block-shape';
import { isWellDefinedAt } from '../../../core/analysis/branched-on';
import { alwaysContinues } from '../../../core/ir/effects';
import { isNeverUndef, isNeverUndefOrPoison } from '../../../core/analysis/poison';
import { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { createBranch, createJump, createPhi } from '../../../core/ir/create';
import {
  addIncoming,
  erase,
  insert,
  insertBlock,
  move,
  setDebugLocation,
} from '../../../core/ir/edit';
import { is, type Compare, type Phi, type Select } from '../../../core/ir/instruction';
import { I1 } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { logicalOperands } from '../../../core/pattern/match';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { replaceTerminator } from '../../../core/transform/edges';
import { mergeLocations } from '../../../core/transform/merge-instructions';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { setIncomingValue } from '../../../core/transform/phis';
import { splitBlock } from '../../../core/transform/split-blocks';
import { addBlock } from '../../../core/transform/terminators';
import { why } from '../../reason';
import type { Context } from './context';
import { conditionOf } from './fold';

/** For a `select` that a predecessor hands to the phi which the block switches on or compares. */
export function unfoldIncomingSelect(
  block: BasicBlock,
  compare: Compare | undefined,
  cx: Context,
): boolean {
  const { terminator } = block;
  const phi = is(terminator, 'switch')
    ? terminator.condition
    : isConditional(terminator) && compare?.left;
  if (!phi || !is(phi, 'phi') || phi.block !== block) return false;
  for (const { value: select, block: from } of phi.incoming) {
    if (!is(select, 'select') || select.block !== from || !select.hasOneUse || !jumpTarget(from))
      continue;
    if (!is(terminator, 'switch') && compare && !armsDiffer(select, compare, block, cx)) continue;
    const needsFreeze = !mayBranchOn(select, block);
    if (needsFreeze) {
      cx.note(why`${select.condition} is frozen before it is branched on, since it may be undef or
        poison. LLVM 22 does not freeze it, which is wrong`);
    }
    cx.rewrite(
      why`${select} became a branch, so that ${block} can be threaded for each of its values`,
      () => unfoldIntoPhi(select, phi, needsFreeze),
    );
    return true;
  }
  return false;
}

/** If both arms give the same outcome, the edge can be threaded as it is. */
function armsDiffer(select: Select, compare: Compare, block: BasicBlock, cx: Context): boolean {
  const { right: bound, details } = compare;
  if (!isConstant(bound)) return false;
  const [ifTrue, ifFalse] = [select.trueValue, select.falseValue].map((value) =>
    cx.values.outcomeOnEdge(
      { predicate: details.predicate, value, bound },
      select.block,
      block,
      compare,
    ),
  );
  return ifTrue !== ifFalse;
}

/** A poison condition does no new harm if the block is sure to branch on the result. */
function mayBranchOn(select: Select, block: BasicBlock): boolean {
  const { condition } = select;
  if (isWellDefinedAt(condition, select, 'undef or poison')) return true;
  const isBranchedOn = !is(conditionOf(block), 'freeze') && bodyOf(block).every(alwaysContinues);
  return isBranchedOn && isNeverUndef(condition);
}

function unfoldIntoPhi(select: Select, phi: Phi, needsFreeze: boolean): void {
  const { block: from, trueValue, falseValue } = select;
  const condition = needsFreeze
    ? new Builder(select).freeze(select.condition, 'cond.fr')
    : select.condition;
  const { block } = phi;
  const side = insertBlock(new BasicBlock('select.unfold'), block.fn, block);
  const jump = from.terminator;
  move(jump, side);
  const branch = insert(createBranch(condition, side, block), from);
  setDebugLocation(branch, jump.debugLocation);
  mergeLocations(branch, select);
  copyMetadata(branch, select, 'prof');
  setIncomingValue(phi, from, falseValue);
  for (const other of block.phis) {
    addIncoming(other, other === phi ? trueValue : other.valueFrom(from), side);
  }
  erase(select);
}

/** For a `select` in the block whose condition is a phi with a constant, or a test of one. */
export function unfoldSelectOnPhi(block: BasicBlock, cx: Context): boolean {
  if (cx.loopHeaders.has(block) || block.fn.attributes.fn.has('sanitize_memory')) return false;
  for (const phi of block.phis) {
    const select = phi.operands.some(({ kind }) => kind === 'int') && selectDecidedBy(phi);
    if (!select) continue;
    cx.rewrite(
      why`${select} became a branch, which a constant of ${phi} settles on some ways in`,
      () => unfoldInPlace(select),
    );
    return true;
  }
  return false;
}

function selectDecidedBy(phi: Phi): Select | undefined {
  const chooses = (user: Value, condition: Value): user is Select =>
    is(user, 'select') &&
    user.block === phi.block &&
    user.condition === condition &&
    condition.type === I1 &&
    !logicalOperands(user, 'and') &&
    !logicalOperands(user, 'or');
  for (const { user, index } of phi.uses) {
    if (chooses(user, phi)) return user;
    if (!is(user, 'icmp') || user.block !== phi.block || !user.hasOneUse) continue;
    const [select] = user.users;
    if (user.operand(1 - index).kind === 'int' && chooses(select, user)) return select;
  }
  return undefined;
}

function unfoldInPlace(select: Select): void {
  const { block: head, condition, trueValue, falseValue, debugLocation } = select;
  // A `select` on poison gives poison, but a branch on it is undefined behaviour.
  const builder = new Builder(select);
  builder.debugLocation = undefined;
  const test = isNeverUndefOrPoison(condition) ? condition : builder.freeze(condition, 'cond.fr');
  const tail = splitBlock(select);
  const side = addBlock('', head.fn, tail, createJump(tail));
  setDebugLocation(side.terminator, debugLocation);
  copyMetadata(replaceTerminator(head, createBranch(test, side, tail)), select, 'prof');
  const entries = [
    { value: trueValue, block: side },
    { value: falseValue, block: head },
  ];
  const phi = insert(createPhi(select.type, entries), { above: select });
  setDebugLocation(phi, debugLocation);
  replaceAndErase(select, phi);
}
