/** Carries out a plan, one row at a time from the bottom up. */
import type { BasicBlock } from '../../core/ir/block';
import { createPhi } from '../../core/ir/create';
import { erase, insert, move, replaceAllUses, setName, setOperand } from '../../core/ir/edit';
import type { Instruction } from '../../core/ir/instruction';
import { present } from '../../core/support/invariant';
import { splitPredecessors } from '../../core/transform/blocks';
import { replaceAndErase } from '../../core/transform/dead-code';
import { keepCommonPromises, mergeLocations } from '../../core/transform/merge-instructions';
import { onlyIncomingValue } from '../../core/transform/phis';
import type { PassContext } from '../pass';
import { why, type Reason } from '../reason';
import type { Plan } from './cost';

export function sink({ blocks, rows }: Plan, join: BasicBlock, cx: PassContext<object>): void {
  let target = join;
  if (blocks.length < join.predecessors.length) {
    const reason = why`Gave ${blocks} a block of their own in front of ${join}, whose other predecessors do not end like them`;
    target = cx.rewrite(reason, () => splitPredecessors(join, blocks, '.gvnsink.split'));
  }
  for (let done = 0; done < rows; done++) {
    const row = blocks.map((block) => present(block.terminator.previous, 'a planned instruction'));
    cx.rewrite(explain(row, target), () => sinkRow(row, target));
  }
}

function differingOperands([first, ...others]: readonly Instruction[]): number[] {
  const indices = first.operandUses.map(({ index }) => index);
  return indices.filter((at) => others.some((other) => other.operand(at) !== first.operand(at)));
}

function explain(row: readonly Instruction[], target: BasicBlock): Reason {
  const [first] = row;
  const blocks = row.map((inst) => inst.block);
  const sank = first.hasUses
    ? why`Sank ${row} into ${target} as one ${first.opcode}`
    : why`Sank the ${first.opcode} that ends ${blocks} into ${target}`;
  return differingOperands(row).reduce((sentence, at, count) => {
    const values = row.map((inst) => inst.operand(at));
    return why`${sentence}, ${count === 0 ? 'with' : 'and'} a phi for ${values}`;
  }, sank);
}

/** The first instruction moves, and takes over from the others. */
function sinkRow(row: readonly Instruction[], target: BasicBlock): void {
  const [kept, ...others] = row;
  for (const index of differingOperands(row)) {
    const entries = row.map((inst) => ({ value: inst.operand(index), block: inst.block }));
    const phi = insert(createPhi(kept.operand(index).type, entries), target.first ?? target);
    setName(phi, `${kept.operand(index).name}.sink`);
    setOperand(kept, index, phi);
  }
  move(kept, { above: target.firstNonPhi });
  for (const other of others) {
    keepCommonPromises(kept, other, true);
    mergeLocations(kept, other);
    replaceAllUses(other, kept);
    erase(other);
  }
  // The phi that merged the row now has the same value on every edge.
  for (const phi of target.phis) {
    const only = new Set(phi.operands).size === 1 ? onlyIncomingValue(phi) : undefined;
    if (only) replaceAndErase(phi, only);
  }
}
