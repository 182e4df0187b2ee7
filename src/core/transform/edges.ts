/** Changing where a block leads. */
import type { BasicBlock } from '../ir/block';
import { Builder } from '../ir/builder';
import { erase, setUse } from '../ir/edit';
import type { Instruction } from '../ir/instruction';

/** Points every edge from `from` to `oldTarget` at `newTarget`. Phis are the caller's to mend. */
export function redirectEdges(
  from: BasicBlock,
  oldTarget: BasicBlock,
  newTarget: BasicBlock,
): void {
  for (const use of from.terminator.successorUses) {
    if (use.value === oldTarget) setUse(use, newTarget);
  }
}

/** Puts `replacement` in the place of the block's terminator, with its debug location. */
export function replaceTerminator<I extends Instruction>(block: BasicBlock, replacement: I): I {
  const old = block.terminator;
  new Builder(old).add(replacement);
  erase(old);
  return replacement;
}
