/** Branches that go the same way on every path, and so need no threading. */
import { isConditional } from '../../../core/analysis/block-shape';
import { foldOperation } from '../../../core/analysis/fold';
import { impliedCondition } from '../../../core/analysis/values/implied';
import { stripPointerCasts } from '../../../core/analysis/alias/objects';
import type { BasicBlock } from '../../../core/ir/block';
import { integerOfType, isUndefOrPoison, undef, type Constant } from '../../../core/ir/constants';
import { createJump } from '../../../core/ir/create';
import { erase, replaceAllUses, setUse } from '../../../core/ir/edit';
import { alwaysContinues, mayHaveSideEffects } from '../../../core/ir/effects';
import { is, type Compare, type Instruction } from '../../../core/ir/instruction';
import type { Use } from '../../../core/ir/use';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { isTriviallyDead } from '../../../core/transform/dead-code';
import { retargetRecords } from '../../../core/transform/debug-info/retarget';
import { replaceTerminator } from '../../../core/transform/edges';
import { removeEdges } from '../../../core/transform/phis';
import { lostEdges } from '../../../core/transform/terminators';
import { why } from '../../reason';
import { foldConstantTerminator } from '../../shared/constant-branches';
import { testBehind } from '../../shared/range-reasons';
import type { Context } from './context';

/** What chooses the way out of the block. */
export function conditionOf({ terminator }: BasicBlock): Value | undefined {
  if (is(terminator, 'br') || is(terminator, 'switch')) return terminator.condition;
  const isComputed = is(terminator, 'indirectbr') && terminator.operandCount > 1;
  return isComputed ? stripPointerCasts(terminator.operand(0)) : undefined;
}

export function withoutFreeze(value: Value): Value {
  return is(value, 'freeze') ? value.value : value;
}

export function foldConstantCondition(block: BasicBlock, cx: Context): boolean {
  const condition = conditionOf(block);
  if (!condition || !isInstruction(condition)) return false;
  const constant = constantResultOf(condition);
  if (!constant) return false;
  cx.rewrite(why`${condition} is ${constant}: its operands are constants`, () => {
    replaceAllUses(condition, constant);
    if (isTriviallyDead(condition)) erase(condition);
  });
  return true;
}

function constantResultOf(inst: Instruction): Constant | undefined {
  const { operands, fn } = inst;
  if (!operands.every(isConstant)) return undefined;
  if (!is(inst, 'phi')) return foldOperation(inst, fn.module.layout, fn);
  const defined = new Set(operands.filter((value) => !isUndefOrPoison(value)));
  if (defined.size === 0) return undef(inst.type);
  return defined.size === 1 ? [...defined][0] : undefined;
}

/** Any successor will do for undef. That with the fewest ways in is the likeliest to be merged. */
export function targetForUndef({ successors }: BasicBlock): BasicBlock {
  const counts = new Map([...new Set(successors)].map((to) => [to, to.predecessors.length]));
  return [...counts].reduce((best, other) => (other[1] < best[1] ? other : best))[0];
}

/** Within a rewrite. Phis stay, even with one entry. */
export function jumpOnlyTo(block: BasicBlock, target: BasicBlock): void {
  removeEdges(block, lostEdges(block, [target]), true);
  replaceTerminator(block, createJump(target));
}

export function foldKnownTerminator(block: BasicBlock, condition: Value, cx: Context): boolean {
  const frozen = is(condition, 'freeze') && condition.hasOneUse ? condition : undefined;
  if (isUndefOrPoison(frozen?.operand(0) ?? condition)) {
    const target = targetForUndef(block);
    cx.rewrite(why`${block} now jumps to ${target}: its condition is undefined`, () => {
      jumpOnlyTo(block, target);
      if (frozen && !frozen.hasUses) erase(frozen);
    });
    return true;
  }
  if (condition.kind !== 'int' && condition.kind !== 'blockaddress') return false;
  const { terminator } = block;
  foldConstantTerminator(block, cx);
  return block.terminator !== terminator;
}

export function foldKnownCompare(compare: Compare, block: BasicBlock, cx: Context): boolean {
  const { left, right, details, type } = compare;
  const { terminator } = block;
  if (!isConstant(right)) return false;
  const test = { predicate: details.predicate, value: left, bound: right };
  const outcome = cx.values.outcomeOnArrival(test, terminator);
  if (outcome === undefined || usesAtEnd(compare, block).length === 0) return false;
  cx.rewrite(
    why`${compare} is always ${String(outcome)} at the end of
      ${block}${testBehind(left, terminator, cx)}`,
    () => replaceAtEnd(compare, integerOfType(type, outcome), block),
  );
  return true;
}

/** The uses that only run if the end of the block is reached too. */
function usesAtEnd(inst: Instruction, block: BasicBlock): Use[] {
  const tail = new Set<Value>();
  for (
    let user = block.last;
    user && user !== inst && user.opcode !== 'phi';
    user = user.previous
  ) {
    if (!user.isTerminator && !alwaysContinues(user)) break;
    tail.add(user);
  }
  const isLater = (user: Value): boolean =>
    inst.block === block && isInstruction(user) && user.block !== block;
  return inst.uses.filter(({ user }) => tail.has(user) || isLater(user));
}

/** Within a rewrite, for an instruction whose value is known at the end of the block. */
export function replaceAtEnd(inst: Instruction, constant: Constant, block: BasicBlock): void {
  for (const use of usesAtEnd(inst, block)) setUse(use, constant);
  if (inst.hasUses || mayHaveSideEffects(inst)) return;
  retargetRecords(inst, (place) =>
    inst.block === block || place === block ? constant : undefined,
  );
  erase(inst);
}

/** Looks at the branches that are the only way to this one. */
export function foldImpliedBranch(block: BasicBlock, condition: Instruction, cx: Context): boolean {
  // Where the condition is poison, a freeze with no other use may as well give the implied value.
  const frozen = is(condition, 'freeze') && condition.hasOneUse ? condition : undefined;
  const asked = frozen?.operand(0) ?? condition;
  let below = block;
  for (let depth = 0; depth < cx.options.implicationDepth; depth++) {
    const above = below.singlePredecessor;
    if (!above || !isConditional(above.terminator)) return false;
    const known = above.terminator.condition;
    const holds = above.successors[0] === below;
    const isSame = frozen && is(known, 'freeze') && known.value === asked;
    const outcome = impliedCondition(known, holds, asked) ?? (isSame ? holds : undefined);
    below = above;
    if (outcome === undefined) continue;
    const target = block.successors[outcome ? 0 : 1];
    const reason = why`${block} now jumps straight to ${target}: ${known} is ${String(holds)} here,
      so ${condition} is ${String(outcome)}`;
    cx.rewrite(reason, () => {
      removeEdges(block, lostEdges(block, [target]));
      replaceTerminator(block, createJump(target));
      if (frozen) erase(frozen);
    });
    return true;
  }
  return false;
}
