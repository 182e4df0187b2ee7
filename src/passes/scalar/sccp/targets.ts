/** Where a terminator may go, given the lattice value of its condition. */
import { constantOf, isPending, type LatticeValue } from '../../../core/analysis/lattice/value';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE } from '../../../core/ir/constants';
import { is, type Instruction } from '../../../core/ir/instruction';

export function possibleTargets(exit: Instruction, condition: () => LatticeValue): BasicBlock[] {
  const { successors } = exit;
  const isChoice =
    exit.opcode === 'indirectbr' ||
    ((is(exit, 'br') || is(exit, 'switch')) && successors.length > 1);
  if (!isChoice) return successors;
  const state = condition();
  // To branch on undef is undefined behaviour.
  if (isPending(state)) return [];
  const constant = constantOf(state, exit.operand(0).type);
  if (constant?.kind === 'blockaddress') {
    return successors.filter((block) => block === constant.block);
  }
  if (exit.opcode === 'br' && constant?.kind === 'int') {
    return [successors[Number(constant === FALSE)]];
  }
  if (exit.opcode !== 'switch' || state.kind !== 'range' || (state.orUndef && !constant)) {
    return successors;
  }
  const reached = exit.cases
    .filter(({ value }) => state.range.has(value.value))
    .map(({ block }) => block);
  return state.range.size > reached.length ? [exit.defaultBlock, ...reached] : reached;
}
