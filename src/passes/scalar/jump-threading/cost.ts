/** Threading copies a block, so it is worth doing only for a small one. */
import { Cost } from '../../../core/facts/target/costs';
import type { BasicBlock } from '../../../core/ir/block';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isInstruction } from '../../../core/ir/values';
import { mayBeCopied } from '../../../core/transform/copying';
import { why, type Reason } from '../../reason';
import { costFor } from '../../shared/costs';
import type { Context } from './context';

const MINSIZE_THRESHOLD = 3;
const CALL_COST = 4;
const SCALAR_INTRINSIC_COST = 2;
/** To skip one of these saves more than to skip a plain branch. */
const BONUSES: Partial<Record<string, number>> = { switch: 6, indirectbr: 8 };

/** Why these blocks are not to be copied, if there is a reason. */
export function obstacleToCopying(blocks: readonly BasicBlock[], cx: Context): Reason | undefined {
  const isSmall = blocks[0].fn.attributes.fn.has('minsize') && !cx.given?.has('threshold');
  const limit = isSmall ? MINSIZE_THRESHOLD : cx.options.threshold;
  let total = 0;
  for (const block of blocks) {
    if (block.phis.length > cx.options.phiThreshold) return why`${block} has too many phis to copy`;
    let cost = -(BONUSES[block.terminator.opcode] ?? 0);
    for (let inst = block.firstNonPhi; inst.next; inst = inst.next) {
      if (!mayBeCopied(inst) || isTokenUsedElsewhere(inst)) return why`${inst} may not be copied`;
      cost += costOfCopy(inst, cx);
      if (total + cost <= limit) continue;
      return why`a copy of ${blocks} costs ${total + cost} by ${inst}, and the limit is ${limit}`;
    }
    total += Math.max(cost, 0);
  }
  return undefined;
}

/** No phi can join a token with its copy. */
function isTokenUsedElsewhere(inst: Instruction): boolean {
  if (inst.type.kind !== 'token') return false;
  return inst.users.some((user) => isInstruction(user) && user.block !== inst.block);
}

function costOfCopy(inst: Instruction, cx: Context): number {
  if (costFor(inst, cx) === Cost.free) return 0;
  if (!is(inst, 'call')) return 1;
  if (!inst.intrinsic) return CALL_COST;
  return inst.type.kind === 'vector' ? 1 : SCALAR_INTRINSIC_COST;
}
