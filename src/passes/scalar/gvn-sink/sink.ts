/** Carries out a plan, one row at a time from the bottom up. */
import type { BasicBlock } from '../../../core/ir/block';
import { setOperand } from '../../../core/ir/edit';
import { present } from '../../../core/support/invariant';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { onlyIncomingValue } from '../../../core/transform/phis';
import {
  differingOperands,
  phiOfOperand,
  sinkFirst,
  type Row,
} from '../../../core/transform/sinking';
import { splitPredecessors } from '../../../core/transform/split-blocks';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import type { Plan } from './cost';

export function sink({ blocks, rows }: Plan, join: BasicBlock, cx: PassContext<object>): void {
  let target = join;
  if (blocks.length < join.predecessors.length) {
    const reason = why`Gave ${blocks} a block of their own in front of ${join},
      whose other predecessors do not end like them`;
    target = cx.rewrite(reason, () => splitPredecessors(join, blocks, '.gvnsink.split'));
  }
  for (let done = 0; done < rows; done++) {
    const row = blocks.map((block) => present(block.terminator.previous, 'a planned instruction'));
    cx.rewrite(explain(row, target), () => sinkRow(row, target));
  }
}

function explain(row: Row, target: BasicBlock): Reason {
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
function sinkRow(row: Row, target: BasicBlock): void {
  const [kept, ...others] = row;
  for (const index of differingOperands(row)) {
    setOperand(kept, index, phiOfOperand(row, index, target));
  }
  sinkFirst(row, target);
  for (const other of others) replaceAndErase(other, kept);
  // The phi that merged the row now has the same value on every edge.
  for (const phi of target.phis) {
    const only = new Set(phi.operands).size === 1 ? onlyIncomingValue(phi) : undefined;
    if (only) replaceAndErase(phi, only);
  }
}
