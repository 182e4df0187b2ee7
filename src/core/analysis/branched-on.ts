/** To branch on undef or poison is undefined behaviour, so past a branch its condition is neither. */
import type { BasicBlock } from '../ir/block';
import { is, type Instruction } from '../ir/instruction';
import { isInstruction, type Value } from '../ir/values';
import { dominatorTree } from './dominators';
import { isNeverPoison, isNeverUndefOrPoison, propagatesPoison } from './poison';

const MAX_BLOCKS_SEARCHED = 256;

/** Whether the value is not poison, or not even undef, whenever `at` runs. */
export function isWellDefinedAt(
  value: Value,
  at: Instruction,
  excluded: 'poison' | 'undef or poison',
): boolean {
  if (excluded === 'poison' ? isNeverPoison(value) : isNeverUndefOrPoison(value)) return true;
  const tree = dominatorTree(at.fn);
  let block: BasicBlock | undefined = tree.parent(at.block);
  for (let count = 0; block && count < MAX_BLOCKS_SEARCHED; count++, block = tree.parent(block)) {
    const { terminator } = block;
    const tested =
      is(terminator, 'br') || is(terminator, 'switch') ? terminator.condition : undefined;
    if (tested === value) return true;
    if (excluded !== 'poison' || !tested || !isInstruction(tested)) continue;
    const spreads = (operand: Value, index: number): boolean =>
      operand === value && propagatesPoison(tested, index);
    if (tested.operands.some(spreads)) return true;
  }
  return false;
}
