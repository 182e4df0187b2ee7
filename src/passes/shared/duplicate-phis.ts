/** Of two phis in a block that have the same entries, keeps the first. */
import type { BasicBlock } from '../../core/ir/block';
import type { Phi } from '../../core/ir/instruction';
import { replaceAndErase } from '../../core/transform/dead-code';
import type { PassContext } from '../pass';
import { why } from '../reason';

export function removeDuplicatePhis(block: BasicBlock, cx: PassContext<unknown>): void {
  if (block.first?.next?.opcode !== 'phi') return;
  const seen = new Map<string, Phi>();
  for (const phi of block.phis) {
    const entries = phi.incoming.map((entry) => `${entry.value.id}:${entry.block.id}`);
    const key = `${phi.type.id} ${phi.flags} ${entries.join()}`;
    const first = seen.get(key);
    if (first) {
      cx.rewrite(why`${phi} is the same phi as ${first}`, () => replaceAndErase(phi, first));
    } else seen.set(key, phi);
  }
}
