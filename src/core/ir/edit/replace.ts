/** "Replace all uses". Moving the uses one by one reverses their order, as it does in LLVM. */
import { invariant } from '../../support/invariant';
import { leavesFirst } from '../../support/leaves-first';
import type { BasicBlock } from '../block';
import { withOperands } from '../constant-expression';
import { blockAddress, destroyConstant, isComposite, type Constant } from '../constants';
import { reportEdit } from '../listeners';
import type { Use } from '../use';
import { isConstant, isLocal, type Value } from '../values';
import { renamePredecessor, setUse } from './operands';

/** Metadata and debug records that name `from` follow too. */
export function replaceAllUses(from: Value, to: Value): void {
  invariant(from !== to, 'a value is not replaced by itself');
  invariant(from.type === to.type, 'a replacement has the same type');
  if (isConstant(from)) {
    invariant(isConstant(to), 'a constant is replaced by a constant');
    replaceConstants(new Map([[from, to]]));
    return;
  }
  if (from.kind === 'block' && to.kind === 'block') replaceBlockMentions(from, to);
  moveUses(from, to);
  if (isLocal(from)) reportEdit('replaced', from, to);
}

/** Replaces the uses by instructions that `chosen` accepts. Debug records do not follow. */
export function replaceUsesIf(from: Value, to: Value, chosen: (use: Use) => boolean): void {
  for (const use of from.uses) {
    if (use.user.kind === 'instruction' && chosen(use)) setUse(use, to);
  }
}

/** A block is also named, without being used, by its successors' phis. */
function replaceBlockMentions(from: BasicBlock, to: BasicBlock): void {
  for (const successor of new Set(from.successors)) renamePredecessor(successor, from, to);
  const { address } = from;
  if (address) replaceConstants(new Map([[address, blockAddress(address.type, to)]]));
}

function moveUses(from: Value, to: Value): void {
  for (const use of from.uses) if (!isComposite(use.user)) setUse(use, to);
  if (from.metadataUses) for (const mention of from.metadataUses.slice()) mention.retarget(to);
}

/**
 * Replaces many globals or block addresses at once. Constants cannot change, so each one that
 * holds a replaced value is made anew, and only once however many it holds.
 */
export function replaceConstants(replacements: ReadonlyMap<Constant, Constant>): void {
  const stale = new Set<Constant>(replacements.keys());
  for (const constant of stale) {
    for (const user of constant.users) if (isComposite(user)) stale.add(user);
  }
  const fresh = new Map(replacements);
  const renewed = (constant: Constant): Constant => fresh.get(constant) ?? constant;
  const staleParts = (constant: Constant): Constant[] =>
    isComposite(constant) ? constant.operands.filter((part) => stale.has(part)) : [];
  for (const constant of leavesFirst(stale, staleParts)) {
    if (!isComposite(constant) || fresh.has(constant)) continue;
    fresh.set(constant, withOperands(constant, constant.operands.map(renewed)));
  }
  for (const constant of stale) moveUses(constant, renewed(constant));
  for (const constant of stale) if (isComposite(constant)) destroyConstant(constant);
}
