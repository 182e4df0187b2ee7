/**
 * Finds idioms that are too large or too rare to look for each time that `instcombine` runs: a whole
 * expression that fits a narrower type, bytes that are loaded one by one, a population count by hand.
 *
 *   %a = load i8, ptr %p
 *   %b = load i8, ptr %next
 *   %r = or (zext %a), (shl (zext %b), 8)     =>     %r = load i16, ptr %p
 */
import { dominatorTree } from '../../core/analysis/dominators';
import { BasicBlock } from '../../core/ir/block';
import type { Instruction } from '../../core/ir/instruction';
import { isInstruction } from '../../core/ir/values';
import { eraseKeepingDebugInfo, isTriviallyDead } from '../../core/transform/dead-code';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';
import { replaceSimplified } from '../shared/replace-simplified';
import { dropShiftsInZeroTest, testBitsAtOnce } from './bit-tests';
import { countOnes, countZerosByTable } from './counting';
import { unguardFunnelShift } from './funnel-shifts';
import type { Idiom } from './idiom';
import { joinLoads } from './join-loads';
import { joinStores } from './join-stores';
import { inlineByteSearch, inlineStringComparison, takeSquareRoot } from './library';
import { narrowExpressions } from './narrowing';
import { loadFromPattern } from './patterned-loads';

/** Each is tried on every instruction, from the bottom up, so that it meets the whole idiom first. */
const IDIOMS: readonly Idiom[] = [
  testBitsAtOnce,
  unguardFunnelShift,
  countOnes,
  countZerosByTable,
  joinLoads,
  loadFromPattern,
  dropShiftsInZeroTest,
  takeSquareRoot,
  inlineStringComparison,
  inlineByteSearch,
];

export const aggressiveInstcombine = definePass({
  name: 'aggressive-instcombine',
  className: 'AggressiveInstCombinePass',
  summary: 'Recognize larger idioms than instcombine does',
  whenIdle: 'it finds none of its idioms, and no expression to narrow',
  run(fn, cx) {
    const tree = dominatorTree(fn);
    const blocks = [...fn.blocks].filter((block) => tree.isReachable(block));
    narrowExpressions(blocks, cx);
    const { version } = fn;
    for (const block of blocks) {
      for (const inst of [...block.instructions].reverse()) IDIOMS.some((idiom) => idiom(inst, cx));
      joinStores(block, cx);
    }
    if (fn.version !== version) for (const block of fn.blocks) tidy(block, cx);
  },
});

/** Deletes what the idioms have left unused, and simplifies the rest of the block. */
function tidy(block: BasicBlock, cx: PassContext<unknown>): void {
  const pending = new Set<Instruction>();
  const visit = (inst: Instruction): void => {
    const operands = inst.operands.filter(isInstruction);
    const users = inst.users.filter(isInstruction);
    if (isTriviallyDead(inst)) {
      cx.rewrite(why`Deleted ${inst}, which is not used`, () => eraseKeepingDebugInfo(inst));
      for (const operand of operands) if (!operand.hasUses) pending.add(operand);
    } else if (replaceSimplified(inst, cx)) for (const user of users) pending.add(user);
  };
  for (const inst of [...block.instructions]) if (!pending.has(inst)) visit(inst);
  for (const inst of pending) {
    pending.delete(inst);
    if (inst.parent) visit(inst);
  }
}
